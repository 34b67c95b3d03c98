"""What a rider who has still to pass a `via` must reach first.

Bounds are tabled to stops where a rider leaves a run, but a `via` may be passed aboard or on foot. So it is
stood for by *gates*: every journey through it could alight at a gate. Each has the least that is left from
there, which the bounds count as they count the walk from an end stop.
"""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Ints
from transit.compiled.decorators import inline, kernel, settled_by_reference
from transit.graph.changes import Changes, changes_from
from transit.graph.timeline import ALIGHT, BOARD, RIDE
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cell_tables import MOST_UNITS
from transit.routing.bounds.spreading import Bound, Bounds, aboard_bound, ready_bound
from transit.routing.bounds.weights import BoundWeights
from transit.routing.kernels.search_input import SearchInput


class Gates(NamedTuple):
    stop: Ints
    cost: Ints  # from each, through the `via` to the end
    transfers: int  # the fewest from any


class _GateSearch(NamedTuple):
    inputs: SearchInput
    changes_into: Changes
    to_end: Bounds
    weights: BoundWeights
    via_stops: Ints
    cost: Ints  # by stop; NEVER if it is no gate
    transfers: Ints  # Its one item is the fewest.


def gates_of(
    inputs: SearchInput, changes_into: Changes, to_end: Bounds, weights: BoundWeights
) -> Gates | None:
    """None if a rider can pass the `via` and stay aboard into another run with no chance to alight."""
    cost, transfers = np.full(inputs.stop_count(), NEVER, np.int32), np.full(1, MOST_UNITS, np.int32)
    via_stops = np.flatnonzero(inputs.via).astype(np.int32)
    if not _find_gates(_GateSearch(inputs, changes_into, to_end, weights, via_stops, cost, transfers)):
        return None
    stops = np.flatnonzero(cost < NEVER).astype(np.int32)
    return Gates(stops, cost[stops], transfers.item())


@settled_by_reference
@kernel
def _find_gates(search: _GateSearch) -> bool:
    """False if some way through the `via` has no gate."""
    timeline = search.inputs.timeline
    for stop in search.via_stops:
        can_board = False
        for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
            can_board |= search.inputs.allowed[call] & BOARD != 0
            if not _note_passing_aboard(search, call + 0):
                return False
        if can_board:
            _note_changes_into(search, stop + 0)
    return True


@inline
def _note_passing_aboard(search: _GateSearch, call: int) -> bool:
    """The gate is the first call from here on that lets riders off. False if they go on with none."""
    timeline, lane = search.inputs.timeline, search.inputs.timeline.lane[call]
    is_first = call == timeline.first_call[lane]
    is_fed = timeline.first_feeder[lane] < timeline.first_feeder[lane + 1]
    if not search.inputs.allowed[call] & RIDE or (is_first and not is_fed):
        return True
    gate = _first_alighting(search.inputs, call + is_first, timeline.first_call[lane + 1] + 0)
    if gate != NONE:
        _note(search, timeline.stop[gate] + 0, aboard_bound(search.to_end, gate))
    goes_on: bool = (
        timeline.first_link[timeline.first_run[lane]] < timeline.first_link[timeline.first_run[lane + 1]]
    )
    return gate != NONE or not goes_on


@inline
def _first_alighting(inputs: SearchInput, first_call: int, end_call: int) -> int:
    for call in range(first_call, end_call):
        if inputs.allowed[call] & ALIGHT:
            return call
    return NONE


@inline
def _note_changes_into(search: _GateSearch, stop: int) -> None:
    """A rider may alight nearby, and board at the `via`."""
    changes, ready = search.changes_into, ready_bound(search.to_end, stop)
    for change in changes_from(changes, stop):
        price = search.weights.price_of(changes, change)
        _note(search, changes.to_stop[change] + 0, Bound(ready.cost + price, ready.transfers + 1))


@inline
def _note(search: _GateSearch, stop: int, left: Bound) -> None:
    if left.cost < NEVER:
        search.cost[stop] = min(search.cost[stop], left.cost)
        search.transfers[0] = min(search.transfers[0], left.transfers)
