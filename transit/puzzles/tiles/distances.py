"""The estimates and features that can be read off a board."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import getitem, ne

from transit.puzzles.tiles.boards import BLANK, Board, cells_of, neighbours


def must_step_aside(homes: Sequence[int]) -> int:
    """How many tiles must leave a line so that the rest, bound for `homes` in it, need not pass."""
    rising: list[int] = []  # the least end of a rising subsequence of each length
    for home in homes:
        length = bisect_left(rising, home)
        rising[length : length + 1] = [home]
    return len(homes) - len(rising)


class Distances:
    def __init__(self, goal: Board, width: int) -> None:
        self._goal, self._width = goal, width
        self._home = cells_of(goal)
        self._row = [cell // width for cell in self._home]
        self._column = [cell % width for cell in self._home]
        self._row[BLANK] = self._column[BLANK] = -1  # it is at home in no line
        self._neighbours = neighbours(width, len(goal) // width)
        self._steps = [
            [self._steps_home(tile, cell) for tile in range(len(goal))] for cell in range(len(goal))
        ]

    def _steps_home(self, tile: int, cell: int) -> int:
        row, column = divmod(cell, self._width)
        return 0 if tile == BLANK else abs(row - self._row[tile]) + abs(column - self._column[tile])

    def misplaced(self, board: Board) -> int:
        """Exact if a tile could jump straight to its cell."""
        return int(sum(map(ne, board, self._goal)) - (board[self._home[BLANK]] != BLANK))

    def manhattan(self, board: Board) -> int:
        """Exact if tiles could slide through each other."""
        return int(sum(map(getitem, self._steps, board)))

    def linear_conflict(self, board: Board) -> int:
        """Manhattan distance, and two more moves for each tile that must step out of its line and back."""
        width, rows, columns, aside = self._width, self._row, self._column, 0
        for row in range(len(board) // width):
            line = board[row * width : (row + 1) * width]
            aside += must_step_aside([columns[tile] for tile in line if rows[tile] == row])
        for column in range(width):
            aside += must_step_aside([rows[tile] for tile in board[column::width] if columns[tile] == column])
        return self.manhattan(board) + 2 * aside

    def adjacent_pairs(self, board: Board) -> int:
        """Pairs of tiles that lie side by side, and do so in the goal as well."""
        return sum(
            self._home[board[other]] in self._neighbours[self._home[tile]]
            for cell, tile in enumerate(board)
            for other in self._neighbours[cell]
            if other > cell and BLANK not in (tile, board[other])
        )
