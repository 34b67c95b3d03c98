"""A quick way to see that two places are connected: both are joined to the network's busiest stop."""

import numpy as np

from transit.base.arrays import Bytes, Ints
from transit.graph.changes import Changes
from transit.graph.schedule import Schedule
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import MOST_UNITS
from transit.routing.bounds.relaxation import Relaxed, costs_to_busiest_stop
from transit.routing.bounds.weights import TRANSFERS


class Hub:
    def __init__(
        self, schedule: Schedule, allowed: tuple[Bytes, Bytes], changes: tuple[Changes, Changes]
    ) -> None:
        """`allowed` and `changes` are forward and backward. The clock is not looked at."""
        self._to_hub, self._from_hub = (
            _transfers(schedule, allowed[backward], changes[not backward], backward)
            for backward in (False, True)
        )

    def is_reached_from(self, starts: Ints) -> bool:
        return _fewest(self._to_hub, starts) < NEVER

    def transfers_between(self, starts: Ints, ends: Ints) -> int:
        """Those of a way on which the rider alights at the hub, or NEVER."""
        return min(_fewest(self._to_hub, starts) + _fewest(self._from_hub, ends), NEVER)


def _transfers(schedule: Schedule, allowed: Bytes, changes_into: Changes, backward: bool) -> Bytes:
    """By stop: from boarding there to alighting at the hub, or if `backward` from that to alighting there."""
    timeline = schedule.timelines[backward]
    relaxed = Relaxed(timeline, allowed, changes_into, np.zeros_like(timeline.stop), TRANSFERS)
    stops, transfers = len(timeline.first_visit) - 1, costs_to_busiest_stop(relaxed, to_board=backward)
    return np.minimum(transfers[stops : 2 * stops], MOST_UNITS).astype(np.uint8)


def _fewest(transfers: Bytes, stops: Ints) -> int:
    fewest: int = min(transfers[stops].tolist(), default=MOST_UNITS)
    return fewest if fewest < MOST_UNITS else NEVER
