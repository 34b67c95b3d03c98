"""Lower bounds on cost from the earliest arrivals that a request has already found.

Nobody arrives before the earliest journey for their departure and transfers, and every second until then
costs at least the lowest weight. Unlike the relaxed problem's, these bounds count the waits.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from transit.base.arrays import Longs
from transit.compiled.decorators import compiled_methods
from transit.graph.transfer_rules import NEVER

_NO_BOUND = -(1 << 61)  # 0 would not do, since the bounds of a search against time are negative.


class EarliestArrivals(NamedTuple):
    """They hold for whoever sets off at `time` or later. All are search times."""

    time: int
    by_transfers: list[int]  # with at most so many; just after the search's deadline if it found none


class ClockWeights(NamedTuple):
    first_wait: int
    any_second: int  # after setting off
    transfer: int
    last_walk: int  # the least that the end of a journey costs beyond its seconds


@compiled_methods
class ClockBounds(NamedTuple):
    """The departures are split into *spans*, each with its own earliest arrivals."""

    first_wait: Longs  # by span: the seconds from `time` to its first departure
    # By span, then transfers: the least that a journey with so many or more costs if it sets off at `time`.
    end_cost: Longs
    width: int  # the items of `end_cost` for each span
    time: int
    any_second: int
    transfer: int
    longest_first_wait: int  # No journey that sets off later is wanted, or can be cheap enough.

    def span_after(self, wait: int) -> int:
        span = 0
        while span + 1 < len(self.first_wait) and self.first_wait[span + 1] <= wait:
            span += 1
        return span

    def least_to_come(self, span: int, time: int, transfers: int, more_transfers: int) -> int:
        """For a rider who has set off, has made `transfers`, and needs at least `more_transfers`."""
        if len(self.end_cost) == 0:
            return _NO_BOUND
        whole: int = self.end_cost[span * self.width + transfers + more_transfers]
        return whole - (time - self.time) * self.any_second - transfers * self.transfer


NO_CLOCK = ClockBounds(np.empty(0, np.int64), np.empty(0, np.int64), 0, 0, 0, 0, NEVER)


def clock_bounds(
    known: Sequence[EarliestArrivals], weights: ClockWeights, time: int, longest_first_wait: int, ceiling: int
) -> ClockBounds | None:
    """For journeys from `time` that cost less than `ceiling`, or None if there can be none."""
    spans = [each for each in sorted(known) if each.time <= time + longest_first_wait]
    spans = spans[max(sum(each.time <= time for each in spans) - 1, 0) :]
    if not spans or spans[0].time > time:
        return NO_CLOCK._replace(longest_first_wait=longest_first_wait)
    waits = [0, *(each.time - time for each in spans[1:]), longest_first_wait + 1]
    end_costs, longest_useful_wait = list[int](), None
    for each, (first, end) in zip(spans, pairwise(waits), strict=True):
        own = _end_costs(each.by_transfers, weights, time)
        end_costs += own
        saving = weights.any_second - weights.first_wait  # for each second before setting off
        if own[0] - max(first * saving, (end - 1) * saving) < ceiling:
            longest_useful_wait = end - 1
    if longest_useful_wait is None:
        return None
    return ClockBounds(
        np.array(waits[:-1], np.int64), np.array(end_costs, np.int64), len(spans[0].by_transfers), time,
        weights.any_second, weights.transfer, longest_useful_wait,
    )  # fmt: skip


def _end_costs(arrivals: list[int], weights: ClockWeights, time: int) -> list[int]:
    costs = [
        (arrival - time) * weights.any_second + transfers * weights.transfer + weights.last_walk
        for transfers, arrival in enumerate(arrivals)
    ]
    for transfers in range(len(costs) - 2, -1, -1):
        costs[transfers] = min(costs[transfers], costs[transfers + 1])
    return costs
