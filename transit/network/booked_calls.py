"""The calls of timetabled trips at which a rider must have booked, as on a bus that runs only on request."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.gtfs.on_demand.schema import REGULAR
from transit.network.runs import DatedRun
from transit.network.tables import Network


class CallRules(NamedTuple):
    """For each call of a run, its rows of `Network.booking_rules`, or NONE."""

    pickup: list[int]
    drop_off: list[int]


class BookedCalls:
    def __init__(self, network: Network) -> None:
        calls, trips = network.on_demand_calls, network.on_demand_trips
        route, trip = trips.route[calls.trip], trips.timetabled[calls.trip]
        # A route with windows often has its rule on every row, although its regular stops need no booking.
        has_windows = np.isin(route, route[~calls.timed])
        pickup, drop_off = (
            np.where(has_windows & (arrangement == REGULAR), NONE, rule)
            for arrangement, rule in (
                (calls.pickup, calls.pickup_rule),
                (calls.drop_off, calls.drop_off_rule),
            )
        )
        rows = np.flatnonzero(calls.timed & (trip != NONE) & ((pickup != NONE) | (drop_off != NONE)))
        rows = rows[np.argsort(trip[rows], kind="stable")]
        self.trips: Ints = trip[rows]
        """Sorted, with a row for each such call."""
        self.exist = len(rows) > 0
        self._pickup, self._drop_off = pickup[rows], drop_off[rows]
        self._stop, self._stop_sequence = calls.stop[rows], calls.stop_sequence[rows]
        self._sequence_of_note = network.call_notes.stop_sequence

    def rules_of(self, run: DatedRun) -> CallRules | None:
        """None if it needs no booking. Where live data has given it other calls, the rules go by stop."""
        own = slice(*self.trips.searchsorted([run.trip, run.trip + 1]))
        if own.start == own.stop:
            return None
        named, called = self._stop[own], run.stops
        if run.notes != NONE:
            named, called = self._stop_sequence[own], self._sequence_of_note[run.notes :][: len(run.stops)]

        def by_call(rules: Ints) -> list[int]:
            by_name = dict(zip(named.tolist(), rules[own].tolist(), strict=True))
            return [by_name.get(name, NONE) for name in called.tolist()]

        return CallRules(by_call(self._pickup), by_call(self._drop_off))
