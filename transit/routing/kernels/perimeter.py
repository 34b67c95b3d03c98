"""A small search back from the deadline, which tells the search for arrivals how much waiting lies ahead.

The clockless bounds foresee no wait. A rider at a stop has `deadline - time - bound` seconds *to
spare*, and *loses* some of them by each wait or detour. The search against time finds the latest time to be
at each stop, first for the stops from which the least is lost. Once it has come to `lost` seconds, it has
*met* every stop from which a rider with fewer to spare can arrive. Such a rider is dropped at any other stop,
and at a met one after its latest time. In the country a few dozen labels often rule out a whole city.

It is `EarliestSearch` on the mirrored timeline and bounds, and counts no transfers. The argument needs the
time to spare never to grow along a journey. The bounds are rounded, so one of their units is allowed for.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.compiled.decorators import inline, subroutine
from transit.compiled.frontiers import must_give_up
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.spreading import clockless_seconds
from transit.routing.kernels.earliest import (
    BUCKETS_PER_TRANSFER,
    EarliestSearch,
    advance,
    erase_tables,
    free_labels,
    least_estimate,
    offer_ready,
)

PROGRESS = np.dtype(
    [
        ("deadline", np.int64),  # that the search against time started from, or NEVER
        ("most_to_spare", np.int64),  # the seconds that a rider at the origin has
        ("lost", np.int64),  # Every stop from which fewer seconds are lost has been met.
        ("labels_forward", np.int64),  # how many each search had generated when this deadline was taken up
        ("labels_back", np.int64),
    ]
)
_FIRST_PART = 0.3  # The search against time begins with this share of one turn's labels.
# It may then generate some more for each label of the search for arrivals: _EARNED times the share of the
# time to spare that it has ruled out, but no fewer and no more than these limits.
_EARNED, _LEAST_EARNED, _MOST_EARNED = 2.5, 0.1, 1.0
# Bounds that count waits leave less to rule out. It then has a share of all that, and the turns are longer.
SHARE_WITH_WAITS, TURNS_WITH_WAITS = 0.4, 8


class Perimeter(NamedTuple):
    search: EarliestSearch
    progress: NDArray[Any]  # one PROGRESS
    labels_per_turn: int  # of the search for arrivals
    share: float  # of the labels that it has earned, which it may generate


@inline
def search_in_turns(search: EarliestSearch, perimeter: Perimeter) -> None:
    """Run `search` to its end, and widen the perimeter now and then."""
    tally = search.frontier.tallies[0]
    while advance(search, perimeter.labels_per_turn) and not must_give_up(tally):
        _widen(search, perimeter)
        tally.full |= perimeter.search.frontier.tallies[0].full


@subroutine
def forget_perimeter(search: EarliestSearch, perimeter: Perimeter) -> None:
    back = perimeter.search
    while not back.frontier.is_empty():
        back.frontier.pop()
    free_labels(back)
    erase_tables(back)
    perimeter.progress[0].deadline = NEVER
    for transfers in range(search.inputs.width):
        search.latest_unmet[transfers] = NEVER


@inline
def _widen(search: EarliestSearch, perimeter: Perimeter) -> None:
    back, progress, tally = perimeter.search, perimeter.progress[0], search.frontier.tallies[0]
    deadline = search.latest[tally.lowest // BUCKETS_PER_TRANSFER]
    if deadline != progress.deadline:
        forget_perimeter(search, perimeter)
        _start_from(search, perimeter, deadline + 0)
    rate = min(max(_EARNED * progress.lost / max(progress.most_to_spare, 1), _LEAST_EARNED), _MOST_EARNED)
    forward = tally.generated - progress.labels_forward
    earned = int(perimeter.share * (_FIRST_PART * perimeter.labels_per_turn + rate * forward))
    labels = progress.labels_back + earned - back.frontier.tallies[0].generated
    if labels < 0:
        return
    latest = -NEVER
    if advance(back, labels):
        progress.lost = max(least_estimate(back) + deadline, progress.lost)
        latest = deadline - progress.lost + (1 << search.bounds.to_end.unit_bits)
    for transfers in range(search.inputs.width):
        if search.latest[transfers] <= deadline:
            search.latest_unmet[transfers] = latest


@inline
def _start_from(search: EarliestSearch, perimeter: Perimeter, deadline: int) -> None:
    inputs, back, progress = search.inputs, perimeter.search, perimeter.progress[0]
    bounds, departure, least = search.bounds.to_end, search.limits[0].first_estimate, NEVER
    for start in range(len(inputs.start_stop)):
        to_come = clockless_seconds(bounds, bounds.first_ready + inputs.start_stop[start])
        least = min(least, inputs.start_walk[start] + to_come)
    progress.deadline, progress.lost = deadline, 0
    progress.most_to_spare = deadline - departure - least + (1 << bounds.unit_bits)
    progress.labels_forward = search.frontier.tallies[0].generated - perimeter.labels_per_turn
    progress.labels_back = back.frontier.tallies[0].generated
    back.limits[0].first_estimate, back.limits[0].last_time = -deadline, -departure
    back.latest[0] = progress.most_to_spare - deadline
    for end in range(len(inputs.end_stop)):
        offer_ready(back, inputs.end_stop[end], inputs.end_walk[end] - deadline, 0)
