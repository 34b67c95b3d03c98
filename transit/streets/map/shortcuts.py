"""A contraction hierarchy over a vehicle's roads, so that a search passes few states on its way to the stops.

States are taken out in turn, and a *shortcut* stands for each best way that led through one. A state keeps
the moves that it had when it was taken out, which all lead to states that stayed longer. Those that lead to
a stop are never taken out, nor those that would need many shortcuts.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bools, Floats, Ints, first_rows, pair_keys
from transit.compiled.decorators import inline, kernel
from transit.compiled.references import by_reference
from transit.streets.map.graph import Records
from transit.streets.map.roads import MOVE, TOTALS, Roads

# By round, how many more moves than it removes the taking out of a state may add. Cheap states go first.
_GROWTH = (*[-1] * 3, *[0] * 5, *[1] * 4, *[2] * 4, *[4] * 4, *[8] * 4)
_MOST_PAIRS = 150  # of a move into a state and one out of it; a state with more is not tried

# The columns of a box. The last two are negated, so that the box round others is their minimum.
SOUTH, WEST, NORTH, EAST = range(4)


class Hierarchy(NamedTuple):
    first_move: Ints  # by state
    moves: Records  # The `side` of a shortcut is NONE less its row in `halves`.
    halves: Ints  # for each shortcut, the `side` of its two moves
    # By state, the box round it and all that it leads to by way of states that were taken out earlier.
    # A search whose goal lies in that box must also make the state's plain moves.
    below: Ints


def without_shortcuts(roads: Roads) -> Hierarchy:
    """For searches that have no goal."""
    return Hierarchy(roads.first_move, roads.moves, np.empty((0, 2), np.int32), np.empty((0, 4), np.int32))


class _Remaining(NamedTuple):
    """The moves between the states that are left, sorted by source, and the memory for one round."""

    first_out: Ints  # by state
    source: Ints
    target: Ints
    weight: Floats
    first_in: Ints
    incoming: Ints  # the moves, sorted by target
    stays: Bools  # by state: it may not be taken out in this round
    taken_out: Bools
    around: Floats  # by state: the weight of a way that avoids the state being tried; infinite between tries
    pairs: Ints  # the two moves of each new shortcut


def contract(roads: Roads, junctions: Records, kept: Bools, weight: str) -> Hierarchy:
    """`kept` is by state. The best ways are those of the least `weight`, which is a field of a move."""
    state_count = len(kept)
    source = np.repeat(np.arange(state_count, dtype=np.int32), np.diff(roads.first_move))
    lat, lon = junctions["lat"][roads.junction], junctions["lon"][roads.junction]
    below = np.stack((lat, lon, -lat, -lon))
    source, moves = _best_of_parallel(source, roads.moves, weight)
    done_sources, done_moves, halves = [], [], [np.empty((0, 2), np.int32)]
    for growth in _GROWTH:
        target = moves["target"].copy()
        taken_out, pairs = _one_round(source, target, moves[weight].copy(), kept, growth)
        leaves, enters = taken_out[source], taken_out[target]
        for border in below:
            np.minimum.at(border, source[enters], border[target[enters]])
        done_sources.append(source[leaves])
        done_moves.append(moves.compress(leaves))
        first, added = moves.take(pairs[:, 0]), moves.take(pairs[:, 1])
        numbers = sum(map(len, halves)) + np.arange(len(pairs))
        halves.append(np.stack((first["side"], added["side"]), axis=1))
        added["side"] = NONE - numbers
        for field in TOTALS:
            added[field] += first[field]
        stay = ~(leaves | enters)
        source, moves = np.append(source[stay], source[pairs[:, 0]]), _joined(moves.compress(stay), added)
        source, moves = _best_of_parallel(source, moves, weight)
    source = np.concatenate([*done_sources, source])
    moves = _joined(*done_moves, moves).take(np.argsort(source, kind="stable"))
    return Hierarchy(first_rows(source, state_count), moves, np.concatenate(halves), below.T.copy())


def _joined(*tables: Records) -> Records:
    """Bytes are joined many times quicker than records."""
    return np.concatenate([table.view(np.uint8) for table in tables]).view(MOVE)


def _best_of_parallel(source: Ints, moves: Records, weight: str) -> tuple[Ints, Records]:
    """Sorted by source, with one move from a state to another and none to itself."""
    keys = pair_keys(source, moves["target"])
    order = np.argsort(keys, kind="stable")
    keys, weights = keys[order], moves[weight][order]
    is_first = np.diff(keys, prepend=NONE) != 0
    least = np.minimum.reduceat(weights, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    best = np.flatnonzero(weights == least)
    rows = order[best[np.diff(keys[best], prepend=NONE) != 0]]
    rows = rows[source[rows] != moves["target"][rows]]
    return source[rows], moves.take(rows)


def _one_round(source: Ints, target: Ints, weight: Floats, kept: Bools, growth: int) -> tuple[Bools, Ints]:
    """The states to take out, of which no two are neighbours, and the pairs of moves that need a shortcut."""
    count = len(kept)
    left = _Remaining(
        first_rows(source, count), source, target, weight,
        first_rows(target, count), np.argsort(target, kind="stable").astype(np.int32),
        kept.copy(), np.zeros(count, np.bool_), np.full(count, inf),
        np.empty((2 * len(source) + _MOST_PAIRS, 2), np.int32),
    )  # fmt: skip
    return left.taken_out, left.pairs[: _take_out(left, growth)]


@kernel
def _take_out(remaining: _Remaining, growth: int) -> int:
    """Returns the number of pairs."""
    left, count = by_reference(remaining), 0
    for state in range(len(left.stays)):
        ins, outs = (
            left.first_in[state + 1] - left.first_in[state],
            left.first_out[state + 1] - left.first_out[state],
        )
        if left.stays[state] or ins + outs == 0 or ins * outs > min(_MOST_PAIRS, len(left.pairs) - count):
            continue
        left.taken_out[state], end = True, count
        for position in range(left.first_in[state], left.first_in[state + 1]):
            if end - count <= ins + outs + growth:
                end = _add_pairs(left, left.incoming[position], end)
        if end - count > ins + outs + growth:
            left.taken_out[state] = False
            continue
        count = end
        for position in range(left.first_in[state], left.first_in[state + 1]):
            left.stays[left.source[left.incoming[position]]] = True
        for move in range(left.first_out[state], left.first_out[state + 1]):
            left.stays[left.target[move]] = True
    return count


@inline
def _add_pairs(left: _Remaining, into: int, count: int) -> int:
    """Pair a move with each that follows it, unless a way round of up to three moves is as good."""
    start, state = left.source[into] + 0, left.target[into] + 0
    _mark_ways_round(left, start, True)
    for onward in range(left.first_out[state], left.first_out[state + 1]):
        end, through = left.target[onward], left.weight[into] + left.weight[onward]
        best = left.around[end]
        for position in range(left.first_in[end], left.first_in[end + 1]):
            last = left.incoming[position]
            best = min(best, left.around[left.source[last]] + left.weight[last])
        if end != start and through < best:
            left.pairs[count, 0], left.pairs[count, 1] = into, onward
            count += 1
    _mark_ways_round(left, start, False)
    return count


@inline
def _mark_ways_round(left: _Remaining, start: int, marking: bool) -> None:
    """Fill `around` for the ways of up to two moves from `start`, or if not `marking` clear it again."""
    for first in range(left.first_out[start], left.first_out[start + 1]):
        middle = left.target[first]
        if left.taken_out[middle]:
            continue
        left.around[middle] = min(left.around[middle], left.weight[first]) if marking else inf
        for second in range(left.first_out[middle], left.first_out[middle + 1]):
            end, weight = left.target[second], left.weight[first] + left.weight[second]
            if not left.taken_out[end]:
                left.around[end] = min(left.around[end], weight) if marking else inf
