"""One query's lower bounds, as the kernels read them.

Those of calls are spread back along a lane from its stops when a search first meets the lane.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bools, Bytes, Ints
from transit.compiled.decorators import compiled_methods, inline, subroutine
from transit.compiled.instructions import rarely
from transit.graph.timeline import ALIGHT
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import NO_TABLE
from transit.routing.bounds.destination import BY_THE_CLOCK, Destination, StopBounds, read_row
from transit.routing.bounds.weights import WEIGHT_BITS
from transit.routing.kernels.search_input import SearchInput

_USUAL_UNIT_BITS = 7


class Bound(NamedTuple):
    """The least cost and the fewest transfers that are still to come. They may be those of different ways."""

    cost: int
    transfers: int


class Bounds(NamedTuple):
    sign: int  # 1; 0 if there is no heuristic; -1 if they are `mirrored`
    first_alighted: int  # where the rows for riders who have left a run begin
    first_ready: int  # and those for riders who are free to board
    unit_bits: int  # The costs have been rounded down to a multiple of two to the power of this.
    riding: int  # the weight of `hop`
    of_stops: StopBounds
    cost: Ints  # its `cost`, or if they are mirrored its `clockless`
    hop: Ints  # By call, the least seconds to the next.
    aboard_cost: Ints  # By call, on a run as it reaches the call.
    aboard_transfers: Bytes
    is_spread: Bools  # by lane
    allowed: Bytes  # This and the rest are the search's own.
    stop: Ints
    lane: Ints
    first_call: Ints

    @classmethod
    def of(
        cls, inputs: SearchInput, of_stops: StopBounds, unit_bits: int, hop: Ints, riding: int
    ) -> "Bounds":
        timeline = inputs.timeline
        return cls(
            1, 0, inputs.stop_count(), unit_bits, riding, of_stops, of_stops.cost, hop,
            *_unspread(len(hop), len(timeline.route)),
            inputs.allowed, timeline.stop, timeline.lane, timeline.first_call,
        )  # fmt: skip

    @property
    def counts_waits(self) -> bool:
        return self.of_stops.cost is not self.of_stops.clockless

    def mirrored(self) -> "Bounds":
        """The clockless bounds, negated, for the perimeter's search from the end against time.

        Its times are negated too, so its f is the seconds that a rider has to spare, less the deadline.
        """
        aboard = self.aboard_cost, self.aboard_transfers, self.is_spread
        return Bounds(
            -self.sign, self.first_ready, self.first_alighted, self.unit_bits, self.riding, self.of_stops,
            self.of_stops.clockless, self.hop,
            *(_unspread(len(self.hop), len(self.is_spread)) if self.counts_waits else aboard),
            self.allowed, self.stop, self.lane, self.first_call,
        )  # fmt: skip


@compiled_methods
class LayerBounds(NamedTuple):
    """With no `via`, the two are the same."""

    to_end: Bounds
    by_via: Bounds  # for a rider who has still to pass it

    def in_layer(self, inputs: SearchInput, layer: int) -> Bounds:
        return self.by_via if rarely(inputs.is_before_via(layer)) else self.to_end


def _unspread(calls: int, lanes: int) -> tuple[Ints, Bytes, Bools]:
    return np.empty(calls, np.int32), np.empty(calls, np.uint8), np.zeros(lanes, np.bool_)


_NO_INTS, _NO_BYTES = np.empty(0, np.int32), np.empty(0, np.uint8)
_NO_STOPS = StopBounds.of(Destination.of(NO_TABLE, NO_TABLE, NO_TABLE, 0), BY_THE_CLOCK)
NO_BOUNDS = Bounds(
    0, 0, 0, _USUAL_UNIT_BITS, 0, _NO_STOPS, _NO_INTS, _NO_INTS, *_unspread(0, 0), _NO_BYTES, _NO_INTS,
    _NO_INTS, _NO_INTS,
)  # fmt: skip
UNGUIDED = LayerBounds(NO_BOUNDS, NO_BOUNDS)


@inline
def alighted_bound(bounds: Bounds, stop: int) -> Bound:
    """For a rider who has just left a run."""
    return _bound_of_row(bounds, bounds.first_alighted + stop)


@inline
def ready_bound(bounds: Bounds, stop: int) -> Bound:
    """For a rider who is free to board."""
    return _bound_of_row(bounds, bounds.first_ready + stop)


@inline
def _bound_of_row(bounds: Bounds, row: int) -> Bound:
    if bounds.sign == 0:
        return Bound(0, 0)
    read_row(bounds.of_stops, row)
    if bounds.sign < 0:
        return Bound(0 - bounds.cost[row], 0)
    return Bound(bounds.cost[row] + 0, int(bounds.of_stops.destination.transfers[row]) + 0)


@inline
def clockless_seconds(bounds: Bounds, row: int) -> int:
    """By the relaxed problem alone. The perimeter needs these."""
    if bounds.sign == 0:
        return 0
    read_row(bounds.of_stops, row)
    seconds: int = bounds.of_stops.clockless[row] + 0
    return seconds


@inline
def aboard_bound(bounds: Bounds, call: int) -> Bound:
    """For a rider on a run as it reaches `call`."""
    return _bound_on_hop(bounds, call - 1, False)


@inline
def leaving_bound(bounds: Bounds, call: int) -> Bound:
    """For a rider on a run as it leaves `call`."""
    return _bound_on_hop(bounds, call, True)


@inline
def _bound_on_hop(bounds: Bounds, call: int, at_its_start: bool) -> Bound:
    """For a rider at either end of the hop from `call` to the next."""
    if bounds.sign == 0:
        return Bound(0, 0)
    is_mirrored = bounds.sign < 0
    own = len(bounds.hop) - 2 - call if is_mirrored else call
    if rarely(not bounds.is_spread[bounds.lane[own]]):
        _spread_along_lane(bounds, bounds.lane[own] + 0)
    cost = bounds.aboard_cost[own + 1] + 0
    if at_its_start != is_mirrored:
        cost += bounds.hop[own] * bounds.riding >> WEIGHT_BITS
    return Bound(-cost, 0) if is_mirrored else Bound(cost, int(bounds.aboard_transfers[own + 1]) + 0)


@subroutine
def _spread_along_lane(bounds: Bounds, lane: int) -> None:
    of_stops, cost, hop, allowed, stops = (
        bounds.of_stops,
        bounds.cost,
        bounds.hop,
        bounds.allowed,
        bounds.stop,
    )
    aboard_cost, aboard_transfers, riding = bounds.aboard_cost, bounds.aboard_transfers, bounds.riding
    transfers, onward = (
        of_stops.destination.transfers,
        2 * (bounds.first_alighted + bounds.first_ready) + lane,
    )
    read_row(of_stops, onward)
    least, fewest = cost[onward] + 0, transfers[onward]
    for call in range(bounds.first_call[lane + 1] - 1, bounds.first_call[lane], -1):
        if allowed[call] & ALIGHT:
            read_row(of_stops, stops[call])
            least, fewest = min(least, cost[stops[call]]), min(fewest, transfers[stops[call]])
        aboard_cost[call], aboard_transfers[call] = min(least, NEVER), fewest
        least += hop[call - 1] * riding >> WEIGHT_BITS
    bounds.is_spread[lane] = True
