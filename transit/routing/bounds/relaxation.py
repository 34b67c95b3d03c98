"""Exact answers to the relaxed problem, in which there is no clock and nobody waits.

It can be solved for many ends at once: a row of the table has a column for each, so the processor works on a
whole row at a time.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transit.base.arrays import Bools, Bytes, Ints, Longs, Shorts
from transit.base.records import Records
from transit.compiled.decorators import compiled_methods, inline, kernel
from transit.compiled.instructions import ROW, lower_row, lowest_bit
from transit.compiled.references import by_reference
from transit.graph.changes import Changes
from transit.graph.priced_changes import PricedChanges
from transit.graph.timeline import ALIGHT, BOARD, RIDE, Timeline
from transit.graph.transfer_rules import NEVER
from transit.routing.bounds.cells import Cells
from transit.routing.bounds.weights import WEIGHT_BITS, BoundWeights
from transit.search.loop import best_first

# A table ends with spare rows, counted here from its end: costs aboard a run, zeros, and the highest cost.
_ABOARD, _ZERO, _HIGHEST = 1, 2, 3
_SPARE_ROWS = _HIGHEST
_MARK_BITS = 3  # Eight marks of eight bits each are read as one word.
_SWEEPS_TO_TOP = 8  # The limit on the stops that a sweep takes rises to the highest cost in so many steps.
_SWEEPS_TO_SETTLE = 3  # The costs under the limit are exact about so many sweeps after it stops rising.
_ALL_WORK = 1 << 62
_MOST_WORK = 150_000  # nodes and calls, where only some of the costs are asked for


class Relaxed(NamedTuple):
    """A network without a clock."""

    timeline: Timeline
    allowed: Bytes
    changes_into: Changes
    hop: Ints  # by call: seconds to the next
    weights: BoundWeights


def least_costs(relaxed: Relaxed, stops: Ints, costs: Ints | Longs | int, most: int = NEVER) -> Ints:
    """The least cost of reaching an end, where leaving a run at `stops[i]` reaches it at `costs[i]`.

    A row for each stop, having left a run there; then for each stop, free to board; then for each lane,
    staying aboard at its last call. They are exact unless a `most` is given. They then stop at that, or lower
    if getting there would take too much work.
    """
    table = np.full((row_count(relaxed.timeline) + _SPARE_ROWS, 1), most, np.int32)
    table[stops, 0] = np.minimum(costs, most)
    changes = PricedChanges.of(relaxed.changes_into, relaxed.weights)
    exact = _solve(relaxed, changes, table, stops, most, _MOST_WORK if most < NEVER else _ALL_WORK)
    least = table[:-_SPARE_ROWS, 0]
    return least if exact >= most else np.minimum(least, exact)


def least_costs_to_cells(relaxed: Relaxed, cells: Cells, most: int) -> Iterator[Shorts]:
    """The same rows for leaving a run in each cell, with the columns of ROW cells at a time.

    Costs stop at `most`, or at what 16 bits hold.
    """
    most, cell = min(most, np.iinfo(np.uint16).max), cells.of_stop[cells.platforms]
    changes = PricedChanges.of(relaxed.changes_into, relaxed.weights)
    for first in range(0, cells.size, ROW):
        own = (first <= cell) & (cell < first + ROW)
        table = np.full((row_count(relaxed.timeline) + _SPARE_ROWS, ROW), most, np.uint16)
        table[cells.platforms[own], cell[own] - first] = 0
        _solve(relaxed, changes, table, cells.platforms[own], most, _ALL_WORK)
        yield table[:-_SPARE_ROWS]


def _solve(
    relaxed: Relaxed, changes: PricedChanges, table: NDArray[Any], stops: Ints, most: int, most_work: int
) -> int:
    """Spread the costs of `stops` through `table`, and return the cost up to which it is exact."""
    table[len(table) - _ZERO] = 0
    marks = np.zeros((len(table) >> _MARK_BITS) + 1, "<i8")
    sweep = _Sweep(marks.view(np.bool_), marks, np.zeros(1, _POSITION))
    sweep.marked[stops] = True
    last_improved = np.zeros(len(relaxed.timeline.route), np.int32)
    return _relax(_Relaxation(relaxed, changes, table, most, sweep, last_improved), most_work)


def costs_to_busiest_stop(relaxed: Relaxed, to_board: bool = False) -> Ints:
    """The rows of `least_costs` for alighting at the stop with the most calls, or being ready there."""
    calls = np.diff(relaxed.timeline.first_visit)
    row = (np.argsort(calls)[-1:] + len(calls) * to_board).astype(np.int32)
    return least_costs(relaxed, row, 0)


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
class _Relaxation(NamedTuple):
    """Spreads costs back from the ends. Its nodes are the table's rows."""

    relaxed: Relaxed
    changes_into: PricedChanges
    table: NDArray[Any]
    top: int  # No cost is higher.
    sweep: _Sweep
    last_improved: Ints  # by lane: the furthest call whose cost has still to be carried back

    def is_obsolete(self, node: int) -> bool:
        is_stop = node < 2 * _stop_count(self)
        return is_stop and _costs_over(self, node, self.sweep.position[0].limit)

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
    at, top = relaxation.sweep.position[0], relaxation.top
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
def _costs_over(relaxation: _Relaxation, node: int, limit: int) -> bool:
    """Always false with many ends, since some would be near and others far."""
    is_over: bool = relaxation.table.shape[1] == 1 and relaxation.table[node, 0] > limit
    return is_over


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
    priced, table, marked = relaxation.changes_into, relaxation.table, relaxation.sweep.marked
    ready = _stop_count(relaxation) + stop
    if _costs_over(relaxation, ready, relaxation.top - relaxation.relaxed.weights.transfer - 1):
        return
    for change in priced.at(stop):
        left_at = priced.changes.to_stop[change] + 0
        marked[left_at] |= lower_row(table, left_at, left_at, ready, priced.price[change])


@inline
def _back_along_lane(relaxation: _Relaxation, lane: int) -> None:
    relaxed, table, stops = relaxation.relaxed, relaxation.table, _stop_count(relaxation)
    timeline, furthest, marked = relaxed.timeline, relaxation.last_improved[lane], relaxation.sweep.marked
    stop, allowed, hop, riding = timeline.stop, relaxed.allowed, relaxed.hop, relaxed.weights.riding
    relaxation.last_improved[lane] = 0
    relaxation.sweep.position[0].work += furthest - timeline.first_call[lane]
    highest, zero, aboard = len(table) - _HIGHEST, len(table) - _ZERO, len(table) - _ABOARD
    onward, step = 2 * stops + lane if furthest == timeline.first_call[lane + 1] - 1 else highest, 0
    for call in range(furthest, timeline.first_call[lane], -1):
        arrived = stop[call] + 0 if allowed[call] & ALIGHT else highest
        ready = stops + stop[call - 1] if allowed[call - 1] & BOARD else zero
        lower_row(table, aboard, arrived, onward, step)
        onward, step = aboard, hop[call - 1] * riding >> WEIGHT_BITS
        marked[ready] |= lower_row(table, ready, ready, aboard, step)
    for feeder in range(timeline.first_feeder[lane], timeline.first_feeder[lane + 1]):
        before = timeline.feeder_lane[feeder]
        price = 0 if timeline.feeder_seated[feeder] else relaxed.weights.transfer
        last_call, at_its_end = timeline.first_call[before + 1] - 1, 2 * stops + before
        if allowed[last_call] & RIDE and lower_row(table, at_its_end, at_its_end, onward, step + price):
            _improved_at(relaxation, last_call)
