"""The lower bounds that guide one request's searches."""

import numpy as np

from transit.base.arrays import Bytes, Ints
from transit.compiled.decorators import kernel, settled
from transit.graph.changes import Changes
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.destination import Destination, StopBounds, bounds_to
from transit.routing.bounds.relaxation import (
    SECONDS,
    TRANSFERS,
    WEIGHT_BITS,
    BoundWeights,
    Relaxed,
    least_costs,
)
from transit.routing.bounds.spreading import Bounds
from transit.routing.bounds.tables import BoundsKey, Table
from transit.routing.data import RoutingData
from transit.routing.kernels.search_input import SearchInput
from transit.streets.ends import Ends

_WIDEST_WEIGHTS = 2  # Where weights differ by more than this factor, the tables of seconds say too little.


class Heuristic:
    """The bound tables are those of `key`, which may allow more and quicker moves than `inputs` does."""

    def __init__(
        self,
        data: RoutingData,
        key: BoundsKey,
        inputs: SearchInput,
        changes_into: Changes,
        ends: Ends,
        first_time: int,
    ) -> None:
        """No search begins before the search time `first_time`."""
        self._first_time = first_time
        self._tables, self._tuning, self._key = data.bound_tables, data.tuning, key
        self._inputs, self._changes_into, self._ends = inputs, changes_into, ends
        self._timed: Bounds | None = None

    def timed(self) -> Bounds:
        """Seconds and transfers."""
        if self._timed is None:
            table = self._tables.table(self._key)
            seconds, clockless, transfers = self._read(table, self._ends.seconds)
            riding = SECONDS.riding * self._tuning.time_bound
            self._timed = Bounds.of(
                self._inputs, seconds, clockless, table.unit_bits, transfers, table.hop, riding
            )
        return self._timed

    def priced(self, weights: BoundWeights, exact_up_to: int) -> Bounds:
        """Cost and transfers.

        Solving the relaxed problem gives better bounds than the tables do, but takes a pass over the network.
        So it is done only as far as the cost `exact_up_to`, unless the weights are far apart.
        """
        lowest, highest, table = min(weights[:3]), max(weights[:3]), self._tables.table(self._key)
        if lowest == 0 or highest > _WIDEST_WEIGHTS * lowest:
            costs, transfers = self._solve(weights, table.hop, NEVER), self.timed().transfers
        else:
            # Each second to come costs at least the lowest weight, and each transfer to come its charge.
            costs, _, transfers = self._read(table, self._ends.seconds * np.int32(weights.walking // lowest))
            _add_up(costs, lowest, transfers, weights.transfer)
            if exact_up_to:
                np.maximum(costs, self._solve(weights, table.hop, min(exact_up_to, NEVER)), out=costs)
        return Bounds.of(self._inputs, costs, costs, 0, transfers, table.hop, weights.riding)

    def least_seconds(self) -> int:
        """From the first stop to the end, by the tables."""
        return self._from_start(self.timed().cost)

    def fewest_transfers(self) -> int:
        """Of any journey whatever the clock, or NEVER."""
        return self._from_start(self._solve(TRANSFERS, np.zeros_like(self._inputs.timeline.stop), NEVER))

    def _from_start(self, rows: Ints) -> int:
        return int(rows[len(self._inputs.end_walk) + self._inputs.start_stop].min(initial=NEVER))

    def _solve(self, weights: BoundWeights, hop: Ints, most: int) -> Ints:
        """The relaxed problem, for this very request."""
        stops, walks = self._ends.stop, self._ends.seconds.astype(np.int64) * weights.walking >> WEIGHT_BITS
        relaxed = Relaxed(self._inputs.timeline, self._inputs.allowed, self._changes_into, hop, weights)
        return least_costs(relaxed, stops, np.zeros_like(stops), walks, np.int32, most).ravel()

    def _read(self, table: Table, walks: Ints) -> StopBounds:
        timeline = self._inputs.timeline
        destination = Destination(
            table, self._ends.stop, walks, self._changes_into, self._inputs.allowed, timeline.stop,
            timeline.lane, timeline.first_call, timeline.first_visit, timeline.visit,
        )  # fmt: skip
        bounds = bounds_to(destination, self._first_time)
        if not self._tuning.time_bound:
            bounds.seconds[:] = bounds.clockless[:] = 0
        if not self._tuning.transfer_bound:
            bounds.transfers[:] = 0
        return bounds


@settled
@kernel
def _add_up(seconds: Ints, weight: int, transfers: Bytes, charge: int) -> None:
    """Turn `seconds` into costs."""
    for row in range(len(seconds)):
        seconds[row] = min((seconds[row] * weight >> WEIGHT_BITS) + transfers[row] * charge, NEVER)
