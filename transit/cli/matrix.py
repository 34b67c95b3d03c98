"""`transit matrix`: travel times from one file of places to another."""

import inspect
import warnings
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperCommand

from transit.cli.opening import open_planner
from transit.cli.options import Database, note, say
from transit.cli.query_flags import flags_for, spell_out
from transit.models.defaults import DEFAULT_DATABASE
from transit.models.queries import read_query
from transit.models.travel_times import MatrixQuery

_PLACES = "A CSV, GeoJSON or Parquet file, with id, and lat and lon or a geometry."


class MatrixCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, spell_out(args, MatrixQuery))


def matrix(
    origins: Annotated[Path, typer.Argument(metavar="ORIGINS", help=_PLACES)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .csv, .geojson or .parquet file to write.")],
    destinations: Annotated[
        Path | None, typer.Argument(metavar="[DESTINATIONS]", help="Another such file. Default: the origins.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The CSV files' encoding, such as cp1252.", show_default="detected")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Threads.", show_default="one for each core")
    ] = None,
    db: Database = DEFAULT_DATABASE,
    **flags: str | list[str] | None,
) -> None:
    """Write the travel time from each origin to each destination."""
    from transit.travel_times.analyses import check_output
    from transit.travel_times.places import read_places

    parameters: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    read_query(MatrixQuery, parameters)  # Fail before the slow part.
    check_output(out, origins, destinations)
    starts = read_places(origins, "origins", encoding)
    ends = read_places(destinations or starts, "destinations", encoding)
    with open_planner(db) as planner, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        planner.matrix(starts, ends, out=out, workers=workers, **parameters)
    for warning in caught:
        note(f"warning: {warning.message}")
    say(f"Wrote {len(starts.texts):,} × {len(ends.texts):,} travel times to {out}.")


# typer reads a command's options from its signature, so `**flags` is replaced there by the query's fields.
*_own, _ = inspect.signature(matrix).parameters.values()
cast(Any, matrix).__signature__ = inspect.Signature([*_own, *flags_for(MatrixQuery)])
