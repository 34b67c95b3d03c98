"""Exact answers to the relaxed problem, in which there is no clock and nobody waits.

It is solved for many ends at once: a row of the table has a column for each, so the processor works on a
whole row at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import NONE, Bools, Bytes, Ints
from transit.compiled.decorators import compiled_methods, inline, kernel
from transit.compiled.references import by_reference
from transit.graph.changes import (
    Changes,
    changes_from,
    general_terms,
    least_seconds,
    quickest_terms,
)
from transit.graph.timeline import ALIGHT, BOARD, RIDE, Timeline
from transit.graph.transfer_rules import NEVER
from transit.search.loop import best_first

WEIGHT_BITS = 10
_SPARE_ROWS = 3


class BoundWeights(NamedTuple):
    """The cost of a second spent in each way, in 1024ths of a second."""

    riding: int
    waiting: int
    walking: int
    transfer: int  # in seconds


SECONDS = BoundWeights(1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 1 << WEIGHT_BITS, 0)
TRANSFERS = BoundWeights(0, 0, 0, 1)


class Relaxed(NamedTuple):
    """A network without a clock."""

    timeline: Timeline
    allowed: Bytes
    changes_into: Changes
    hop: Ints  # by call: seconds to the next
    weights: BoundWeights


def least_costs(
    relaxed: Relaxed, stop: Ints, end: Ints, cost: Any, kind: Any, most: int = NEVER
) -> NDArray[Any]:
    """The least cost of reaching each end, where leaving a run at `stop[i]` reaches `end[i]` at `cost[i]`.

    A column for each end. A row for each stop, having left a run there; then for each stop, free to board;
    then for each lane, staying aboard at its last call. Costs stop at `most`, or at what `kind` holds.
    """
    nodes, top = row_count(relaxed.timeline), min(int(np.iinfo(kind).max), most)
    table = np.full((nodes + _SPARE_ROWS, end.max(initial=0) + 1), top, kind)
    table[stop, end], table[nodes + 1] = np.minimum(cost, top), 0
    queue = _Queue(np.empty(nodes + 1, np.int32), np.zeros(nodes, np.bool_), np.zeros(2, np.int32))
    # With several ends every node is near one of them, so nothing is gained by postponing any.
    limit = np.array([0 if table.shape[1] == 1 else top, 0], np.int32)
    postponed = _Postponed(np.empty(nodes, np.int32), np.zeros(nodes, np.bool_), limit[:1], limit[1:])
    last_improved = np.zeros(len(relaxed.timeline.route), np.int32)
    price = np.full(len(relaxed.changes_into.to_stop), NONE, np.int32)
    ends = (_OneEnd if kind is np.int32 else _ManyEnds)(table.shape[1])
    _relax(_Relaxation(relaxed, table, ends, top, queue, postponed, last_improved, price), stop)
    return table[:nodes]


def costs_to_busiest_stop(relaxed: Relaxed) -> Ints:
    """The rows of `least_costs` for the stop with the most calls."""
    busiest = np.argsort(np.diff(relaxed.timeline.first_visit))[-1:].astype(np.int32)
    return least_costs(relaxed, busiest, np.zeros_like(busiest), 0, np.int32).ravel()


def row_count(timeline: Timeline) -> int:
    return 2 * (len(timeline.first_visit) - 1) + len(timeline.route)


@compiled_methods
class _Queue(NamedTuple):
    """A first-in, first-out queue. A node that is already in it keeps its place."""

    ring: Ints
    waiting: Bools
    ends: Ints  # where to pop, and where to push

    def is_empty(self) -> bool:
        empty: bool = self.ends[0] == self.ends[1]
        return empty

    def pop(self) -> int:
        node: int = self.ring[self.ends[0]]
        self.ends[0] = self.ends[0] + 1 if self.ends[0] + 1 < len(self.ring) else 0
        self.waiting[node] = False
        return node

    def enqueue(self, node: int) -> None:
        if not self.waiting[node]:
            self.waiting[node] = True
            self.ring[self.ends[1]] = node
            self.ends[1] = self.ends[1] + 1 if self.ends[1] + 1 < len(self.ring) else 0


@compiled_methods
class _OneEnd(NamedTuple):
    """Tells the compiler that a row is one number, which spares each look-up a loop."""

    most: int

    def columns(self) -> int:
        return 1


@compiled_methods
class _ManyEnds(NamedTuple):
    most: int

    def columns(self) -> int:
        return self.most


class _Postponed(NamedTuple):
    """Stops that cost more than a limit wait for the cheaper ones, which may still improve them."""

    nodes: Ints
    waiting: Bools  # by node
    limit: Ints  # one item
    length: Ints  # one item: how many of `nodes` are in use


@compiled_methods
class _Relaxation(NamedTuple):
    """Spreads costs back from the ends. Its nodes are the table's rows."""

    relaxed: Relaxed
    table: NDArray[Any]  # ends with three spare rows: all `top`, all zero, and the costs aboard
    ends: _OneEnd | _ManyEnds
    top: int
    queue: _Queue
    postponed: _Postponed
    last_improved: Ints  # by lane: the furthest call whose cost has still to be carried back
    price: Ints  # by change, or NONE until it is first needed

    def is_obsolete(self, node: int) -> bool:
        return False

    def ends_at(self, node: int) -> bool:
        return False

    def expand(self, node: int) -> None:
        stops, postponed = _stop_count(self), self.postponed
        if node < 2 * stops and self.table[node, 0] > postponed.limit[0]:
            postponed.nodes[postponed.length[0]] = node
            postponed.length[0] += not postponed.waiting[node]
            postponed.waiting[node] = True
            return
        postponed.waiting[node] = False
        if node < stops:
            _back_aboard(self, node)
        elif node < 2 * stops:
            _back_over_changes(self, node - stops)
        else:
            _back_along_lane(self, node - 2 * stops)


@kernel
def _relax(problem: _Relaxation, end_stops: Ints) -> None:
    relaxation = by_reference(problem)
    for stop in end_stops:
        relaxation.queue.enqueue(stop + 0)
    while not relaxation.queue.is_empty() or _raise_limit(relaxation):
        best_first(relaxation, relaxation.queue)


@inline
def _raise_limit(relaxation: _Relaxation) -> bool:
    """Queue the postponed stops that cost no more than their mean. False if none is left."""
    postponed, table = relaxation.postponed, relaxation.table
    count = total = 0
    for at in range(postponed.length[0]):
        node = postponed.nodes[at]
        if postponed.waiting[node]:
            postponed.nodes[count] = node
            count, total = count + 1, total + table[node, 0]
    postponed.length[0], postponed.limit[0] = count, total // max(count, 1)
    for at in range(count):
        if table[postponed.nodes[at], 0] <= postponed.limit[0]:
            relaxation.queue.enqueue(postponed.nodes[at] + 0)
    return count > 0


@inline
def _stop_count(relaxation: _Relaxation) -> int:
    return len(relaxation.relaxed.timeline.first_visit) - 1


@inline
def _plus(table: NDArray[Any], cost: int, step: int, top: int) -> Any:
    """A sum that saturates at `top`. It keeps the table's type, so that many fit one instruction."""
    narrow = table.dtype.type
    return narrow(min(cost, narrow(top - step)) + narrow(step))


@inline
def _lower(relaxation: _Relaxation, row: int, by_way_of: int, step: int) -> bool:
    table, top, step = relaxation.table, relaxation.top, min(step, relaxation.top)
    changed = table.dtype.type(0)
    for end in range(relaxation.ends.columns()):
        least = min(table[row, end], _plus(table, table[by_way_of, end], step, top))
        changed = table.dtype.type(changed | (least ^ table[row, end]))
        table[row, end] = least
    return bool(changed)


@inline
def _improved_at(relaxation: _Relaxation, call: int) -> None:
    lane = relaxation.relaxed.timeline.lane[call]
    relaxation.last_improved[lane] = max(relaxation.last_improved[lane], call)
    relaxation.queue.enqueue(2 * _stop_count(relaxation) + lane)


@inline
def _back_aboard(relaxation: _Relaxation, stop: int) -> None:
    timeline = relaxation.relaxed.timeline
    for visit in range(timeline.first_visit[stop], timeline.first_visit[stop + 1]):
        if relaxation.relaxed.allowed[timeline.visit[visit]] & ALIGHT:
            _improved_at(relaxation, timeline.visit[visit] + 0)


@inline
def _back_over_changes(relaxation: _Relaxation, stop: int) -> None:
    changes, weights = relaxation.relaxed.changes_into, relaxation.relaxed.weights
    table, ready = relaxation.table, _stop_count(relaxation) + stop
    for change in changes_from(changes, stop + 0):
        left_at = changes.to_stop[change] + 0
        if relaxation.ends.columns() == 1 and table[left_at, 0] <= table[ready, 0] + weights.transfer:
            continue  # Even a change that took no time would not help.
        if relaxation.price[change] == NONE:
            relaxation.price[change] = min(weights.transfer + least_price(changes, change, weights), NEVER)
        if _lower(relaxation, left_at, ready, relaxation.price[change] + 0):
            relaxation.queue.enqueue(left_at)


@inline
def least_price(changes: Changes, change: int, weights: BoundWeights) -> int:
    seconds = least_seconds(changes, change, quickest_terms(changes, change))
    walk = min(seconds, general_terms(changes, change).walk)
    price = (seconds - walk) * weights.waiting + walk * weights.walking >> WEIGHT_BITS
    return price if seconds < NEVER else NEVER


@inline
def _back_along_lane(relaxation: _Relaxation, lane: int) -> None:
    relaxed, table, stops = relaxation.relaxed, relaxation.table, _stop_count(relaxation)
    timeline, furthest = relaxed.timeline, relaxation.last_improved[lane]
    relaxation.last_improved[lane] = 0
    highest, zero, aboard = len(table) - 3, len(table) - 2, len(table) - 1
    onward = 2 * stops + lane if furthest == timeline.first_call[lane + 1] - 1 else highest
    for end in range(relaxation.ends.columns()):
        table[aboard, end] = table[onward, end]
    for call in range(furthest, timeline.first_call[lane], -1):
        arrived = timeline.stop[call] if relaxed.allowed[call] & ALIGHT else highest
        ready = stops + timeline.stop[call - 1] if relaxed.allowed[call - 1] & BOARD else zero
        hop = relaxed.hop[call - 1] * relaxed.weights.riding >> WEIGHT_BITS
        if _back_one_hop(relaxation, arrived, hop, ready):
            relaxation.queue.enqueue(ready)
    for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
        before = timeline.feeder_lane[feeder]
        price = 0 if timeline.feeder_seated[feeder] else relaxed.weights.transfer
        last_call = timeline.first_call[before + 1] - 1
        if relaxed.allowed[last_call] & RIDE and _lower(relaxation, 2 * stops + before, aboard, price):
            _improved_at(relaxation, last_call)


@inline
def _back_one_hop(relaxation: _Relaxation, arrived: int, hop: int, ready: int) -> bool:
    """Carry the costs aboard from one call to the call before. True if boarding there is now cheaper."""
    table, top = relaxation.table, relaxation.top
    aboard, hop, changed = len(table) - 1, min(hop, top), table.dtype.type(0)
    for end in range(relaxation.ends.columns()):
        cost = table[aboard, end] = _plus(table, min(table[aboard, end], table[arrived, end]), hop, top)
        least = min(table[ready, end], cost)
        changed = table.dtype.type(changed | (least ^ table[ready, end]))
        table[ready, end] = least
    return bool(changed)
