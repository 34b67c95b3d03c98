"""Splits a file into columns of text, a block at a time, and knows the line on which each row starts."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple, TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from transit.gtfs import limits
from transit.gtfs.columns import Cells, Column, ColumnBuilder
from transit.gtfs.files import FeedFile
from transit.models.errors import FeedError

_BLOCK_CHARACTERS = 2**23
_TITLE_LINES = 50
_BYTE_ORDER_MARKS = "\ufeffï»¿"  # the last three are UTF-8's, once a program has taken it for Windows text
_SPLIT_POSITION = re.compile(r"-?\d{1,3},\d+,-?\d{1,3},\d+")
_WIDEST_REGULAR = 100  # pandas is slow with thousands of columns
_LEAST_ROOM = 16
_MOST_ROOM = 16  # times the size of the block; more means empty lines, or a few very long cells


class _Header(NamedTuple):
    line: int
    separator: str
    width: int
    positions: dict[str, int]


class _Block(NamedTuple):
    lines: NDArray[np.int32]
    columns: list[Cells]
    line_count: int


def read_records(
    file: FeedFile, wanted: Collection[str], encoding: str
) -> tuple[NDArray[np.int32], dict[str, Column]]:
    """Each row's line, and the `wanted` columns that the file has, without padding or empty rows."""
    with file.open() as binary:
        stream = io.TextIOWrapper(binary, encoding)
        try:
            header = _find_header(file.name, stream, wanted)
            return _read_rows(file.name, stream, header) if header else (np.empty(0, np.int32), {})
        except UnicodeError:
            raise FeedError(
                f"{file.name} is not {encoding} text: name its encoding with --encoding."
            ) from None


def _read_line(name: str, stream: TextIO, number: int) -> str:
    line = stream.readline(limits.LINE_CHARACTERS + 1)
    if len(line) > limits.LINE_CHARACTERS:
        raise _too_long(name, number)
    return line


def _too_long(name: str, line: int) -> FeedError:
    return FeedError(
        f"{name} line {line} is past the limit of {limits.FIELD_CHARACTERS:,} characters in a field or "
        f"{limits.LINE_CHARACTERS:,} in a line."
    )


def _find_header(name: str, stream: TextIO, wanted: Collection[str]) -> _Header | None:
    """The first line that names two known columns; None for an empty file."""
    first_text = ""
    for number in range(1, _TITLE_LINES + 1):
        line = _read_line(name, stream, number).lstrip(_BYTE_ORDER_MARKS)
        first_text = first_text or line.strip(" ,;\t\n\x1a")
        for separator in ",;\t|":
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", field.strip().lower()) for field in fields]
            known = [field for field in names if field in wanted]
            positions = {field: names.index(field) for field in set(known)}
            if len(positions) < 2:
                continue
            if len(positions) < len(known):
                twice = max(sorted(positions), key=known.count)
                raise FeedError(f"{name} line {number} names the column {twice} twice: remove one.")
            return _Header(number, separator, len(names), positions)
    if first_text or stream.read(1):
        raise FeedError(
            f"{name} has no header with its columns ({', '.join(list(wanted)[:4])}…): "
            f"it starts with {first_text[:60]!r}."
        )
    return None


def _read_rows(name: str, stream: TextIO, header: _Header) -> tuple[NDArray[np.int32], dict[str, Column]]:
    builders = {field: ColumnBuilder() for field in header.positions}
    lines = [np.empty(0, np.int32)]
    for block in _blocks(name, stream, header):
        lines.append(block.lines)
        for builder, cells in zip(builders.values(), block.columns, strict=True):
            builder.add(cells)
    columns = {
        field: builders.pop(field).build(prose=field.endswith(("_name", "_headsign")))
        for field in sorted(builders)
    }
    filled = np.logical_or.reduce([codes != 0 for _, codes in columns.values()])
    rows = slice(None) if filled.all() else filled
    return np.concatenate(lines)[rows], {
        field: Column(texts, codes[rows]) for field, (texts, codes) in columns.items()
    }


def _blocks(name: str, stream: TextIO, header: _Header) -> Iterator[_Block]:
    line, room = header.line + 1, [_LEAST_ROOM] * header.width
    while text := stream.read(_BLOCK_CHARACTERS):
        count = text.count("\n") + 1
        text += _read_line(name, stream, line + count - 1).removesuffix("\n") + "\n"
        _require_text(name, text, line)
        regular = header.width <= _WIDEST_REGULAR and _split_regular(text, line, count, header, room)
        block = regular or _split_irregular(name, text, stream, line, header)
        yield block
        line += block.line_count


def _require_text(name: str, text: str, first_line: int) -> None:
    if (at := text.find("\0")) >= 0:
        line = first_line + text.count("\n", 0, at)
        raise FeedError(f"{name} line {line} holds a zero byte, so it is damaged or not text.")


def _split_regular(text: str, first_line: int, count: int, header: _Header, room: list[int]) -> _Block | None:
    """The quick way, for a block with one row to a line and none wider than the header.

    `room` is the bytes set aside for a cell of each column. It grows until no cell fills it.
    """
    # With a first row as wide as the header, pandas fills narrower rows and refuses wider ones.
    data = f"{header.separator * (header.width - 1)}\n{text}".encode()
    while count * sum(room) <= _MOST_ROOM * len(data) and max(room) <= limits.FIELD_CHARACTERS:
        try:
            frame = pd.read_csv(
                io.BytesIO(data),
                sep=header.separator,
                header=None,
                dtype={at: f"S{size}" for at, size in enumerate(room)},
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError:
            break
        if len(frame) != count + 1:
            break
        columns = [np.asarray(frame[at].to_numpy()[1:], f"S{size}") for at, size in enumerate(room)]
        full = [at for at, size in enumerate(room) if columns[at].view(np.uint8)[size - 1 :: size].any()]
        if not full:
            lines = np.arange(first_line, first_line + count, dtype=np.int32)
            return _Block(lines, [columns[at] for at in header.positions.values()], count)
        for at in full:
            room[at] *= 2
    room[:] = [_LEAST_ROOM] * header.width
    return None


def _split_irregular(name: str, text: str, stream: TextIO, first_line: int, header: _Header) -> _Block:
    """Row by row, reading on past the block if it ends inside quotes."""
    count, line = text.count("\n"), first_line
    taken: list[str] = []  # the lines of the row being read

    def source() -> Iterator[str]:
        # The last, extra line makes a quote that is open at the end of the file span lines too.
        for text_line in chain(io.StringIO(text), iter(lambda: _read_line(name, stream, line), ""), ["\n"]):
            taken.append(text_line)
            if len(taken) > limits.FIELD_CHARACTERS:
                raise csv.Error
            yield text_line

    reader = csv.reader(source(), delimiter=header.separator, skipinitialspace=True)
    lines: list[int] = []
    cells: list[str] = []
    while reader.line_num < count:
        line = first_line + reader.line_num
        taken.clear()
        try:
            row = next(reader)
            if len(taken) > 1:  # a line break in quotes, unless a stray quote has swallowed other rows
                next(csv.reader(taken, reader.dialect, strict=True))
                _require_text(name, "".join(taken), line)
        except csv.Error:
            if len(taken) == 1:
                raise _too_long(name, line) from None
            raise FeedError(f"{name} line {line} opens a quote that is never closed.") from None
        if row:
            _check_row(name, line, row, header)
            lines.append(line)
            cells += [row[at] if at < len(row) else "" for at in header.positions.values()]
    columns = np.array(cells, object).reshape(len(lines), len(header.positions)).T
    return _Block(np.array(lines, np.int32), list(columns), reader.line_num)


def _check_row(name: str, line: int, row: list[str], header: _Header) -> None:
    if max(map(len, row)) > limits.FIELD_CHARACTERS:
        raise _too_long(name, line)
    if "".join(row[header.width :]).strip():
        raise FeedError(
            f"{name} line {line} has {len(row)} fields but the header has {header.width}, so it is ambiguous "
            f"which is which: put quotes around any value that holds {header.separator!r}."
        )
    # Blank last columns make the two extra fields of 47,37,8,54 look like trailing commas.
    if header.separator == "," and len(row) >= header.width + 2:
        coordinates = (at for field, at in header.positions.items() if field.endswith(("_lat", "_lon")))
        position = ",".join(row[min(coordinates, default=len(row)) :][:4])
        if _SPLIT_POSITION.fullmatch(position):
            raise FeedError(
                f"{name} line {line}: {position!r} is ambiguous, as commas also separate the fields: "
                "write decimal points, or put quotes around each number."
            )
