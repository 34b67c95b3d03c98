"""Exact answers to the relaxed problem, in which there is no clock and nobody waits.

It is solved for many ends at once: a row of the table has a column for each, so the processor works on a
whole row at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bools, Bytes, Ints, Longs
from transit.base.records import Records
from transit.compiled.decorators import compiled_methods, inline, kernel
from transit.compiled.instructions import lowest_bit
from transit.compiled.references import by_reference
from transit.graph.changes import Changes, changes_from, general_terms, least_seconds
from transit.graph.timeline import ALIGHT, BOARD, RIDE, Timeline
from transit.graph.transfer_rules import NEVER
from transit.search.loop import best_first

WEIGHT_BITS = 10
_WIDEST_WEIGHTS = 2  # Weights are far apart if one is over so many times another.
_SPARE_ROWS = 3
_MARK_BITS = 3  # Eight marks of eight bits each are read as one word.
_SWEEPS_TO_TOP = 8  # The limit on the stops that a sweep takes rises to the highest cost in so many steps.
_SWEEPS_TO_SETTLE = 3  # The costs under the limit are exact about so many sweeps after it stops rising.
_ALL_WORK = 1 << 62
_MOST_WORK = 150_000  # nodes and calls, where only some of the costs are asked for


class BoundWeights(NamedTuple):
    """The cost of a second spent in each way, in 1024ths of a second."""

    riding: int
    waiting: int
    walking: int
    transfer: int  # in seconds

    @property
    def lowest(self) -> int:
        return min(self.riding, self.waiting, self.walking)

    @property
    def are_far_apart(self) -> bool:
        """If so, bounds that count every second at the lowest weight say too little."""
        return max(self.riding, self.waiting, self.walking) > _WIDEST_WEIGHTS * self.lowest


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
    With a `most` and one end, they stop lower still if getting there would take too much work.
    """
    nodes, top = row_count(relaxed.timeline), min(int(np.iinfo(kind).max), most)
    table = np.full((nodes + _SPARE_ROWS, end.max(initial=0) + 1), top, kind)
    table[stop, end], table[nodes + 1] = np.minimum(cost, top), 0
    marks = np.zeros(((nodes + _SPARE_ROWS >> _MARK_BITS) + 1), "<i8")
    sweep = _Sweep(marks.view(np.bool_), marks, np.zeros(1, _POSITION))
    sweep.marked[stop] = True
    last_improved = np.zeros(len(relaxed.timeline.route), np.int32)
    costs, ends = (table.ravel(), _OneEnd(top)) if kind is np.int32 else (table, _ManyEnds(top))
    work = _MOST_WORK if most < NEVER and kind is np.int32 else _ALL_WORK
    exact = _relax(_Relaxation(relaxed, costs, ends, sweep, last_improved), work)
    return table[:nodes] if exact >= top else np.minimum(table[:nodes], exact)


def costs_to_busiest_stop(relaxed: Relaxed, to_board: bool = False) -> Ints:
    """The rows of `least_costs` for alighting at the stop with the most calls, or being ready there."""
    calls = np.diff(relaxed.timeline.first_visit)
    row = (np.argsort(calls)[-1:] + len(calls) * to_board).astype(np.int32)
    return least_costs(relaxed, row, np.zeros_like(row), 0, np.int32).ravel()


def row_count(timeline: Timeline) -> int:
    return 2 * (len(timeline.first_visit) - 1) + len(timeline.route)


_POSITION = np.dtype(
    [
        ("word", np.int64),
        ("marks", np.int64),  # those of the word that are yet to be taken
        ("limit", np.int64),  # A stop that costs more waits for a later sweep, since it may still improve.
        ("work", np.int64),
    ]
)


@compiled_methods
class _Sweep(NamedTuple):
    """Takes the marked nodes from the last to the first, which is the way that costs spread back.

    It reads the network's arrays in order, and marking a node takes no branch. A queue would do neither.
    """

    marked: Bools  # by node
    words: Longs  # the same memory
    position: Records  # one _POSITION

    def is_empty(self) -> bool:
        at = self.position[0]
        while at.marks == 0 and at.word > 0:
            at.word -= 1
            at.marks = self.words[at.word]
        empty: bool = at.marks == 0
        return empty

    def pop(self) -> int:
        at = self.position[0]
        node: int = (at.word << _MARK_BITS) + (lowest_bit(at.marks) >> _MARK_BITS)
        at.marks &= at.marks - 1
        return node


@compiled_methods
class _OneEnd(NamedTuple):
    """The arithmetic on a table of one column. Costs are carried back by *holding* them: here, one number."""

    top: int

    def is_one_end(self) -> bool:
        return True

    def hold(self, table: Ints, row: int) -> int:
        held: int = table[row] + 0
        return held

    def hold_least(self, table: Ints, held: int, row: int, step: int) -> int:
        """The lesser of what is held and a row, plus a step."""
        return min(held, self.hold(table, row)) + step

    def lower(self, table: Ints, row: int, held: int, step: int) -> bool:
        """Lower a row to what is held plus a step. True if that changes it."""
        old: int = table[row]
        table[row] = min(old, held + step)
        return held + step < old


@compiled_methods
class _ManyEnds(NamedTuple):
    """The same on whole rows. Costs that are held are in the table's last row."""

    top: int

    def is_one_end(self) -> bool:
        return False

    def hold(self, table: NDArray[Any], row: int) -> int:
        held = len(table) - 1
        for end in range(table.shape[1]):
            table[held, end] = table[row, end]
        return held

    def hold_least(self, table: NDArray[Any], held: int, row: int, step: int) -> int:
        top = self.top
        for end in range(table.shape[1]):
            table[held, end] = _plus(table, min(table[held, end], table[row, end]), min(step, top), top)
        return held

    def lower(self, table: NDArray[Any], row: int, held: int, step: int) -> bool:
        changed, top = table.dtype.type(0), self.top
        for end in range(table.shape[1]):
            least = min(table[row, end], _plus(table, table[held, end], min(step, top), top))
            changed = table.dtype.type(changed | (least ^ table[row, end]))
            table[row, end] = least
        return bool(changed)


@compiled_methods
class _Relaxation(NamedTuple):
    """Spreads costs back from the ends. Its nodes are the table's rows."""

    relaxed: Relaxed
    table: NDArray[Any]  # ends with three spare rows: all `top`, all zero, and the costs aboard
    ends: _OneEnd | _ManyEnds  # With one end the table has no second axis.
    sweep: _Sweep
    last_improved: Ints  # by lane: the furthest call whose cost has still to be carried back

    def is_obsolete(self, node: int) -> bool:
        is_stop = node < 2 * _stop_count(self)
        return (
            is_stop
            and self.ends.is_one_end()
            and self.ends.hold(self.table, node) > self.sweep.position[0].limit
        )

    def ends_at(self, node: int) -> bool:
        return False

    def expand(self, node: int) -> None:
        stops, self.sweep.marked[node] = _stop_count(self), False
        self.sweep.position[0].work += 1
        if node < stops:
            _back_aboard(self, node)
        elif node < 2 * stops:
            _back_over_changes(self, node - stops)
        else:
            _back_along_lane(self, node - 2 * stops)


@kernel
def _relax(problem: _Relaxation, most_work: int) -> int:
    """Returns the cost up to which the table is exact. It is lower where `most_work` does not suffice."""
    relaxation = by_reference(problem)
    at, top = relaxation.sweep.position[0], relaxation.ends.top
    last_work, is_rising = 0, True
    while True:
        is_rising &= at.work + _SWEEPS_TO_SETTLE * last_work < most_work and at.limit < top
        at.limit += is_rising * (top // _SWEEPS_TO_TOP + 1)
        before, at.word = at.work, len(relaxation.sweep.words)
        best_first(relaxation, relaxation.sweep)
        last_work = at.work - before
        if not (last_work or is_rising):
            limit: int = at.limit
            return limit


@inline
def _stop_count(relaxation: _Relaxation) -> int:
    return len(relaxation.relaxed.timeline.first_visit) - 1


@inline
def _plus(table: NDArray[Any], cost: int, step: int, top: int) -> Any:
    """A sum that saturates at `top`. It keeps the table's type, so that many fit one instruction."""
    narrow = table.dtype.type
    return narrow(min(cost, narrow(top - step)) + narrow(step))


@inline
def _improved_at(relaxation: _Relaxation, call: int) -> None:
    lane = relaxation.relaxed.timeline.lane[call]
    relaxation.last_improved[lane] = max(relaxation.last_improved[lane], call)
    relaxation.sweep.marked[2 * _stop_count(relaxation) + lane] = True


@inline
def _back_aboard(relaxation: _Relaxation, stop: int) -> None:
    timeline = relaxation.relaxed.timeline
    for call in timeline.visit[timeline.first_visit[stop] : timeline.first_visit[stop + 1]]:
        if relaxation.relaxed.allowed[call] & ALIGHT:
            _improved_at(relaxation, call)


@inline
def _back_over_changes(relaxation: _Relaxation, stop: int) -> None:
    changes, weights, ends = relaxation.relaxed.changes_into, relaxation.relaxed.weights, relaxation.ends
    table, marked = relaxation.table, relaxation.sweep.marked
    ready = ends.hold(table, _stop_count(relaxation) + stop)
    if ends.is_one_end() and ready + weights.transfer >= ends.top:
        return
    for change in changes_from(changes, stop):
        left_at, price = (
            changes.to_stop[change] + 0,
            weights.transfer + least_price(changes, change, weights),
        )
        marked[left_at] |= ends.lower(table, left_at, ready, price)


@inline
def least_price(changes: Changes, change: int, weights: BoundWeights) -> int:
    seconds = least_seconds(changes, change, general_terms(changes, change, by_any_way=True))
    walk = min(seconds, general_terms(changes, change).walk)
    price = (seconds - walk) * weights.waiting + walk * weights.walking >> WEIGHT_BITS
    return price if seconds < NEVER else NEVER


@inline
def _back_along_lane(relaxation: _Relaxation, lane: int) -> None:
    relaxed, table, ends, stops = (
        relaxation.relaxed,
        relaxation.table,
        relaxation.ends,
        _stop_count(relaxation),
    )
    timeline, furthest, marked = relaxed.timeline, relaxation.last_improved[lane], relaxation.sweep.marked
    stop, allowed, hop, riding = timeline.stop, relaxed.allowed, relaxed.hop, relaxed.weights.riding
    relaxation.last_improved[lane] = 0
    relaxation.sweep.position[0].work += furthest - timeline.first_call[lane]
    highest, zero = len(table) - 3, len(table) - 2
    aboard = ends.hold(table, 2 * stops + lane if furthest == timeline.first_call[lane + 1] - 1 else highest)
    for call in range(furthest, timeline.first_call[lane], -1):
        arrived = stop[call] + 0 if allowed[call] & ALIGHT else highest
        ready = stops + stop[call - 1] if allowed[call - 1] & BOARD else zero
        aboard = ends.hold_least(table, aboard, arrived, hop[call - 1] * riding >> WEIGHT_BITS)
        marked[ready] |= ends.lower(table, ready, aboard, 0)
    for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
        before = timeline.feeder_lane[feeder]
        price = 0 if timeline.feeder_seated[feeder] else relaxed.weights.transfer
        last_call = timeline.first_call[before + 1] - 1
        if allowed[last_call] & RIDE and ends.lower(table, 2 * stops + before, aboard, price):
            _improved_at(relaxation, last_call)
