"""A quick way to see that two places are connected: both are joined to the network's busiest stop."""

import numpy as np

from transit.base.arrays import Bools, Bytes, Ints
from transit.graph.changes import Changes
from transit.graph.schedule import Schedule
from transit.graph.timeline import Timeline
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.relaxation import TRANSFERS, Relaxed, costs_to_busiest_stop


class Hub:
    def __init__(
        self, schedule: Schedule, allowed: tuple[Bytes, Bytes], changes: tuple[Changes, Changes]
    ) -> None:
        """`allowed` and `changes` are forward and backward. The clock is not looked at."""
        self._leads_to, self._leads_from = (
            _joined(schedule.timelines[backward], allowed[backward], changes[not backward])
            for backward in (False, True)
        )

    def joins(self, starts: Ints, ends: Ints) -> bool:
        return bool(self._leads_to[starts].any() and self._leads_from[ends].any())


def _joined(timeline: Timeline, allowed: Bytes, changes_into: Changes) -> Bools:
    """By stop, whether a rider who boards there can reach the hub, as the search runs."""
    stops, no_time = len(timeline.first_visit) - 1, np.zeros_like(timeline.stop)
    relaxed = Relaxed(timeline, allowed, changes_into, no_time, TRANSFERS)
    joined: Bools = costs_to_busiest_stop(relaxed)[stops : 2 * stops] < NEVER
    return joined
