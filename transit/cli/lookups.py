"""The commands that ask one question of the planner: boards, lines, live data and saved journeys."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, cast

import typer
from typer.core import TyperCommand

from transit.cli import listings
from transit.cli.opening import open_planner
from transit.cli.options import AsJson, Database, note, print_json, progress_bar
from transit.cli.query_flags import flags_for, spell_out
from transit.models import lookup_queries
from transit.models.defaults import DEFAULT_DATABASE
from transit.models.places import PlacesQuery
from transit.models.queries import Query, read_query
from transit.models.saved_journeys import JourneyQuery

_Live = Annotated[
    list[str] | None,
    typer.Option("--live", metavar="FEED=URL_OR_FILE", help="GTFS-Realtime to read first. Repeatable."),
]
_FOR_MAPS = ("format", "shapes")  # parameters that mean nothing in a terminal


class _Lookup(NamedTuple):
    name: str  # of the command, and of the planner's method
    summary: str
    query: type[Query]
    show: Callable[[Any], None]
    argument: str | None = None  # the parameter that is given without a flag
    uses_live: bool = True


_LOOKUPS = (
    _Lookup("journey", "Refresh a saved journey.", JourneyQuery, listings.show_saved_journey, "id"),
    _Lookup(
        "departures", "Show a stop's board.", lookup_queries.DeparturesQuery, listings.show_board, "stop"
    ),
    _Lookup("places", "Find stops, addresses and landmarks.", PlacesQuery, listings.show_places, "q", False),
    _Lookup("routes", "List or find lines.", lookup_queries.RoutesQuery, listings.show_routes, "q", False),
    _Lookup(
        "timetable",
        "Show a line's timetable for one day.",
        lookup_queries.TimetableQuery,
        listings.show_timetable,
        "route",
        False,
    ),
    _Lookup("alerts", "List the alerts of live data.", lookup_queries.AlertsQuery, listings.show_alerts),
    _Lookup("vehicles", "List the vehicles of live data.", lookup_queries.LiveQuery, listings.show_vehicles),
)


def add_lookups(app: typer.Typer) -> None:
    for lookup in _LOOKUPS:
        _add(app, lookup)


def _add(app: typer.Typer, lookup: _Lookup) -> None:
    class Command(TyperCommand):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            return super().parse_args(ctx, spell_out(args, lookup.query))

    def run(
        *, live: _Live = None, db: Database = DEFAULT_DATABASE, as_json: AsJson = False, **flags: Any
    ) -> None:
        given = {name: value.strip() if isinstance(value, str) else value for name, value in flags.items()}
        read_query(lookup.query, given)  # Fail before the slow part.
        (print_json if as_json else lookup.show)(_ask(lookup.name, given, db, live or []))

    live, *common, _ = inspect.signature(run).parameters.values()
    flags = [flag for flag in flags_for(lookup.query) if flag.name not in (lookup.argument, *_FOR_MAPS)]
    # typer reads a command's options from its signature.
    cast(Any, run).__signature__ = inspect.Signature(
        [*_argument(lookup), *flags, *([live] if lookup.uses_live else []), *common]
    )
    app.command(lookup.name, cls=Command, help=lookup.summary)(run)


def _argument(lookup: _Lookup) -> list[inspect.Parameter]:
    if lookup.argument is None:
        return []
    field = lookup.query.model_fields[lookup.argument]
    argument = typer.Argument(
        metavar=lookup.argument.upper(), help=(field.description or "").replace("`", "")
    )
    default = inspect.Parameter.empty if field.is_required() else None
    kind = inspect.Parameter.KEYWORD_ONLY
    return [
        inspect.Parameter(lookup.argument, kind, default=default, annotation=Annotated[str | None, argument])
    ]


def _ask(method: str, parameters: dict[str, Any], db: str, live: list[str]) -> Any:
    with progress_bar() as progress:
        progress("Loading the network")
        with open_planner(db) as planner:
            if live:
                from transit.settings import read_settings

                settings = read_settings(realtime="\n".join(live))
                planner.listen(settings.live_sources(), max_age=settings.realtime_max_age).poll()
            for source in planner.realtime().sources:
                if source.state != "live":
                    cause = source.error or "it is too old"
                    note(f"warning: the live data of {source.feed} is not used: {cause}")
            return getattr(planner, method)(**parameters)
