"""Higher bounds on cost, from a short search by cost that starts at the end and runs against time.

The relaxed problem foresees no wait. Where the last rides are rare and waiting is dear, a whole city may then
seem cheap enough. The search against time first takes the labels that have *lost* least: their cost, less the
relaxed problem's for their stop. Once it has come to some loss, every way to the end that it has not found
loses at least as much. That needs costs which no move lowers by more than it takes, as the relaxed ones are.
"""

import numpy as np

from transit.base.arrays import Ints, Longs
from transit.graph.transfer_rules import NEVER
from transit.routing.kernels.cheapest import (
    ALIGHTED,
    READY,
    SAME_VEHICLE,
    SEATED,
    SECOND,
    STARTING,
    CheapestSearch,
)


def raised_costs(relaxed: Ints, back: CheapestSearch) -> Ints:
    """By row of the relaxed problem, for the times that the search `back` has covered."""
    timeline, stops = back.inputs.timeline, back.inputs.stop_count()
    labels = back.labels[1 : back.frontier.tallies["used"].item() + 1]
    kind, at = labels["kind"], labels["at"]
    is_ready, has_alighted = np.isin(kind, (STARTING, READY)), kind == ALIGHTED
    stays_aboard = np.isin(kind, (SEATED, SAME_VEHICLE))
    # Time is mirrored there, and with it the order of the lanes, and who has alighted and who may board.
    rows = at.copy()
    rows[has_alighted] = stops + timeline.stop[at[has_alighted]]
    rows[stays_aboard] = len(relaxed) - 1 - timeline.lane[at[stays_aboard]]
    has_row = is_ready | has_alighted | stays_aboard
    costs: Longs = relaxed.astype(np.int64) + back.goals["highest_taken"].item() // SECOND
    np.minimum.at(costs, rows[has_row], labels["cost"][has_row] // SECOND)
    return costs.clip(max=NEVER).astype(np.int32)
