"""Closes the calls of timetabled runs that a rider can no longer book.

A search may board or alight at a call of a lane, on all its runs or on none. So the schedule gives each run
that needs booking a lane of its own.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bytes
from transit.graph.schedule import Schedule
from transit.graph.timeline import ALIGHT, BOARD, mirrored_allowed
from transit.network.booked_calls import BookedCalls
from transit.network.runs import DatedRun
from transit.network.tables import Network
from transit.routing.on_demand.booking import Booker, notice_for


class Missed(NamedTuple):
    """How many bookings have closed, and how many have yet to open. Riders who agree on these are alike."""

    closed: int
    unopened: int


def booking_period(
    network: Network, run: DatedRun, rule: int, position: int, boarding: bool
) -> tuple[int, int]:
    """The first and last moment to book a call. Notice counts from the timetable's time at that call."""
    times = run.times if run.scheduled is None else run.scheduled
    return notice_for(network, run.route, (rule, NONE), run.day).bookings(times.item(2 * position + boarding))


class BookingPeriods:
    """Those of the calls in one schedule."""

    def __init__(self, network: Network, booked: BookedCalls, schedule: Schedule) -> None:
        timeline, rows = schedule.timelines[0], []
        for number in schedule.booked_runs.tolist():
            run, lane = schedule.dated_run(network, number), timeline.run_lane.item(number)
            rules = booked.rules_of(run)
            assert rules
            calls = range(timeline.first_call.item(lane), timeline.first_call.item(lane + 1))
            for position, call in enumerate(calls, schedule.first_position(number)):
                for action, rule in (BOARD, rules.pickup[position]), (ALIGHT, rules.drop_off[position]):
                    if rule != NONE:
                        rows.append(
                            (call, action, *booking_period(network, run, rule, position, action == BOARD))
                        )
        self._call, self._action, self._opens, self._closes = np.array(rows, np.int64).reshape(-1, 4).T
        self._openings, self._closings = np.sort(self._opens), np.sort(self._closes)

    def missed_by(self, booker: Booker) -> Missed:
        opened = self._openings.searchsorted(booker.moment, "right")
        unopened = 0 if booker.can_wait else len(self._openings) - int(opened)
        return Missed(int(self._closings.searchsorted(booker.moment)), unopened)

    def left_for(self, booker: Booker, allowed: Bytes) -> tuple[Bytes, Bytes]:
        """What remains of `allowed`, forward and backward."""
        missed = (self._closes < booker.moment) | ((self._opens > booker.moment) & (not booker.can_wait))
        left = allowed.copy()
        np.bitwise_and.at(left, self._call[missed], ~self._action[missed].astype(np.uint8))
        return left, mirrored_allowed(left)
