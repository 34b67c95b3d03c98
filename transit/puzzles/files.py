"""Reading users' puzzle files, as editors and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from unicodedata import normalize

from transit.puzzles.puzzle import PuzzleError

MAX_BYTES = 32 * 2**20
MAX_NUMBER = 1e15  # so that no sum overflows
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_TITLE_ROWS = 20  # that may stand above a header
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# Thousands beyond doubt: set off by spaces, or followed by the other mark.
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:( )\d{3}(?: \d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)")


def example(name: str) -> Path:
    return Path(str(files("transit_data") / "puzzles" / name))


def read_text(path: Path) -> str:
    import chardet  # here, because every command loads this module, and a server would keep it

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PuzzleError(f"Cannot read {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise PuzzleError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    guess = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    text = content.decode(guess["encoding"] or "utf-8", "replace")
    if "\0" in text or "\ufffd" in text:
        raise PuzzleError(f"{path} is not plain text. Save it as UTF-8 text, or as CSV from a spreadsheet")
    return normalize("NFC", text.removeprefix("\ufeff"))


@dataclass(frozen=True)
class Row:
    place: str  # the file and line, for messages
    cells: dict[str, str]
    decimal_marks: frozenset[str]  # those that the file shows beyond doubt

    def text(self, column: str) -> str:
        if not self.cells.get(column):
            raise PuzzleError(f"{self.place}: {column} is empty")
        return self.cells[column]

    def number(self, column: str, *, is_small: bool = False) -> float:
        """`is_small` says that the column's values never run to thousands."""
        text = normalize("NFKC", self.text(column)).replace("−", "-")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1] or grouped[2], "")
        elif _THOUSANDS.fullmatch(text) and not is_small and self.decimal_marks != {text[-4]}:
            raise PuzzleError(
                f"{self.place}: {column} {text!r} could be thousands or a decimal. "
                f"Write {text[:-4]}{text[-3:]} or {text[:-4]}.{text[-3:]}0"
            )
        try:
            if abs(number := float(text.replace(",", "."))) <= MAX_NUMBER:
                return number
        except ValueError:
            pass
        raise PuzzleError(
            f"{self.place}: {column} must be a plain number such as 1234.5, "
            f"up to {MAX_NUMBER:g}, not {text!r}"
        )


def read_table(path: Path, required: Sequence[str], synonyms: Mapping[str, str]) -> list[Row]:
    """The rows below the header that has the `required` columns. `synonyms` maps other names to ours."""
    text = read_text(path)
    for separator in ",;\t|":
        records = _records(path, text, separator)
        for _, (_, cells) in zip(range(_TITLE_ROWS), records, strict=False):
            header = [synonyms.get(name, name) for name in map(str.casefold, cells)]
            if set(required) <= set(header):
                return _rows(path, header, list(records), separator)
    raise PuzzleError(f"{path} needs a header row with the columns {', '.join(required)}")


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for record in reader:
            cells = [" ".join(cell.split()) for cell in record]
            if any(cells) and not cells[0].startswith("#"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise PuzzleError(f"{path}, line {reader.line_num}: {error}") from error


def _rows(path: Path, header: list[str], records: list[tuple[int, list[str]]], separator: str) -> list[Row]:
    for name, count in Counter(header).items():
        if name and count > 1:
            raise PuzzleError(f"{path} has more than one column for {name}")
    if records and records[-1][1][0].casefold().rstrip(":") in ("total", "totals", "grand total"):
        records = records[:-1]
    if not records:
        raise PuzzleError(f"{path} has no rows below its header")
    marks = frozenset(
        decimal[1]
        for _, cells in records
        for cell in cells
        if (decimal := re.fullmatch(r"[-+]?\d+([.,])\d+", cell)) and not _THOUSANDS.fullmatch(cell)
    )
    if not marks and separator != ";":  # semicolons are saved where a point may mark thousands
        marks = frozenset(".")
    rows = []
    for line, cells in records:
        if any(cells[len(header) :]):
            raise PuzzleError(f"{path}, line {line}: more values than the header has columns")
        rows.append(Row(f"{path}, line {line}", dict(zip(header, cells, strict=False)), marks))
    return rows
