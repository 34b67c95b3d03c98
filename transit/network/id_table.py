"""A hash table of ids that compiled code can search, straight from the bytes of a live message.

It is written by hand because a `dict` cannot be read from compiled code, and reading live messages without
compiled code is many times slower (`python -m benchmarks.live_reading`).
"""

from typing import Any, NamedTuple

import numpy as np

from transit.base.arrays import NONE, Bytes, Ints, Longs, Texts
from transit.compiled.decorators import inline, kernel, settled

_FNV_PRIME = 0x100000001B3


class IdTable(NamedTuple):
    utf8: Bytes
    first: Longs
    slots: Ints  # rows, or NONE; a power of two of them, at most half in use


def id_table(ids: Texts) -> IdTable:
    table = IdTable(ids.utf8, ids.first, np.full(2 << len(ids).bit_length(), NONE, np.int32))
    _insert_all(*table)
    return table


@settled
@kernel
def find_bytes(table: IdTable, id_: Any) -> int:
    """The row of a whole id that is given as `bytes`, or NONE."""
    return find(table, table.utf8[:0], id_)


@inline
def find(table: IdTable, prefix: Bytes, rest: Bytes) -> int:
    """The row whose id is `prefix` followed by `rest`, or NONE."""
    return int(table.slots[_slot(table, prefix, rest)])


@kernel
def _insert_all(utf8: Bytes, first: Longs, slots: Ints) -> None:
    for row in range(len(first) - 1):
        slots[_slot(IdTable(utf8, first, slots), utf8[:0], utf8[first[row] : first[row + 1]])] = row


@inline
def _slot(table: IdTable, prefix: Bytes, rest: Bytes) -> int:
    """The slot that holds this id, or else the empty one where it belongs."""
    mixed, last = _hashed(_hashed(0, prefix), rest), len(table.slots) - 1
    slot = (mixed ^ mixed >> 32) & last
    while table.slots[slot] != NONE and not _is_id_of(table, table.slots[slot], prefix, rest):
        slot = (slot + 1) & last
    return slot


@inline
def _hashed(mixed: int, text: Bytes) -> int:
    for at in range(len(text)):
        mixed = (mixed ^ int(text[at])) * _FNV_PRIME & 0x7FFF_FFFF_FFFF_FFFF
    return mixed


@inline
def _is_id_of(table: IdTable, row: int, prefix: Bytes, rest: Bytes) -> bool:
    own = table.utf8[table.first[row] : table.first[row + 1]]
    return len(own) == len(prefix) + len(rest) and _starts(own, prefix) and _starts(own[len(prefix) :], rest)


@inline
def _starts(text: Bytes, start: Bytes) -> bool:
    at = 0
    while at < len(start) and text[at] == start[at]:
        at += 1
    return at == len(start)
