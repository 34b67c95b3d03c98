"""Finds a feed's ids by their bytes, so that a large feed needs no dictionary of them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from transit.graph.arrays import NONE, Bytes, Ints, Longs, Texts
from transit.search.compiled import inline, kernel


class SortedIds(NamedTuple):
    utf8: Bytes
    starts: Longs  # past the `feed:` that messages do not have
    ends: Longs
    rows: Ints


def sorted_ids(ids: Texts, by_id: Ints, feed: str) -> SortedIds:
    """The ids of one feed, given all rows in order of their ids."""
    first, end = (bisect_left(by_id, feed + mark, key=ids.__getitem__) for mark in ":;")
    rows = by_id[first:end].copy()
    return SortedIds(ids.utf8, ids.first[rows] + len(f"{feed}:".encode()), ids.first[rows + 1], rows)


def find_all(ids: SortedIds, wanted: Sequence[str]) -> list[int]:
    """The row of each id, or NONE."""
    rows = np.empty(len(wanted), np.int32)
    _find_all(ids, *end_to_end([each.encode() for each in wanted]), rows)
    found: list[int] = rows.tolist()
    return found


def end_to_end(pieces: Sequence[bytes]) -> tuple[Bytes, Longs]:
    """All the bytes, and where each piece starts; one more entry closes the last."""
    return np.frombuffer(b"".join(pieces), np.uint8), np.cumsum([0, *map(len, pieces)], dtype=np.int64)


@kernel
def _find_all(ids: SortedIds, content: Bytes, first: Longs, rows: Ints) -> None:
    for number in range(len(rows)):
        rows[number] = find(ids, content, first[number], first[number + 1])


@inline
def find(ids: SortedIds, content: Bytes, start: int, end: int) -> int:
    """The row whose id is `content[start:end]`, or NONE."""
    low, high = 0, len(ids.rows)
    while low < high:
        middle = (low + high) // 2
        order = _compare(ids.utf8, ids.starts[middle], ids.ends[middle], content, start, end)
        if order == 0:
            return int(ids.rows[middle])
        if order < 0:
            low = middle + 1
        else:
            high = middle
    return NONE


@inline
def _compare(left: Bytes, at: int, end: int, right: Bytes, right_at: int, right_end: int) -> int:
    for step in range(min(end - at, right_end - right_at)):
        if left[at + step] != right[right_at + step]:
            return -1 if left[at + step] < right[right_at + step] else 1
    return (end - at) - (right_end - right_at)
