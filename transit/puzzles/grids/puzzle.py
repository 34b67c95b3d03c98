"""A path across a grid as a search problem: eight moves, and diagonals cost √2."""

from collections.abc import Iterable
from math import dist, hypot, sqrt
from pathlib import Path

from transit.puzzles.grids import compiled
from transit.puzzles.grids.maps import STEPS, GridMap, Point, Scenario, read_map, read_scenarios
from transit.puzzles.puzzle import HeuristicMakers, Method, Puzzle, PuzzleError
from transit.search import Heuristic, Inadmissible, Result, zero
from transit.search.limits import Meter

_MOVES = [
    [(x, y, hypot(x, y)) for side, (x, y) in enumerate(STEPS) if exits >> side & 1] for exits in range(256)
]
_DRAWN_CELLS = 120  # along each side; a larger map is drawn at a smaller scale


class Grid(Puzzle[Point]):
    def __init__(self, grid: GridMap, start: Point, goal: Point) -> None:
        grid.check(start, "start")
        grid.check(goal, "goal")
        self.grid, self.start, self.goal = grid, start, goal

    def is_goal(self, point: Point) -> bool:
        return point == self.goal

    def moves(self, point: Point) -> Iterable[tuple[Point, float]]:
        x, y = point
        steps = _MOVES[self.grid.exits.item(y * self.grid.width + x)]
        return [((x + right, y + down), cost) for right, down, cost in steps]

    def heuristics(self) -> HeuristicMakers[Point]:
        return {
            "octile": lambda: self.octile,
            "euclidean": lambda: lambda point: dist(point, self.goal),
            "chebyshev": lambda: lambda point: max(self._offsets(point)),
            "manhattan": lambda: Inadmissible[Point](lambda point: sum(self._offsets(point))),
        }

    def _offsets(self, point: Point) -> tuple[int, int]:
        return abs(point[0] - self.goal[0]), abs(point[1] - self.goal[1])

    def octile(self, point: Point) -> float:
        """Exact on a map with no obstacles."""
        offsets = self._offsets(point)
        return max(offsets) + (sqrt(2) - 1) * min(offsets)

    def solve_compiled(self, method: Method, heuristic: Heuristic[Point]) -> Result[Point] | None:
        if method.algorithm not in ("astar", "uniform-cost") or heuristic not in (zero, self.octile):
            return None
        compiled.load()
        return compiled.shortest_path(
            self.grid, self.start, self.goal, heuristic is not zero, Meter(**method.limits)
        )

    def draw(self, result: Result[Point]) -> str:
        """From A to B along the stars; an o is a cell of the trace."""
        scale = -(-max(self.grid.width, self.grid.height) // _DRAWN_CELLS)
        picture = [list(row[::scale]) for row in self.grid.rows[::scale]]
        layers = {
            "o": [step.state for step in result.trace],
            "*": result.path,
            "A": [self.start],
            "B": [self.goal],
        }
        for mark, points in layers.items():
            for x, y in points:
                picture[y // scale][x // scale] = mark
        return "\n".join(map("".join, picture)) + (f"\nScale 1:{scale}" if scale > 1 else "")


def scenario_puzzles(path: Path, map_path: Path | None = None) -> list[tuple[Scenario, Grid]]:
    """Without `map_path`, each scenario's map is the file of its name beside the scenario file."""
    maps: dict[Path, GridMap] = {}
    puzzles = []
    for scenario in read_scenarios(path):
        source = map_path or path.parent / scenario.map_name.replace("\\", "/").rpartition("/")[2]
        if source not in maps:
            maps[source] = read_map(source)
        grid = maps[source]
        try:
            if scenario.size != (grid.width, grid.height):
                width, height = scenario.size
                raise PuzzleError(
                    f"It is for a map of {width} by {height}, not {grid.width} by {grid.height}"
                )
            puzzles.append((scenario, Grid(grid, scenario.start, scenario.goal)))
        except PuzzleError as error:
            raise PuzzleError(f"{path}, line {scenario.line}: {error}") from error
    return puzzles
