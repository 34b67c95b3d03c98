"""The lower bounds that guide one request's searches."""

from typing import NamedTuple

import numpy as np

from transit.graph.arrays import Ints
from transit.graph.timeline import least_hops
from transit.graph.transfer_rules import NEVER
from transit.graph.walks import WalkTable
from transit.routing.atlas import ALL_TIMES, Band, Table, View
from transit.routing.kernels.bounds import BOUND, EXACT_TRANSFERS, Bounds, Spreading, spread_bounds
from transit.routing.kernels.course import Course
from transit.routing.kernels.relaxation import RATE_BITS, SECONDS, TRANSFERS, Prices, least_costs, row_count
from transit.routing.router import Router

_USUAL_EXCESS = 1.75  # few journeys take longer than this many times their bound


class Timed(NamedTuple):
    bounds: Bounds
    band: Band


class Heuristic:
    """`view` is what the atlas knows, which may allow more than `course` does."""

    def __init__(self, router: Router, view: View, course: Course, ends: WalkTable) -> None:
        self._atlas, self._tuning = router.atlas, router.tuning
        self._view, self._course, self._ends = view, course, ends
        self._cells, self._rows = self._atlas.cell_of.take(ends.to_stop), row_count(course.timeline)
        self._timed: Timed | None = None
        self._transfers: Ints | None = None

    def for_departures(self, first: int, last: int) -> Timed:
        """Seconds and transfers, for riders who set off from `first` to `last`."""
        band = Band.at(first)
        if last > band.last or not self._tuning.bands:
            band = ALL_TIMES
        if self._timed and self._timed.band in (band, ALL_TIMES):
            return self._timed
        seconds, hop = self._seconds(band)
        if band != ALL_TIMES and last + _USUAL_EXCESS * self._from_start(seconds) > band.last:
            band = ALL_TIMES
            seconds, hop = self._seconds(band)
        riding = SECONDS.riding * self._tuning.time_bound
        self._timed = Timed(self._spread(seconds, hop, riding), band)
        return self._timed

    def priced(self, prices: Prices, band: Band) -> Bounds:
        """Cost and transfers, for journeys inside `band`."""
        return self.relaxed(prices, least_hops(self._course.timeline, *band))

    def relaxed(self, prices: Prices, hop: Ints, lane_wait: Ints | None = None) -> Bounds:
        return self._spread(self._solve(prices, hop, lane_wait), hop, prices.riding)

    def fewest_transfers(self) -> int:
        """Of any journey whatever the clock, or NEVER."""
        return self._from_start(self._solve(TRANSFERS, np.zeros_like(self._course.timeline.stop)))

    def _from_start(self, rows: Ints) -> int:
        ready = rows.data[len(self._course.end_walk) :]
        return min(map(ready.__getitem__, self._course.start_stop.data), default=NEVER)

    def _solve(self, prices: Prices, hop: Ints, lane_wait: Ints | None = None) -> Ints:
        stops, walks = self._ends.to_stop, self._ends.seconds.astype(np.int64) * prices.walking >> RATE_BITS
        relaxed = self._view._replace(access=self._course.access).relaxed(prices, hop, lane_wait)
        return least_costs(relaxed, stops, np.zeros_like(stops), walks, np.int32).ravel()

    def _seconds(self, band: Band) -> tuple[Ints, Ints]:
        table = self._atlas.seconds(self._view, band)
        return self._to_nearest(table, self._ends.seconds, self._tuning.time_bound), table.hop

    def _to_nearest(self, table: Table, walks: Ints, wanted: bool) -> Ints:
        if not wanted:
            return np.zeros(self._rows, np.int32)
        return table.to_nearest(self._cells, walks, np.empty(self._rows, np.int32))

    def _spread(self, cost: Ints, hop: Ints, riding: int) -> Bounds:
        course, timeline, counted = self._course, self._course.timeline, self._tuning.transfer_bound
        if self._transfers is None:
            table = self._atlas.transfers(self._view)
            self._transfers = self._to_nearest(table, np.zeros(len(self._cells), np.int32), counted)
        calls, stops = len(timeline.stop), len(course.end_walk)
        bounds = Bounds(np.empty(calls, BOUND), np.empty(stops, BOUND), np.empty(stops, BOUND))
        exact_below, changes_into = EXACT_TRANSFERS * counted, self._view.changes_into
        spread_bounds(
            Spreading(course, changes_into, hop, riding, cost, self._transfers, exact_below, bounds)
        )
        return bounds
