"""The paths, and errors as MOTIS writes them."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from transit.models.errors import QueryError
from transit.models.writing import as_json
from transit_api.answering import answer
from transit_api.motis import boards, geocoding, itineraries, requests, stops
from transit_api.motis.versions import ALL_VERSIONS, Asked, downgraded, upgraded
from transit_api.plain_routes import PlainRoute
from transit_api.refusals import UnavailableError, refusal

if TYPE_CHECKING:
    from transit.planner import Planner

# MOTIS's own openapi.yaml describes these paths.
router = APIRouter(include_in_schema=False)


def _serve(
    name: str, versions: tuple[int, ...], kind: type[Asked], work: Callable[["Planner", Asked], Any]
) -> None:
    for version in versions:
        router.add_api_route(
            f"/api/v{version}/{name}", _responder(version, kind, work), route_class_override=PlainRoute
        )


def _responder(
    version: int, kind: type[Asked], work: Callable[["Planner", Asked], Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        try:
            asked = upgraded(kind.read(request.query_params), version)
            body = await answer(request, lambda planner: as_json(downgraded(work(planner, asked), version)))
        except (QueryError, UnavailableError) as error:
            return refusal(error, {"error": str(error)}, 400)
        return Response(body, media_type="application/json")

    return respond


_serve("plan", ALL_VERSIONS, requests.PlanRequest, itineraries.plan)
_serve("trip", ALL_VERSIONS, requests.TripRequest, itineraries.trip)
_serve("refresh-itinerary", (6,), requests.RefreshRequest, itineraries.refresh)
_serve("stoptimes", ALL_VERSIONS, requests.BoardRequest, boards.stop_times)
_serve("geocode", (1,), requests.GeocodeRequest, geocoding.geocode)
_serve("reverse-geocode", (1,), requests.ReverseGeocodeRequest, geocoding.reverse_geocode)
_serve("map/stops", (1, 6), requests.MapRequest, stops.on_map)
_serve("one-to-all", (1, 6), requests.ReachRequest, stops.one_to_all)
_SERVED = ", ".join(getattr(route, "path", "") for route in router.routes)


@router.api_route("/api/{other:path}", methods=["GET", "POST"])
async def _refuse_the_rest() -> Response:
    return JSONResponse({"error": f"of the MOTIS API, this server has only GET {_SERVED}"}, 404)
