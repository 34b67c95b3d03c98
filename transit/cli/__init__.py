"""The `transit` command. Exit status: 0 done, 1 bad input or failure, 2 wrong usage."""

import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from itertools import pairwise
from typing import Annotated

import typer

from transit.cli import feeds, puzzle
from transit.cli.compiling import compile_kernels
from transit.cli.fares import list_fares
from transit.cli.importing import import_feeds
from transit.cli.lookups import add_lookups
from transit.cli.matrix import MatrixCommand, matrix
from transit.cli.options import note, say, use_portable_output
from transit.cli.plan import PlanCommand, plan
from transit.cli.serve import serve
from transit.models.errors import TransitError

_DATABASE_URL = re.compile(r"(postgres|sqlite)[\w+]*://")

app = typer.Typer(
    help="Plan public-transport journeys from GTFS feeds.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("import")(import_feeds)
app.command()(serve)
app.command(cls=PlanCommand)(plan)
app.command("fares")(list_fares)
add_lookups(app)
app.command(cls=MatrixCommand)(matrix)
app.command("compile")(compile_kernels)
app.add_typer(feeds.app, name="feeds")
app.add_typer(puzzle.app, name="puzzle")


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"transit {version('transit-planner')}")
        raise typer.Exit


@app.callback()
def _common(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and end in `SystemExit` with its status."""
    use_portable_output()
    # numpy would start a thread for every core, for algebra that no command does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:] if arguments is None else arguments
    # Any other refusal of a stray word would repeat it, password and all.
    if any(_DATABASE_URL.match(word) and before != "--db" for before, word in pairwise(["", *words])):
        note("error: a database URL goes after --db")
        sys.exit(2)
    try:
        app(arguments, prog_name="transit")
    except TransitError as error:
        note(f"error: {error}")
        sys.exit(1)
