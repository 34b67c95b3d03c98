"""Puzzles of one piece on a small board: Mouse King, the knight, and a ridge for hill climbers."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from math import ceil
from string import ascii_lowercase
from typing import TypeAlias

from transit.puzzles.drawing import abridged
from transit.puzzles.puzzle import HeuristicMakers, Puzzle, PuzzleError
from transit.search import Inadmissible, Result, perfect

Square: TypeAlias = tuple[int, int]  # column and row, from 1 at the bottom left

STRAIGHT_STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
KING_STEPS = [step for step in product((1, 0, -1), repeat=2) if step != (0, 0)]
KNIGHT_STEPS = [(x, y) for x, y in product((2, 1, -1, -2), repeat=2) if abs(x) != abs(y)]


class _Piece(Puzzle[Square]):
    unit_costs = True

    def __init__(
        self,
        size: int,
        steps: Sequence[Sequence[int]],
        start: Square,
        goal: Square,
        walls: Collection[Square] = (),
    ) -> None:
        self.size, self.steps, self.start, self.goal, self.walls = size, steps, start, goal, walls

    def is_goal(self, square: Square) -> bool:
        return square == self.goal

    def moves(self, square: Square) -> Iterable[tuple[Square, float]]:
        targets = ((square[0] + x, square[1] + y) for x, y in self.steps)
        return [(to, 1) for to in targets if min(to) >= 1 and max(to) <= self.size and to not in self.walls]

    def offsets(self, square: Square) -> tuple[int, int]:
        return abs(square[0] - self.goal[0]), abs(square[1] - self.goal[1])

    def column_name(self, column: int) -> str:
        return str(column)

    def draw(self, result: Result[Square]) -> str:
        """The path's squares by their number in it, walls as #, and other squares of the trace as o."""
        marks = dict.fromkeys(self.walls, "#") | {step.state: "o" for step in result.trace} | {self.goal: "G"}
        marks |= {square: str(number) for number, square in enumerate(result.path or [self.start])}
        lines, span = range(1, self.size + 1), 1 + max(2, *map(len, marks.values()))
        rows = [
            f"{y:>2} |" + "".join(marks.get((x, y), ".").rjust(span) for x in lines) for y in reversed(lines)
        ]
        rows += [
            "   +" + "-" * span * self.size,
            "    " + "".join(self.column_name(x).rjust(span) for x in lines),
        ]
        return "\n".join([*rows, "", abridged([str(self.label(square)) for square in result.path])]).rstrip()


class MouseKing(_Piece):
    """A mouse that moves like a king must get round a wall to the cheese."""

    def __init__(self) -> None:
        super().__init__(5, KING_STEPS, (1, 1), (5, 1), walls={(3, y) for y in range(1, 5)})

    def heuristics(self) -> HeuristicMakers[Square]:
        return {
            "chebyshev": lambda: lambda square: max(self.offsets(square)),
            "perfect": lambda: perfect(self),
            "manhattan": lambda: Inadmissible[Square](lambda square: sum(self.offsets(square))),
        }


class Knight(_Piece):
    def __init__(self, start: str, goal: str, size: int = 8) -> None:
        if not 1 <= size <= len(ascii_lowercase):
            raise PuzzleError(f"The board's size must be between 1 and {len(ascii_lowercase)}, not {size}")
        super().__init__(size, KNIGHT_STEPS, _read_square(start, size), _read_square(goal, size))

    def heuristics(self) -> HeuristicMakers[Square]:
        return {
            "jumps": lambda: self.least_jumps,
            "manhattan-third": lambda: lambda square: sum(self.offsets(square)) / 3,
            "manhattan-half": lambda: Inadmissible[Square](lambda square: sum(self.offsets(square)) / 2),
            "perfect": lambda: perfect(self),
        }

    def least_jumps(self, square: Square) -> int:
        """A jump covers three squares, two at most in one direction, and changes the colour."""
        offsets = self.offsets(square)
        jumps = ceil(max(sum(offsets) / 3, max(offsets) / 2))
        return jumps + (jumps + sum(offsets)) % 2

    def column_name(self, column: int) -> str:
        return ascii_lowercase[column - 1]

    def label(self, square: Square) -> str:
        return f"{self.column_name(square[0])}{square[1]}"


def _read_square(text: str, size: int) -> Square:
    if found := re.fullmatch("([a-z])([1-9][0-9]?)", text.strip().lower()):
        square = (ascii_lowercase.index(found[1]) + 1, int(found[2]))
        if max(square) <= size:
            return square
    raise PuzzleError(f"{text!r} is not a square from a1 to {ascii_lowercase[size - 1]}{size}")


class Ridge(_Piece):
    """The ground rises along the diagonal and falls steeply beside it, so each straight step leads down."""

    def __init__(self, diagonal: bool = False) -> None:
        super().__init__(7, KING_STEPS if diagonal else STRAIGHT_STEPS, (1, 1), (7, 7))

    def heuristics(self) -> HeuristicMakers[Square]:
        return {"height": lambda: Inadmissible(self.below_summit)}

    def below_summit(self, square: Square) -> int:
        return sum(self.offsets(square)) + 2 * abs(square[0] - square[1])
