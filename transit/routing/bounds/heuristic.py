"""The lower bounds that guide one request's searches."""

import numpy as np

from transit.base.arrays import Ints, Longs
from transit.graph.changes import Changes
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import NO_TABLE
from transit.routing.bounds.destination import (
    BY_THE_CLOCK,
    NOT_SOLVED,
    Destination,
    Pricing,
    StopBounds,
    add_transfers,
    is_near,
    least_cost_from,
)
from transit.routing.bounds.last_rides import set_destination
from transit.routing.bounds.quickest import quickest_journeys
from transit.routing.bounds.relaxation import Relaxed, least_costs
from transit.routing.bounds.spreading import Bounds, LayerBounds
from transit.routing.bounds.tables import BoundsKey, Tables
from transit.routing.bounds.via import gates_of
from transit.routing.bounds.weights import SECONDS, TRANSFERS, WEIGHT_BITS, BoundWeights
from transit.routing.data import RoutingData
from transit.routing.kernels.search_input import SearchInput


class Heuristic:
    """The bound tables are those of `key`, which may allow more and quicker moves than `inputs` does."""

    def __init__(
        self, data: RoutingData, key: BoundsKey, inputs: SearchInput, changes_into: Changes, first_time: int
    ) -> None:
        """No search begins before the search time `first_time`."""
        self._tables, self._tuning, self._key = data.bound_tables, data.tuning, key
        self._inputs, self._changes_into, self._first_time = inputs, changes_into, first_time
        self._timed: LayerBounds | None = None
        self._solved: dict[tuple[BoundWeights, int], Ints] = {}

    def timed(self) -> LayerBounds:
        """Seconds and transfers."""
        if self._timed is None:
            inputs, tables = self._inputs, self._tables.tables(self._key)
            to_end = by_via = self._timed_to(inputs, tables, 0)
            if inputs.first_layer and (gates := gates_of(inputs, self._changes_into, to_end, SECONDS)):
                to_gates = inputs._replace(end_stop=gates.stop, end_walk=gates.cost)
                by_via = self._timed_to(to_gates, tables, min(gates.cost.tolist(), default=0))
                add_transfers(by_via.of_stops.destination, gates.transfers * self._tuning.transfer_bound)
            self._timed = LayerBounds(to_end, by_via)
        return self._timed

    def priced(self, weights: BoundWeights, exact_up_to: int) -> LayerBounds:
        """Cost and transfers.

        Solving the relaxed problem gives better bounds than the tables do, but takes a pass over the network.
        So it is done only as far as the cost `exact_up_to`, unless the tables say too little.
        """
        must_solve = weights.lowest == 0 or (weights.are_far_apart and not self.timed().to_end.counts_waits)
        most = NEVER if must_solve else min(exact_up_to, NEVER)
        return self.priced_above(weights, self.solved(weights, most) if most else NOT_SOLVED, most)

    def priced_above(self, weights: BoundWeights, least: Ints, exact_up_to: int = NEVER) -> LayerBounds:
        """No cost is below its row of `least`. Those to a `via` are solved for up to `exact_up_to`."""
        lowest, timed = weights.lowest, self.timed()
        # Each second to come costs at least the lowest weight, and each transfer to come its charge.
        pricing = Pricing(lowest, weights.walking // lowest if lowest else 0, weights.transfer)
        of_stops, hop = StopBounds.of(timed.to_end.of_stops.destination, pricing), timed.to_end.hop
        to_end = Bounds.of(self._inputs, of_stops._replace(solved=least), 0, hop, weights.riding)
        if timed.by_via is timed.to_end:
            return LayerBounds(to_end, to_end)
        # What lies beyond a gate is no walk.
        of_stops = StopBounds.of(timed.by_via.of_stops.destination, pricing._replace(last_walk=1))
        if exact_up_to and (gates := gates_of(self._inputs, self._changes_into, to_end, weights)):
            solved = self._solve_to(gates.stop, gates.cost, weights, hop, exact_up_to)
            of_stops = of_stops._replace(solved=solved)
        return LayerBounds(to_end, Bounds.of(self._inputs, of_stops, 0, hop, weights.riding))

    def solved(self, weights: BoundWeights, most: int = NEVER) -> Ints:
        """The relaxed problem's costs, up to `most`."""
        if (weights, most) not in self._solved:
            self._solved[weights, most] = self._solve(weights, self.timed().to_end.hop, most)
        return self._solved[weights, most]

    def against_time(self, weights: BoundWeights) -> LayerBounds:
        """The relaxed problem's costs, negated. They order the search of `cost_perimeter`."""
        timed = self.timed().to_end
        of_stops = StopBounds.given(timed.of_stops.destination, self.solved(weights))
        mirrored = Bounds.of(self._inputs, of_stops, 0, timed.hop, weights.riding).mirrored()
        return LayerBounds(mirrored, mirrored)

    def least_seconds(self) -> int:
        """From the first stop to the end, by the tables."""
        return least_cost_from(self.timed().to_end.of_stops, self._rows_of_starts())

    def fewest_transfers(self) -> int:
        """Of any journey whatever the clock, or NEVER."""
        transfers = self._solve(TRANSFERS, np.zeros_like(self._inputs.timeline.stop), NEVER)
        return int(transfers[self._rows_of_starts()].min(initial=NEVER))

    def warm(self, every_kernel: bool) -> None:
        """Compile the kernels that only some weights and some networks need."""
        inputs, to_end = self._inputs, self.timed().to_end
        self.priced(SECONDS, 1)
        is_near(NO_TABLE, 0, inputs.end_stop[:0])
        if every_kernel:
            self.least_seconds()
            gates_of(inputs, self._changes_into, to_end, SECONDS)
            add_transfers(to_end.of_stops.destination, 0)
            one_cell = np.zeros(inputs.stop_count(), np.int32)
            quickest_journeys(inputs.timeline, inputs.allowed, inputs.changes, one_cell, NEVER, 0)

    def _timed_to(self, inputs: SearchInput, tables: Tables, least_walk: int) -> Bounds:
        """To the ends of `inputs`, from none of which less than `least_walk` is left."""
        destination, riding = self._destination_in(tables, inputs, least_walk), SECONDS.riding
        set_destination(destination, inputs, self._changes_into)
        of_stops, unit_bits = StopBounds.of(destination, BY_THE_CLOCK), destination.seconds.unit_bits
        return Bounds.of(inputs, of_stops, unit_bits, tables.hop, riding * self._tuning.time_bound)

    def _destination_in(self, tables: Tables, inputs: SearchInput, least_walk: int) -> Destination:
        """With those of the tables that suit this trip."""
        starts, ends, transfers = inputs.start_stop, inputs.end_stop, tables.transfers
        is_local = tables.nearby.cell_count and len(starts) and is_near(tables.nearby, starts.item(0), ends)
        seconds = tables.nearby if is_local else tables.seconds
        with_waits = tables.with_waits if self._first_time >= tables.waits_from else NO_TABLE
        if least_walk:
            seconds, with_waits = seconds.followed_by(least_walk), with_waits.followed_by(least_walk)
        if not self._tuning.time_bound:
            seconds, with_waits = seconds._replace(most=0), NO_TABLE
        if not self._tuning.transfer_bound:
            transfers = transfers._replace(most=0)
        return Destination.of(seconds, with_waits, transfers, len(ends))

    def _rows_of_starts(self) -> Ints:
        return self._inputs.start_stop + np.int32(self._inputs.stop_count())

    def _solve(self, weights: BoundWeights, hop: Ints, most: int) -> Ints:
        """The relaxed problem, for this very request."""
        walks = self._inputs.end_walk.astype(np.int64) * weights.walking >> WEIGHT_BITS
        return self._solve_to(self._inputs.end_stop, walks, weights, hop, most)

    def _solve_to(
        self, stops: Ints, costs: Ints | Longs, weights: BoundWeights, hop: Ints, most: int
    ) -> Ints:
        relaxed = Relaxed(self._inputs.timeline, self._inputs.allowed, self._changes_into, hop, weights)
        return least_costs(relaxed, stops, costs, most)
