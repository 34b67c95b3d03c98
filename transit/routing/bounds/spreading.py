"""One query's lower bounds, as the kernels read them.

Those of stops come from the bound tables in a few vector passes. Those of calls are spread back along a lane
from its stops when a search first meets the lane.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import Bytes, Ints
from transit.compiled.decorators import inline, subroutine
from transit.graph.timeline import ALIGHT
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.relaxation import WEIGHT_BITS
from transit.routing.kernels.search_input import SearchInput

UNREACHABLE = 255  # as a number of transfers
_NOT_SPREAD = 254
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
    cost: Ints  # by row of the relaxed problem (see `least_costs`)
    clockless: Ints  # The same or lower, from the relaxed problem alone. The perimeter needs these.
    transfers: Bytes
    hop: Ints  # By call, the least seconds to the next.
    aboard_cost: Ints  # By call, on a run as it reaches the call.
    aboard_transfers: Bytes
    allowed: Bytes  # This and the rest are the search's own.
    stop: Ints
    lane: Ints
    first_call: Ints

    @classmethod
    def of(
        cls, inputs: SearchInput, cost: Ints, clockless: Ints, unit_bits: int, transfers: Bytes, hop: Ints,
        riding: int,
    ) -> "Bounds":  # fmt: skip
        timeline = inputs.timeline
        return cls(
            1, 0, len(inputs.end_walk), unit_bits, riding, cost, clockless, transfers, hop, *_unspread(hop),
            inputs.allowed, timeline.stop, timeline.lane, timeline.first_call,
        )  # fmt: skip

    def mirrored(self) -> "Bounds":
        """The clockless bounds, negated, for the perimeter's search from the end against time.

        Its times are negated too, so its f is the seconds that a rider has to spare, less the deadline.
        """
        aboard = (
            (self.aboard_cost, self.aboard_transfers) if self.cost is self.clockless else _unspread(self.hop)
        )
        return Bounds(
            -self.sign, self.first_ready, self.first_alighted, self.unit_bits, self.riding, self.clockless,
            self.clockless, self.transfers, self.hop, *aboard, self.allowed, self.stop, self.lane,
            self.first_call,
        )  # fmt: skip


def _unspread(hop: Ints) -> tuple[Ints, Bytes]:
    transfers = np.empty(len(hop), np.uint8)
    transfers.fill(_NOT_SPREAD)
    return np.empty(len(hop), np.int32), transfers


_NO_INTS, _NO_BYTES = np.empty(0, np.int32), np.empty(0, np.uint8)
NO_BOUNDS = Bounds(
    0, 0, 0, _USUAL_UNIT_BITS, 0, _NO_INTS, _NO_INTS, _NO_BYTES, _NO_INTS, _NO_INTS, _NO_BYTES, _NO_BYTES,
    _NO_INTS, _NO_INTS, _NO_INTS,
)  # fmt: skip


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
    if bounds.sign > 0:
        return Bound(bounds.cost[row] + 0, int(bounds.transfers[row]) + 0)
    return Bound(0 - bounds.cost[row] if bounds.sign else 0, 0)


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
    if bounds.aboard_transfers[own + 1] == _NOT_SPREAD:
        _spread_along_lane(bounds, bounds.lane[own] + 0)
    cost = bounds.aboard_cost[own + 1] + 0
    if at_its_start != is_mirrored:
        cost += bounds.hop[own] * bounds.riding >> WEIGHT_BITS
    return Bound(-cost, 0) if is_mirrored else Bound(cost, int(bounds.aboard_transfers[own + 1]) + 0)


@subroutine
def _spread_along_lane(bounds: Bounds, lane: int) -> None:
    cost, transfers, hop, allowed, stops = (
        bounds.cost,
        bounds.transfers,
        bounds.hop,
        bounds.allowed,
        bounds.stop,
    )
    aboard_cost, aboard_transfers, riding = bounds.aboard_cost, bounds.aboard_transfers, bounds.riding
    onward = 2 * (bounds.first_alighted + bounds.first_ready) + lane
    least, fewest = cost[onward] + 0, transfers[onward]
    for call in range(bounds.first_call[lane + 1] - 1, bounds.first_call[lane], -1):
        if allowed[call] & ALIGHT:
            least, fewest = min(least, cost[stops[call]]), min(fewest, transfers[stops[call]])
        aboard_cost[call] = min(least, NEVER)
        aboard_transfers[call] = UNREACHABLE if fewest == _NOT_SPREAD else fewest
        least += hop[call - 1] * riding >> WEIGHT_BITS
