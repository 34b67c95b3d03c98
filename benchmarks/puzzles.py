"""The search core beside PyPI's `astar` and `pathfinding`, and on Korf's hundred 15-puzzles.

    python -m benchmarks.puzzles [grids] [plain] [korf] [weights] [--data FOLDER]

Times are CPU time. Every answer is checked against the published length or the peer's.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from math import dist
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

import astar as pypi_astar
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as PathfindingGrid
from pathfinding.finder.a_star import AStarFinder

from benchmarks.costs import print_markdown
from tests.needs import SHARED
from transit.puzzles.grids.maps import GridMap, Point
from transit.puzzles.grids.puzzle import Grid, scenario_puzzles
from transit.puzzles.puzzle import Method
from transit.puzzles.solving import heuristic_named, solve
from transit.puzzles.tiles.puzzle import Tiles
from transit.search import Heuristic, Problem, astar

ROUNDS = 3
WEIGHTS = (0.5, 0.55, 0.6, 0.67, 0.75, 0.8, 0.9, 0.99, 1)


class PeerProblem(pypi_astar.AStar):  # type: ignore[misc]
    """The peer's interface, over the same heuristic and moves as ours."""

    def __init__(
        self,
        neighbours: Callable[[Any], Iterable[Any]],
        distance: Callable[[Any, Any], float],
        estimate: Heuristic[Any],
    ) -> None:
        self.neighbors, self.distance_between = neighbours, distance
        self.heuristic_cost_estimate = lambda state, goal: estimate(state)


PeerProblem.__abstractmethods__ = frozenset()  # they are set on each instance, which saves the peer a call


def race(
    expected: Sequence[float], contestants: dict[str, Sequence[Callable[[], float | None]]]
) -> dict[str, float]:
    """The best of some interleaved rounds for each contestant, in seconds for all its queries."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(ROUNDS):
        for name, queries in contestants.items():
            started = process_time()
            costs = [query() for query in queries]
            best[name] = min(best[name], process_time() - started)
            if any(
                cost is None or abs(cost - right) > 0.001 for cost, right in zip(costs, expected, strict=True)
            ):
                raise SystemExit(f"{name} gave a wrong length")
    return best


def report(title: str, seconds: dict[str, float], queries: int) -> None:
    ours, *_ = seconds.values()
    rows = ([name, f"{1000 * taken / queries:.3f}", f"{taken / ours:.1f}"] for name, taken in seconds.items())
    print_markdown(title, ["Library", "ms a query", "Time over ours"], rows)


def our_cost(problem: Problem[Any], heuristic: Heuristic[Any]) -> float | None:
    return astar(problem, heuristic).cost


def peer_cost(peer: PeerProblem, start: Any, goal: Any) -> float:
    return sum(peer.distance_between(one, other) for one, other in pairwise(peer.astar(start, goal)))


def pathfinding_cost(grid: Any, start: Point, goal: Point) -> float:
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
    path, _ = finder.find_path(grid.node(*start), grid.node(*goal), grid)  # it clears the grid itself
    return sum(dist((one.x, one.y), (other.x, other.y)) for one, other in pairwise(path))


def grid_scenarios(data: Path) -> tuple[list[float], list[Grid]]:
    pairs = [pair for file in sorted(data.glob("*.scen")) for pair in scenario_puzzles(file)]
    return [scenario.optimal for scenario, _ in pairs], [puzzle for _, puzzle in pairs]


def grids(data: Path) -> None:
    """Each library has its map ready beforehand; `astar` even gets its neighbours from a table."""
    expected, puzzles = grid_scenarios(data)
    tables: dict[GridMap, dict[Point, list[Point]]] = {}
    matrices = {}
    for grid, puzzle in {puzzle.grid: puzzle for puzzle in puzzles}.items():
        points = [(x, y) for x in range(grid.width) for y in range(grid.height)]
        tables[grid] = {point: [to for to, _ in puzzle.moves(point)] for point in points}
        matrices[grid] = PathfindingGrid(matrix=[[cell in ".GS" for cell in row] for row in grid.rows])
    method = Method()

    def compiled_cost(puzzle: Grid) -> float | None:
        return solve(puzzle, method).result.cost

    seconds = race(
        expected,
        {
            "transit": [partial(compiled_cost, p) for p in puzzles],
            "astar": [
                partial(peer_cost, PeerProblem(tables[p.grid].__getitem__, dist, p.octile), p.start, p.goal)
                for p in puzzles
            ],
            "pathfinding": [partial(pathfinding_cost, matrices[p.grid], p.start, p.goal) for p in puzzles],
        },
    )
    report(f"Grids, compiled: {len(puzzles)} scenarios", seconds, len(puzzles))


def plain(data: Path) -> None:
    """Problems in plain Python, with the same function for moves behind both libraries."""

    def contest(
        title: str, puzzles: Sequence[Grid | Tiles], heuristic: str, step: Callable[..., float]
    ) -> None:
        ours, peers = [], []
        for puzzle in puzzles:
            problem: Any = puzzle
            estimate = heuristic_named(problem, heuristic)[1]
            ours.append(partial(our_cost, problem, estimate))
            peer = PeerProblem(partial(neighbours_of, problem), step, estimate)
            peers.append(partial(peer_cost, peer, puzzle.start, puzzle.goal))
        report(title, race([query() for query in peers], {"transit": ours, "astar": peers}), len(puzzles))

    def neighbours_of(problem: Problem[Any], state: Any) -> Iterable[Any]:
        return next(zip(*problem.moves(state), strict=True))

    boards = Tiles((*range(1, 9), 0)).solved_samples(50)
    contest("Plain Python: 50 8-puzzles", [Tiles(board) for board in boards], "manhattan", lambda *_: 1)
    scenarios = grid_scenarios(data)[1][::4]
    contest("Plain Python: every fourth grid scenario", scenarios, "octile", dist)
    contest("Plain Python: the same with no heuristic, so that both expand alike", scenarios, "zero", dist)


def korf_puzzles(data: Path) -> list[tuple[Tiles, int]]:
    rows = [list(map(int, line.split())) for line in (data / "korf100.tsv").read_text().splitlines()[1:]]
    return [(Tiles(tuple(row[1:17]), tuple(range(16))), row[17]) for row in rows]


def korf(data: Path) -> None:
    puzzles = korf_puzzles(data)
    started = process_time()
    heuristic_named(puzzles[0][0], "pattern-database")
    title = f"Korf's {len(puzzles)} 15-puzzles; pattern databases ready in {process_time() - started:.1f} s"
    rows = []
    for algorithm in ("ida-star", "astar"):
        solve(Tiles(tuple(range(16)), tuple(range(16))), Method(algorithm))
        started = process_time()
        results = [solve(puzzle, Method(algorithm)).result for puzzle, _ in puzzles]
        seconds = process_time() - started
        optimal = sum(result.cost == length for result, (_, length) in zip(results, puzzles, strict=True))
        nodes = [result.generated for result in results]
        rows.append([algorithm, str(optimal), f"{fmean(nodes):,.0f}", f"{max(nodes):,}", f"{seconds:.1f}"])
    print_markdown(
        title, ["Algorithm", "Optimal", "Mean generated", "Most generated", "Seconds for all"], rows
    )


def weights(data: Path) -> None:
    puzzles = korf_puzzles(data)
    rows = []
    # Manhattan distance alone needs more memory than is allowed to solve them all near w = 0.5.
    for heuristic, tried in (("pattern-database", WEIGHTS), ("manhattan", WEIGHTS[2:])):
        for weight in tried:
            results = [solve(puzzle, Method("weighted", heuristic, weight)).result for puzzle, _ in puzzles]
            lengths = [result.cost for result in results if result.cost is not None]
            nodes = fmean(result.generated for result in results)
            rows.append([heuristic, str(weight), str(len(lengths)), f"{fmean(lengths):.2f}", f"{nodes:,.0f}"])
    print_markdown(
        f"Ranking by (1-w)g + wh on Korf's puzzles; mean optimum {fmean(n for _, n in puzzles):.2f}",
        ["Heuristic", "w", "Solved", "Mean length", "Mean generated"],
        rows,
    )


def main() -> None:
    parts = {part.__name__: part for part in (grids, plain, korf, weights)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--data", type=Path, default=SHARED / "puzzles")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not (arguments.data / "korf100.tsv").exists():
        parser.error(f"{arguments.data} has no korf100.tsv; name the folder of published puzzles with --data")
    for name in arguments.parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
