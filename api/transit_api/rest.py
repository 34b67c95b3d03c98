"""The `/v1` paths. Each one is the planner's method of the same name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel

from transit.base.languages import readable_part
from transit.models import lookup_queries, lookups, overview
from transit.models.fares import Fares
from transit.models.feeds import Feeds
from transit.models.journeys import Plan, Reach, Ways
from transit.models.live import Alerts, Realtime, Vehicles
from transit.models.places import Places, PlacesQuery
from transit.models.queries import BestQuery, PlanQuery, Query, ReachQuery, WaysQuery, WordedQuery
from transit.models.saved_journeys import JourneyQuery, SavedJourney
from transit.models.travel_times import Isochrones, IsochronesQuery
from transit.models.writing import as_json
from transit_api.answering import answer
from transit_api.parameters import Parameters
from transit_api.plain_routes import PlainRoute
from transit_api.refusals import documented

if TYPE_CHECKING:
    from transit.planner import Planner


class Endpoint(NamedTuple):
    name: str
    summary: str
    query: type[Query]
    result: type[BaseModel]
    example: Mapping[str, Any] = {}  # runs on the demo city
    positional: tuple[str, ...] = ()  # the parameters that the method takes first


_ENDS = ("from", "to")
_TRIP = {"from": "Harbour Gate", "to": "University"}
_SAVED = (  # the M1 from Harbour Gate to Central Station, at 08:00 on 2026-10-14
    "j1-Pbho3Vt7ImZyb20iOiJkZW1vOmhhcmJvdXItZ2F0ZSIsInRvIjoiZGVtbzpjZW50cmFsLXN0YXRpb24ifSxbWyJyIiwiZGVtb"
    "zpNMS1vdXQtMDgwMCIsMjA3NDAsMjg4MDAsImRlbW86aGFyYm91ci1nYXRlIiwwLCJkZW1vOmNlbnRyYWwtc3RhdGlvbiIsMywwXV1d"
)
ENDPOINTS = {
    "Journeys": [
        Endpoint("plan", "Every journey worth listing", PlanQuery, Plan, _TRIP, _ENDS),
        Endpoint("best", "The journey of least weighted cost", BestQuery, Plan, _TRIP, _ENDS),
        Endpoint("ways", "The distinct ways to make a trip", WaysQuery, Ways, _TRIP, _ENDS),
        Endpoint(
            "journey", "A saved journey as it stands now", JourneyQuery, SavedJourney, {"id": _SAVED}, ("id",)
        ),
        Endpoint(
            "reach", "The earliest arrival at each stop", ReachQuery, Reach, {"from": "University"}, ("from",)
        ),
        Endpoint("fares", "The rider categories and fare media", Query, Fares),
    ],
    "Travel times": [
        Endpoint(
            "isochrones",
            "The areas in reach, as GeoJSON",
            IsochronesQuery,
            Isochrones,
            {"from": "University"},
            ("from",),
        )
    ],
    "Stops and lines": [
        Endpoint(
            "places", "Stops, addresses, streets and landmarks", PlacesQuery, Places, {"q": "12 mill"}, ("q",)
        ),
        Endpoint(
            "stops",
            "Stops by name, distance or area",
            lookup_queries.StopsQuery,
            lookups.Stops,
            {"q": "harb"},
        ),
        Endpoint(
            "stop",
            "One stop",
            lookup_queries.StopQuery,
            lookups.Stop,
            {"id": "demo:central-station"},
            ("id",),
        ),
        Endpoint(
            "departures",
            "The board of one or more stops or stations",
            lookup_queries.DeparturesQuery,
            lookups.Departures,
            {"stop": ["demo:central-station"]},
        ),
        Endpoint("routes", "The lines", lookup_queries.RoutesQuery, lookups.Routes),
        Endpoint(
            "route",
            "One line, with its stops and shapes",
            lookup_queries.RouteQuery,
            lookups.RouteDetail,
            {"id": "demo:M1"},
            ("id",),
        ),
        Endpoint(
            "timetable",
            "A line's timetable for one day",
            lookup_queries.TimetableQuery,
            lookups.Timetable,
            {"route": "demo:F"},
            ("route",),
        ),
        Endpoint(
            "trip", "One run", lookup_queries.TripQuery, lookups.Trip, {"id": "demo:M1-out-0800"}, ("id",)
        ),
    ],
    "Live data": [
        Endpoint("alerts", "The alerts in force", lookup_queries.AlertsQuery, Alerts),
        Endpoint("vehicles", "Where the vehicles are", lookup_queries.LiveQuery, Vehicles),
        Endpoint("realtime", "The age and match rate of each source", Query, Realtime),
    ],
    "Operating": [
        Endpoint("feeds", "The feeds' versions and valid dates", Query, Feeds),
        Endpoint("calendar", "Each feed's trips by day", Query, overview.Calendar),
        Endpoint(
            "findings",
            "What an import left out or mended",
            overview.FindingsQuery,
            overview.Findings,
            {"feed": "demo"},
        ),
        Endpoint(
            "streets",
            "The imported streets in a box",
            overview.StreetsQuery,
            overview.Streets,
            {"bbox": "1.99,54.74,2.01,54.76"},
        ),
    ],
}


def add_rest_paths(app: FastAPI) -> None:
    for tag, endpoints in ENDPOINTS.items():
        for endpoint in endpoints:
            _add(app, tag, endpoint)


def _add(app: FastAPI, tag: str, endpoint: Endpoint) -> None:
    parameters = Parameters(endpoint.query)

    async def respond(request: Request) -> Response:
        given = parameters.read(request.scope["query_string"])
        accepted = request.headers.getlist("accept-language")
        if accepted and issubclass(endpoint.query, WordedQuery) and not given.get("lang"):
            given["lang"] = readable_part(",".join(accepted))
        first = [given.pop(name, None) for name in endpoint.positional]

        def work(planner: "Planner") -> bytes:
            return as_json(getattr(planner, endpoint.name)(*first, **given))

        return Response(await answer(request, work), media_type="application/json")

    # FastAPI is told of the models only for OpenAPI. Left to itself, it would validate the parameters
    # before the planner does, and the result after it.
    app.router.add_api_route(
        f"/v1/{endpoint.name}",
        respond,
        route_class_override=PlainRoute,
        operation_id=endpoint.name,
        summary=endpoint.summary,
        tags=[tag],
        response_model=endpoint.result,
        responses=documented(404, 422, 503),
        openapi_extra={"parameters": parameters.describe(endpoint.example)},
    )
