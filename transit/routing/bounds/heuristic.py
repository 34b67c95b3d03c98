"""The lower bounds that guide one request's searches."""

import numpy as np

from transit.base.arrays import Ints
from transit.graph.changes import Changes
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import NO_TABLE
from transit.routing.bounds.destination import (
    BY_THE_CLOCK,
    Destination,
    Pricing,
    StopBounds,
    is_near,
    least_cost_from,
)
from transit.routing.bounds.last_rides import set_destination
from transit.routing.bounds.quickest import quickest_journeys
from transit.routing.bounds.relaxation import (
    SECONDS,
    TRANSFERS,
    WEIGHT_BITS,
    BoundWeights,
    Relaxed,
    least_costs,
)
from transit.routing.bounds.spreading import Bounds
from transit.routing.bounds.tables import BoundsKey, Tables
from transit.routing.data import RoutingData
from transit.routing.kernels.search_input import SearchInput

_WIDEST_WEIGHTS = 2  # Where weights differ by more than this factor, the tables of seconds say too little.


class Heuristic:
    """The bound tables are those of `key`, which may allow more and quicker moves than `inputs` does."""

    def __init__(
        self, data: RoutingData, key: BoundsKey, inputs: SearchInput, changes_into: Changes, first_time: int
    ) -> None:
        """No search begins before the search time `first_time`."""
        self._tables, self._tuning, self._key = data.bound_tables, data.tuning, key
        self._inputs, self._changes_into, self._first_time = inputs, changes_into, first_time
        self._timed: Bounds | None = None

    def timed(self) -> Bounds:
        """Seconds and transfers."""
        if self._timed is None:
            inputs, tables = self._inputs, self._tables.tables(self._key)
            destination = self._destination_in(tables)
            set_destination(destination, inputs, self._changes_into)
            of_stops, riding = (
                StopBounds.of(destination, BY_THE_CLOCK),
                SECONDS.riding * self._tuning.time_bound,
            )
            self._timed = Bounds.of(inputs, of_stops, destination.seconds.unit_bits, tables.hop, riding)
        return self._timed

    def priced(self, weights: BoundWeights, exact_up_to: int) -> Bounds:
        """Cost and transfers.

        Solving the relaxed problem gives better bounds than the tables do, but takes a pass over the network.
        So it is done only as far as the cost `exact_up_to`, unless the weights are far apart.
        """
        lowest, highest, timed = min(weights[:3]), max(weights[:3]), self.timed()
        if lowest == 0 or highest > _WIDEST_WEIGHTS * lowest:
            pricing, exact_up_to = Pricing(0, 0, 0), NEVER
        else:
            # Each second to come costs at least the lowest weight, and each transfer to come its charge.
            pricing = Pricing(lowest, weights.walking // lowest, weights.transfer)
        of_stops = StopBounds.of(timed.of_stops.destination, pricing)
        if exact_up_to:
            of_stops = of_stops._replace(solved=self._solve(weights, timed.hop, min(exact_up_to, NEVER)))
        return Bounds.of(self._inputs, of_stops, 0, timed.hop, weights.riding)

    def least_seconds(self) -> int:
        """From the first stop to the end, by the tables."""
        return least_cost_from(self.timed().of_stops, self._rows_of_starts())

    def fewest_transfers(self) -> int:
        """Of any journey whatever the clock, or NEVER."""
        transfers = self._solve(TRANSFERS, np.zeros_like(self._inputs.timeline.stop), NEVER)
        return int(transfers[self._rows_of_starts()].min(initial=NEVER))

    def warm(self, every_kernel: bool) -> None:
        """Compile the kernels that only some weights and some networks need."""
        inputs = self._inputs
        self.priced(SECONDS, 1)
        is_near(NO_TABLE, 0, inputs.end_stop[:0])
        if every_kernel:
            self.least_seconds()
            one_cell = np.zeros(inputs.stop_count(), np.int32)
            quickest_journeys(inputs.timeline, inputs.allowed, inputs.changes, one_cell, NEVER, 0)

    def _destination_in(self, tables: Tables) -> Destination:
        """With those of the tables that suit this trip."""
        starts, ends, transfers = self._inputs.start_stop, self._inputs.end_stop, tables.transfers
        is_local = tables.nearby.cell_count and len(starts) and is_near(tables.nearby, starts.item(0), ends)
        seconds = tables.nearby if is_local else tables.seconds
        with_waits = tables.with_waits if self._first_time >= tables.waits_from else NO_TABLE
        if not self._tuning.time_bound:
            seconds, with_waits = seconds._replace(most=0), NO_TABLE
        if not self._tuning.transfer_bound:
            transfers = transfers._replace(most=0)
        return Destination.of(seconds, with_waits, transfers, len(ends))

    def _rows_of_starts(self) -> Ints:
        return self._inputs.start_stop + np.int32(self._inputs.stop_count())

    def _solve(self, weights: BoundWeights, hop: Ints, most: int) -> Ints:
        """The relaxed problem, for this very request."""
        inputs = self._inputs
        stops, walks = inputs.end_stop, inputs.end_walk.astype(np.int64) * weights.walking >> WEIGHT_BITS
        relaxed = Relaxed(inputs.timeline, inputs.allowed, self._changes_into, hop, weights)
        return least_costs(relaxed, stops, np.zeros_like(stops), walks, np.int32, most).ravel()
