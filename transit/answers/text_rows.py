"""Several texts in one, each ended by a zero byte, so that a single `decode` and `split` makes them all."""

from typing import NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bytes, Longs, Texts
from transit.compiled.decorators import inline, kernel, settled

END_OF_TEXT = "\0"  # No feed with this character is imported.
END_BYTE = ord(END_OF_TEXT)


class TextColumn(NamedTuple):
    """`Texts` as compiled code takes them."""

    utf8: Bytes
    first: Longs

    @classmethod
    def of(cls, texts: Texts) -> "TextColumn":
        return cls(texts.utf8, texts.first)


def side_by_side(*columns: Texts) -> Texts:
    """Each row has that row of all `columns`, parted by END_OF_TEXT, so they come from memory together."""
    first = np.arange(len(columns[0]) + 1, dtype=np.int64) * (len(columns) - 1)
    for column in columns:
        first += column.first - column.first[0]
    utf8, starts = np.full(first[-1], END_BYTE, np.uint8), first[:-1].copy()
    for column in columns:
        _copy_rows(TextColumn.of(column), utf8, starts)
    return Texts(utf8, first)


@inline
def write_text(column: TextColumn, row: int, text: Bytes, length: int) -> int:
    """Add a row and its end to the `length` bytes of `text` if they fit, and return the new length.

    The row NONE is empty.
    """
    size = 0 if row == NONE else column.first[row + 1] - column.first[row]
    if length + size < len(text):
        if size:
            _copy_row(column, row, text, length)
        text[length + size] = END_BYTE
    return int(length + size + 1)


@settled
@kernel
def _copy_rows(column: TextColumn, text: Bytes, starts: Longs) -> None:
    """Copy each row to its start in `text`, and move that start past the row and its end."""
    for row in range(len(starts)):
        starts[row] = _copy_row(column, row, text, starts[row]) + 1


@inline
def _copy_row(column: TextColumn, row: int, text: Bytes, start: int) -> int:
    first, end = column.first[row], column.first[row + 1]
    for at in range(end - first):
        text[start + at] = column.utf8[first + at]
    return int(start + end - first)
