"""The array types that the graph is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Shorts: TypeAlias = NDArray[np.uint16]
Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
# Listed by hand, because the insides of `NDArray` differ between releases of NumPy.
ITEM_TYPES: dict[Any, type] = {
    Bools: np.bool_,
    Bytes: np.uint8,
    Ints: np.int32,
    Longs: np.int64,
    Floats: np.float64,
}

NONE = -1  # in a column of row numbers: no row


@dataclass(frozen=True)
class Texts:
    """A column of strings in two arrays, which processes can share where they could not share `str`s."""

    utf8: Bytes
    first: Longs  # By row, where its bytes start. One more entry closes the last row.

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Texts":
        encoded = [string.encode() for string in strings]
        first = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), first)

    def tolist(self) -> list[str]:
        utf8 = self.utf8.tobytes()
        return [utf8[start:end].decode() for start, end in pairwise(self.first.tolist())]

    def __len__(self) -> int:
        return len(self.first) - 1

    def __getitem__(self, row: int) -> str:
        utf8, first = self._views
        return str(utf8[first[row] : first[row + 1]], "utf-8")

    def __reduce__(self) -> tuple[Any, ...]:
        return Texts, (self.utf8, self.first)  # The views cannot be pickled.

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        return self.utf8.data, self.first.data


def pair_keys(major: NDArray[Any], minor: NDArray[Any]) -> Longs:
    """One number for each pair, which sorts as the pairs do."""
    keys: Longs = (major.astype(np.int64) << 32) + minor
    return keys


def first_rows(owners: NDArray[Any], owner_count: int) -> Ints:
    """For rows sorted by their `owners`, where each owner's rows start, and at last where they all end."""
    first = np.zeros(owner_count + 1, np.int32)
    np.cumsum(np.bincount(owners, minlength=owner_count), out=first[1:])
    return first


def spread(starts: NDArray[Any], counts: NDArray[Any]) -> tuple[Ints, Ints]:
    """All numbers of the ranges given by `starts` and `counts`, and for each the range it is from."""
    source = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    shift = (starts - (np.cumsum(counts) - counts)).astype(np.int32)
    return np.arange(len(source), dtype=np.int32) + shift.repeat(counts), source
