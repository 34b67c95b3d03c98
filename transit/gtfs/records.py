"""Splits a file into columns of text, a block at a time, and knows the line on which each row starts."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple, TextIO

import charset_normalizer
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from transit.gtfs import limits
from transit.gtfs.files import FeedFile
from transit.models.errors import FeedError

SURPLUS = ""  # the name of a column that holds what a row has beyond the header
_BLOCK_CHARACTERS = 2**23
_SAMPLE_BYTES = 2**22
_TITLE_LINES = 50


class Column(NamedTuple):
    """Each distinct text once, so that it is parsed once."""

    texts: NDArray[np.object_]
    codes: NDArray[np.signedinteger]  # row -> its text


class Records(NamedTuple):
    encoding: str
    lines: NDArray[np.int32]
    columns: dict[str, Column]


class _Header(NamedTuple):
    line: int
    separator: str
    width: int
    positions: dict[str, int]


_Block = tuple[NDArray[np.int32], list[Column]]


def read_records(file: FeedFile, wanted: Collection[str], encoding: str | None) -> Records:
    """The `wanted` columns that the file has, without padding or empty rows."""
    _check_row_count(file)
    encoding = encoding or _detect_encoding(file)
    with file.open() as binary:
        stream = io.TextIOWrapper(binary, encoding)
        try:
            header = _find_header(file.name, stream, wanted)
            blocks = list(_blocks(file.name, stream, header)) if header else []
        except UnicodeError:
            raise FeedError(
                f"{file.name} is not {encoding} text: name its encoding with --encoding."
            ) from None
    lines = np.concatenate([np.empty(0, np.int32), *(lines for lines, _ in blocks)])
    names = [*(header.positions if header else wanted), SURPLUS]
    columns = {name: _joined([columns[at] for _, columns in blocks]) for at, name in enumerate(names)}
    return Records(encoding, lines, columns)


def _check_row_count(file: FeedFile) -> None:
    """Counts ahead of reading, so that a refusal takes no memory."""
    limit = limits.ROWS[file.name]
    if file.size <= limit:
        return
    lines = 0
    for piece in file.pieces():
        lines += piece.count(b"\n") or piece.count(b"\r")
        if lines > limit + 1:
            raise FeedError(f"{file.name} has more rows than the limit of {limit:,}.")


def _detect_encoding(file: FeedFile) -> str:
    with file.open() as binary:
        sample = binary.read(_SAMPLE_BYTES)
    if file.size > len(sample):  # end between characters: on a digit or punctuation, at a whole UTF-32 unit
        sample = sample[: next((end for end in range(len(sample), 0, -4) if sample[end - 1] < 0x30), None)]
    match = charset_normalizer.from_bytes(sample, preemptive_behaviour=False).best()
    if match is None:
        raise FeedError(f"{file.name} is not text in a known encoding: name one with --encoding.")
    return "utf_8" if match.encoding == "ascii" else match.encoding


def _read_line(name: str, stream: TextIO, number: int) -> str:
    line = stream.readline(limits.LINE_CHARACTERS + 1)
    if len(line) > limits.LINE_CHARACTERS:
        raise _too_long(name, number)
    return line


def _too_long(name: str, line: int) -> FeedError:
    return FeedError(
        f"{name} line {line} is past the limit of {limits.FIELD_CHARACTERS:,} characters in a field or "
        f"{limits.LINE_CHARACTERS:,} in a line, or opens a quote that is never closed."
    )


def _find_header(name: str, stream: TextIO, wanted: Collection[str]) -> _Header | None:
    """The first line that names two known columns; None for an empty file."""
    first_text = ""
    for number in range(1, _TITLE_LINES + 1):
        line = _read_line(name, stream, number).lstrip("\ufeff")
        first_text = first_text or line.strip(" ,;\t\n\x1a")
        for separator in ",;\t|":
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", field.strip().lower()) for field in fields]
            known = [field for field in names if field in wanted]
            if len(known) < 2:
                continue
            positions = {field: names.index(field) for field in known}
            if len(positions) < len(known):
                twice = max(positions, key=known.count)
                raise FeedError(f"{name} line {number} names the column {twice} twice: remove one.")
            return _Header(number, separator, len(names), positions)
    if first_text or stream.read(1):
        raise FeedError(
            f"{name} has no header with its columns ({', '.join(list(wanted)[:4])}…): "
            f"it starts with {first_text[:60]!r}."
        )
    return None


def _blocks(name: str, stream: TextIO, header: _Header) -> Iterator[_Block]:
    line = header.line + 1
    while text := stream.read(_BLOCK_CHARACTERS):
        count = text.count("\n")
        text += _read_line(name, stream, line + count).removesuffix("\n") + "\n"
        if (binary := text.find("\0")) >= 0:
            line += text.count("\n", 0, binary)
            raise FeedError(f"{name} line {line} holds a zero byte, so it is damaged or not text.")
        count += 1
        if columns := _split_regular(text, count, header):
            yield _without_empty_rows(np.arange(line, line + count, dtype=np.int32), columns)
        else:
            lines, columns, count = _split_irregular(name, text, stream, line, header)
            yield _without_empty_rows(lines, columns)
        line += count


def _split_regular(text: str, count: int, header: _Header) -> list[Column] | None:
    """The quick way, for a block with one row to a line, none wider than the header or past a limit."""
    if count * header.width > 2 * len(text):  # mostly empty lines, which pandas would fill with fields
        return None
    with suppress(pd.errors.ParserError):
        # With a first row as wide as the header, pandas fills narrower rows and refuses wider ones.
        ruler = header.separator.join("x" * header.width)
        frame = pd.read_csv(
            io.BytesIO(f"{ruler}\n{text}".encode()),
            sep=header.separator,
            header=None,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
        columns = [
            Column(column.cat.categories.to_numpy(object), column.cat.codes.to_numpy()[1:])
            for _, column in frame.items()
        ]
        longest = max(max(map(len, column.texts)) for column in columns)
        if len(frame) == count + 1 and longest <= limits.FIELD_CHARACTERS:
            no_surplus = Column(np.array([""], object), np.zeros(count, np.int8))
            return [*(columns[at] for at in header.positions.values()), no_surplus]
    return None


def _split_irregular(
    name: str, text: str, stream: TextIO, first_line: int, header: _Header
) -> tuple[NDArray[np.int32], list[Column], int]:
    """Row by row, reading on past the block if it ends inside quotes. Also says how many lines it took."""
    block = [f"{line}\n" for line in text.split("\n")[:-1]]
    line = first_line
    taken: list[str] = []

    def source() -> Iterator[str]:
        for text in chain(block, iter(lambda: _read_line(name, stream, line), ""), ["\n"]):
            taken.append(text)
            if len(taken) > limits.FIELD_CHARACTERS:
                raise _too_long(name, line)
            yield text

    reader = csv.reader(source(), delimiter=header.separator, skipinitialspace=True)
    lines, rows = [], []
    while reader.line_num < len(block):
        line = first_line + reader.line_num
        taken.clear()
        try:
            row = next(reader)
            if len(taken) > 1:  # a line break in quotes, unless a stray quote has swallowed other rows
                next(csv.reader(taken, reader.dialect, strict=True))
        except csv.Error:
            if len(taken) == 1:
                raise _too_long(name, line) from None
            raise FeedError(f"{name} line {line} opens a quote that is never closed.") from None
        if not row:
            continue
        if max(map(len, row)) > limits.FIELD_CHARACTERS:
            raise _too_long(name, line)
        lines.append(line)
        fields = [row[at] if at < len(row) else "" for at in header.positions.values()]
        rows.append((*fields, "".join(row[header.width :])))
    cells = np.array(rows, object).reshape(len(rows), len(header.positions) + 1)
    return np.array(lines, np.int32), [_column(column) for column in cells.T], reader.line_num


def _column(cells: NDArray[np.object_]) -> Column:
    codes, texts = pd.factorize(cells)
    return Column(texts, codes.astype(np.min_scalar_type(-len(texts) - 1)))


def _without_empty_rows(lines: NDArray[np.int32], columns: list[Column]) -> _Block:
    columns = [Column(np.array([text.strip() for text in texts], object), codes) for texts, codes in columns]
    filled = np.logical_or.reduce([(texts != "")[codes] for texts, codes in columns])
    return lines[filled], [Column(texts, codes[filled]) for texts, codes in columns]


def _joined(parts: list[Column]) -> Column:
    """One column from its blocks, with only the texts that some row has."""
    texts, renumbered = [np.empty(0, object)], []
    for part in parts:
        used = np.bincount(part.codes, minlength=len(part.texts)) > 0
        renumbered.append(sum(map(len, texts)) + np.cumsum(used) - 1)
        texts.append(part.texts[used])
    distinct, merged = _column(np.concatenate(texts))
    codes = [
        merged[numbers][part.codes]
        for numbers, part in zip(renumbered, parts, strict=True)
        if len(part.codes)
    ]
    return Column(distinct, np.concatenate([merged[:0], *codes]))
