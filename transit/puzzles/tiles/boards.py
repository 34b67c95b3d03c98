"""Boards: reading them, moving on them, and telling whether one can become another."""

import re
from collections.abc import Sequence
from functools import cache
from math import isqrt
from typing import TypeAlias

from transit.puzzles.puzzle import PuzzleError

Board: TypeAlias = tuple[int, ...]  # cell -> tile, row by row
BLANK = 0
MAX_CELLS = 1024


def read_board(text: str, what: str = "board") -> tuple[Board, int | None]:
    """The tiles, and the width if rows are marked off by `/`, `;`, brackets or line breaks."""
    rows = [row for line in re.split(r"[/;|\n\])]", text) if (row := re.findall(r"[^\s,\[(]+", line))]
    words = ["0" if word == "_" else word for row in rows for word in row]
    if len(words) > MAX_CELLS:
        raise PuzzleError(f"The {what} has {len(words):,} cells; the limit is {MAX_CELLS:,}")
    if len(words) == 1 and len(words[0]) in (4, 6, 8, 9):  # "283164075"
        words = list(words[0])
    for word in words:
        if not re.fullmatch("[0-9]{1,9}", word):
            raise PuzzleError(
                f"The {what} must be numbers, row by row with 0 for the blank, but has {word!r}"
            )
    widths = {len(row) for row in rows}
    if len(widths) > 1:
        raise PuzzleError(
            f"The rows of the {what} differ in length: {', '.join(str(len(row)) for row in rows)}"
        )
    return tuple(map(int, words)), widths.pop() if len(rows) > 1 and widths != {1} else None


def check_tiles(board: Board, what: str) -> None:
    if len(board) < 2:
        raise PuzzleError(f'The {what} needs at least two cells, as in "1 2 3 4 5 6 7 0 8"')
    if missing := sorted(set(range(len(board))) - set(board)):
        raise PuzzleError(
            f"The {what} has {len(board)} cells, so it must hold each of 0 to {len(board) - 1} once; "
            f"it lacks {', '.join(map(str, missing[:10]))}"
        )


def width_of(cells: int, width: int | None) -> int:
    if width is None and isqrt(cells) ** 2 != cells:
        raise PuzzleError(f"{cells} cells make no square board. For an oblong one, put / between its rows")
    if width is not None and (width < 1 or cells % width):
        raise PuzzleError(f"{cells} cells do not make rows of {width}")
    return width or isqrt(cells)


@cache
def neighbours(width: int, height: int) -> list[list[int]]:
    """cell -> the cells above, left, right and below it."""
    return [
        [
            (row + down) * width + column + right
            for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0))
            if 0 <= row + down < height and 0 <= column + right < width
        ]
        for row in range(height)
        for column in range(width)
    ]


def cells_of(board: Sequence[int]) -> list[int]:
    """tile -> its cell."""
    return sorted(range(len(board)), key=board.__getitem__)


def slide(board: Board, blank: int, cell: int) -> Board:
    tiles = list(board)
    tiles[blank], tiles[cell] = tiles[cell], BLANK
    return tuple(tiles)


def is_solvable(board: Board, goal: Board, width: int) -> bool:
    if width in (1, len(board)):  # in a single line no tile can pass another
        return [tile for tile in board if tile] == [tile for tile in goal if tile]
    # Each move is one swap and takes the blank one step, so the two counts stay alike in parity.
    home = cells_of(goal)
    homes, swaps = [home[tile] for tile in board], 0
    for cell in range(len(homes)):
        while (target := homes[cell]) != cell:
            homes[cell], homes[target] = homes[target], target
            swaps += 1
    blank_steps = sum(divmod(board.index(BLANK), width)) + sum(divmod(home[BLANK], width))
    return swaps % 2 == blank_steps % 2
