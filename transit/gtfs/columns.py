"""Columns of text that hold each distinct value once, so that it is decoded, checked and parsed once."""

import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells = NDArray[Any]  # UTF-8 of a width that eight divides, or str
_PLAIN_SPACES = str.maketrans("\t\n\u00a0\u202f", "    ")


class Column(NamedTuple):
    texts: NDArray[np.object_]  # the first is always ""
    codes: NDArray[np.signedinteger]  # row -> its text


class ColumnBuilder:
    """Gathers a column block by block. Padding makes no difference."""

    def __init__(self) -> None:
        self._blocks: list[tuple[Cells, NDArray[np.signedinteger]]] = []

    def add(self, cells: Cells) -> None:
        self._blocks.append(_distinct(cells))

    def build(self, *, prose: bool) -> Column:
        """Names are `prose`: they get plain spaces and composed accents. Ids must stay as they are."""
        numbers = {"": 0}
        parts: list[NDArray[np.signedinteger]] = [np.empty(0, np.int8)] * (len(self._blocks) + 1)
        # Blocks are merged by width, so that one long cell does not widen those of all the others.
        for width in dict.fromkeys(cells.dtype for cells, _ in self._blocks):
            alike = {at: block for at, block in enumerate(self._blocks) if block[0].dtype == width}
            merged, groups = _distinct(np.concatenate([cells for cells, _ in alike.values()]))
            found = [numbers.setdefault(text, len(numbers)) for text in _texts(merged, prose)]
            codes = _narrow(np.array(found), len(numbers))[groups]
            for at, (cells, rows) in alike.items():
                parts[at], codes = codes[rows], codes[len(cells) :]
        return Column(np.array(list(numbers), object), np.concatenate(parts))


def _texts(cells: Cells, prose: bool) -> Iterator[str]:
    texts = cells.tolist() if cells.dtype == object else map(bytes.decode, cells.tolist())
    if prose:
        texts = (unicodedata.normalize("NFC", text).translate(_PLAIN_SPACES) for text in texts)
    return (text.strip().strip("\x1a") for text in texts)  # old Windows programs end a file with Ctrl-Z


def _narrow(codes: NDArray[np.intp], count: int) -> NDArray[np.signedinteger]:
    return codes.astype(np.min_scalar_type(-count - 1))


def _distinct(cells: Cells) -> tuple[Cells, NDArray[np.signedinteger]]:
    """The distinct cells, and which of them each row has."""
    groups = _groups(cells) if cells.dtype == object else _groups_of_bytes(cells)
    a_row_of_each = np.empty(groups.max(initial=-1) + 1, np.intp)
    a_row_of_each[groups] = np.arange(len(groups))
    return cells[a_row_of_each], _narrow(groups, len(a_row_of_each))


def _groups(values: NDArray[Any]) -> NDArray[np.intp]:
    return pd.factorize(values, size_hint=256)[0]  # a hash table that starts small stays in the cache


def _groups_of_bytes(cells: Cells) -> NDArray[np.intp]:
    """Comparing eight bytes at a time spares making a Python string of each cell."""
    first, *others = cells.view(np.int64).reshape(len(cells), -1).T
    groups = _groups(first)
    for words in takewhile(np.any, others):
        groups = _groups(groups * len(cells) + _groups(words))
    return groups
