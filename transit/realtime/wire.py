"""Protocol buffers as bytes: stepping over fields, and checking a message without parsing it."""

from typing import NamedTuple

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from transit.base.arrays import NONE, Bytes, Ints, Longs
from transit.compiled.decorators import inline, kernel

# A field's tag is its number, shifted left by three bits, and one of these wire types.
VARINT, _FIXED_64, DELIMITED, _GROUP_START, _GROUP_END, _FIXED_32 = range(6)
_REPEATED_TEXT = "repeated text"
_LEAST_TAG, _TAG_LIMIT = 1 << 3, 1 << 32


class Schema(NamedTuple):
    """Which kind of part each field of each kind of part holds."""

    kinds: list[str]  # the names of the message types, the outermost first
    inner: Ints  # by kind and field number: a kind, or NONE


def schema_of(outermost: Descriptor) -> Schema:
    """Each of a list of texts counts as a part too, since it takes memory of its own.

    No type may hold itself, even through others.
    """
    types = [outermost]
    for each in types:
        inner = dict.fromkeys(field.message_type for field in each.fields)
        types += [found for found in inner if found is not None and found not in types]
    most_fields = max(field.number for each in types for field in each.fields)
    table = np.full((len(types) + 1, most_fields + 1), NONE, np.int32)
    for kind, each in enumerate(types):
        for field in each.fields:
            if field.message_type is not None:
                table[kind, field.number] = types.index(field.message_type)
            elif field.is_repeated and field.type == FieldDescriptor.TYPE_STRING:
                table[kind, field.number] = len(types)
    return Schema([*(each.name for each in types), _REPEATED_TEXT], table)


def count_parts(content: bytes, schema: Schema) -> dict[str, int] | None:
    """How many parts of each kind `content` has, or None if it is not well formed."""
    counts, kinds, ends = np.zeros((3, len(schema.kinds)), np.int64)
    is_well_formed = _count_parts(np.frombuffer(content, np.uint8), schema.inner, counts, kinds, ends)
    return dict(zip(schema.kinds, counts.tolist(), strict=True)) if is_well_formed else None


@kernel
def _count_parts(wire: Bytes, inner: Ints, counts: Longs, kinds: Longs, ends: Longs) -> bool:
    """`kinds` and `ends` are a stack of the parts around the one that is being read."""
    at, depth, kind, end = 0, 0, 0, len(wire)
    while at < len(wire):
        while at == end:
            depth -= 1
            kind, end = kinds[depth], ends[depth]
        tag, start, at = next_field(wire, at)
        if at > end:
            return False
        number = tag >> 3
        if tag & 7 == DELIMITED and number < inner.shape[1] and inner[kind, number] != NONE:
            part = inner[kind, number]
            counts[part] += 1
            if part != len(counts) - 1:  # The last kind is text, which has no fields.
                kinds[depth], ends[depth] = kind, end
                depth, kind, end, at = depth + 1, part, at, start
    return True


def find_parts(content: bytes, number: int, count: int) -> Longs:
    """Where each of the `count` outermost fields with this number starts and ends."""
    spans = np.empty((count, 2), np.int64)
    _find_parts(np.frombuffer(content, np.uint8), number << 3 | DELIMITED, spans)
    return spans


@kernel
def _find_parts(wire: Bytes, wanted: int, spans: Longs) -> None:
    at, found = 0, 0
    while found < len(spans) and at < len(wire):
        tag, start, at = next_field(wire, at)
        if tag == wanted:
            spans[found, 0], spans[found, 1] = start, at
            found += 1


@inline
def next_field(wire: Bytes, at: int) -> tuple[int, int, int]:
    """The field's tag, its integer value or else where its bytes start, and where it ends.

    A broken field ends beyond `wire`.
    """
    beyond, open_groups = len(wire) + 1, 0  # Groups are counted by the sum of their field numbers.
    while True:
        tag, at = _varint(wire, at)
        value, wire_type = 0, tag & 7
        if not _LEAST_TAG <= tag < _TAG_LIMIT:
            return tag, value, beyond
        if wire_type == DELIMITED:
            length, value = _varint(wire, at)
            at = value + length if 0 <= length <= len(wire) else beyond
        elif wire_type == VARINT:
            value, at = _varint(wire, at)
        elif wire_type in (_FIXED_64, _FIXED_32):
            at += 8 if wire_type == _FIXED_64 else 4
        elif wire_type == _GROUP_START:
            open_groups += tag >> 3
        elif wire_type == _GROUP_END and open_groups >= tag >> 3:
            open_groups -= tag >> 3
        else:
            return tag, value, beyond
        if open_groups == 0:
            return tag, value, at


@inline
def _varint(wire: Bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends. An unfinished one ends beyond `wire`."""
    value = np.int64(0)
    for shift in range(0, 64, 7):
        if at >= len(wire):
            break
        byte = np.int64(wire[np.uint64(at)])  # An unsigned index is not tested for counting from the end.
        value, at = value | (byte & 0x7F) << shift, at + 1
        if byte < 0x80:
            return int(value), at
    return 0, len(wire) + 1
