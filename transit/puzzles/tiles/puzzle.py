"""The sliding-tile puzzle as a search problem."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from random import Random

from transit.puzzles.drawing import abridged
from transit.puzzles.puzzle import HeuristicMakers, Method, Puzzle, PuzzleError
from transit.puzzles.tiles.boards import (
    BLANK,
    Board,
    check_tiles,
    is_solvable,
    neighbours,
    read_board,
    slide,
    width_of,
)
from transit.puzzles.tiles.distances import Distances
from transit.search import Defined, Heuristic, Learned, Result, astar, least_squares

TRAINING_BOARDS = 100
_SMALL_CELLS = 9  # up to here, plain Python is done before compiled code would have loaded
_PACKED_CELLS = 16
_SCRAMBLE_MOVES = 24
_BOARDS_DRAWN = 12


class Tiles(Puzzle[Board]):
    unit_costs = True

    def __init__(
        self,
        start: Board,
        goal: Board | None = None,
        width: int | None = None,
        progress: Callable[[str, int, int], None] = lambda what, done, total: None,
    ) -> None:
        self.width = width_of(len(start), width)
        check_tiles(start, "board")
        self.start, self.goal = start, (*range(1, len(start)), BLANK) if goal is None else goal
        if len(self.goal) != len(start):
            raise PuzzleError(f"The board has {len(start)} cells, but the goal has {len(self.goal)}")
        check_tiles(self.goal, "goal")
        self.distances = Distances(self.goal, self.width)
        self._neighbours = neighbours(self.width, len(start) // self.width)
        self._progress = progress
        if not is_solvable(start, self.goal, self.width):
            self.impossible = "no sliding turns this board into the goal: tiles would have to swap places"

    @classmethod
    def read(cls, board: str, goal: str | None, progress: Callable[[str, int, int], None]) -> "Tiles":
        tiles, width = read_board(board)
        goal_tiles, goal_width = (None, None) if goal is None else read_board(goal, "goal")
        if width and goal_width and width != goal_width:
            raise PuzzleError(f"The board has rows of {width}, but the goal has rows of {goal_width}")
        return cls(tiles, goal_tiles, width or goal_width, progress)

    def is_goal(self, board: Board) -> bool:
        return board == self.goal

    def moves(self, board: Board) -> Iterable[tuple[Board, float]]:
        blank = board.index(BLANK)
        return [(slide(board, blank, cell), 1) for cell in self._neighbours[blank]]

    def heuristics(self) -> HeuristicMakers[Board]:
        makers: HeuristicMakers[Board] = {
            "linear-conflict": lambda: self.distances.linear_conflict,
            "manhattan": lambda: self.distances.manhattan,
            "misplaced": lambda: self.distances.misplaced,
            "learned": lambda: self.learn(self.solved_samples(TRAINING_BOARDS)),
        }
        patterns: HeuristicMakers[Board] = {"pattern-database": self._pattern_database}
        # On larger boards the patterns that fit in memory are too small to repay their building.
        return (
            patterns | makers
            if len(self.goal) <= _PACKED_CELLS and not self.impossible
            else makers | patterns
        )

    def _pattern_database(self) -> Heuristic[Board]:
        from transit.puzzles.tiles.patterns import pattern_database  # loads numba

        return pattern_database(self.goal, self.width, self._progress)

    def solve_compiled(self, method: Method, heuristic: Heuristic[Board]) -> Result[Board] | None:
        if not _SMALL_CELLS < len(self.goal) <= _PACKED_CELLS:
            return None
        from transit.puzzles.tiles.compiled import solve_packed  # loads numba

        return solve_packed(self.start, self.goal, self.width, method, heuristic)

    def solved_samples(self, count: int, seed: int = 0) -> dict[Board, float]:
        """Random boards with their optimal costs: different ones, unless the puzzle has too few."""
        random, solved = Random(seed), dict[Board, float]()
        for _ in range(2 * count):
            if len(solved) < count and (board := self._random_board(random)) not in solved:
                result = astar(Defined(board, self.moves, self.is_goal), self.distances.manhattan)
                solved[board] = len(result.path) - 1
                self._progress("Solving random boards", len(solved), count)
        if len(solved) < count:
            self._progress("Solving random boards", count, count)
        return solved

    def _random_board(self, random: Random) -> Board:
        if len(self.goal) <= _SMALL_CELLS and 1 < self.width < len(self.goal):
            while not is_solvable(
                board := tuple(random.sample(self.goal, len(self.goal))), self.goal, self.width
            ):
                pass
            return board
        walk = [self.goal] * 2  # a shuffle of a larger board would take too long to solve
        for _ in range(random.randint(1, _SCRAMBLE_MOVES)):
            walk.append(
                random.choice([board for board, _ in self.moves(walk[-1]) if board != walk[-2]] or walk)
            )
        return walk[-1]

    def learn(self, solved: dict[Board, float]) -> Learned[Board]:
        return least_squares(self, [self.distances.misplaced, self.distances.adjacent_pairs], solved)

    def facts(self, result: Result[Board]) -> dict[str, object]:
        return {"tiles_moved": _tiles_moved(result.path)}

    def draw(self, result: Result[Board]) -> str:
        path = result.path or [self.start]
        pictures = [
            self._picture(board) for board in (path if len(path) <= _BOARDS_DRAWN else (path[0], path[-1]))
        ]
        height, arrow = len(pictures[0]), "  >  " if len(path) <= _BOARDS_DRAWN else "  ...  "
        per_line = max(1, 80 // (len(pictures[0][0]) + len(arrow)))
        blocks = [
            "\n".join(
                (arrow if row == height // 2 else " " * len(arrow)).join(
                    picture[row] for picture in pictures[first : first + per_line]
                )
                for row in range(height)
            )
            for first in range(0, len(pictures), per_line)
        ]
        if len(path) > 1:
            blocks.append(f"Slide {abridged(list(map(str, _tiles_moved(path))), ' ')}")
        return "\n\n".join(blocks)

    def _picture(self, board: Board) -> list[str]:
        digits = len(str(len(board) - 1))
        cells = [str(tile or ".").rjust(digits) for tile in board]
        return [" ".join(cells[first : first + self.width]) for first in range(0, len(cells), self.width)]


def _tiles_moved(path: list[Board]) -> list[int]:
    return [after[before.index(BLANK)] for before, after in pairwise(path)]
