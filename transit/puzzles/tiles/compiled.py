"""Which methods run as machine code on a packed board, and running them."""

from transit.puzzles.puzzle import Method
from transit.puzzles.slices import result_of
from transit.puzzles.tiles.boards import Board
from transit.puzzles.tiles.deepening import deepen
from transit.puzzles.tiles.lookups import Lookup, line_lookup
from transit.puzzles.tiles.packed import GROUPS
from transit.puzzles.tiles.ranked import rank_and_search
from transit.search import Heuristic, Result, zero
from transit.search.informed import promise_of_weights
from transit.search.limits import Meter
from transit.search.problem import require_between

_BY_LINES = ("zero", "misplaced", "manhattan", "linear-conflict")


def solve_packed(
    start: Board, goal: Board, width: int, method: Method, heuristic: Heuristic[Board]
) -> Result[Board] | None:
    weights = {"astar": 0.5, "ida-star": 0.5, "uniform-cost": 0, "greedy": 1, "weighted": method.weight}
    if method.algorithm not in weights:
        return None
    weight = weights[method.algorithm]
    require_between("weight", weight, 0, 1)
    name = "zero" if heuristic is zero else method.heuristic
    if isinstance(heuristic, Lookup):
        lookup = heuristic
    elif name in _BY_LINES and max(width, len(goal) // width) <= GROUPS:
        lookup = line_lookup(name, goal, width)
    else:
        return None

    def search(origin: Board, meter: Meter) -> list[Board]:
        if method.algorithm == "ida-star":
            return deepen(origin, goal, width, lookup.tables, lookup(origin), meter)
        return rank_and_search(origin, goal, width, lookup.tables, weight, meter)

    search(goal, Meter())  # loads or compiles the code, which is no part of the search's time
    meter = Meter(**method.limits)
    path = search(start, meter)

    return result_of(meter, path, len(path) - 1, lookup(start), promise_of_weights(1 - weight, weight))
