"""What the commands share: options, and printing that keeps a feed's or a user's text as text."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pydantic import BaseModel

# Used as `db: Database = DEFAULT_DATABASE, as_json: AsJson = False`.
Database = Annotated[
    str, typer.Option("--db", envvar="TRANSIT_DB", metavar="URL", help="A SQLite or PostgreSQL URL.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# Control characters but the line feed, and those that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def use_portable_output() -> None:
    """Files and pipes get UTF-8 on every machine. A terminal gets escapes for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    """`text` with whatever would steer a terminal spelt out as an escape."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str = "") -> None:
    """Print a result."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """Print what is no part of the result, to standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def print_json(result: "BaseModel") -> None:
    say(result.model_dump_json(indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # rich is loaded only where it is used: most commands, and a server, print no table.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(Text(header), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    # In a pipe there is no edge to wrap at, and a row stays on one line for grep.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


@contextmanager
def progress_bar() -> Iterator[Callable[[str], None]]:
    """Gives a function that names the step under way. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda step: bar.update(task, description=printable(step))
