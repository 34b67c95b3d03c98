"""`POST /v1/matrix`. Its places come in a JSON body, since they would not fit an address."""

import asyncio
import json
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI, Request, Response
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from transit.models.errors import QueryError
from transit.models.queries import read_query
from transit.models.travel_times import MOST_HTTP_PLACES, MOST_HTTP_VALUES, Matrix, MatrixBody
from transit.models.writing import as_json
from transit_api.answering import answer
from transit_api.refusals import HungUpError, documented

if TYPE_CHECKING:
    from transit.planner import Planner

MOST_BODY_BYTES = 1 << 19  # deploy/nginx.conf allows a little more, so that the refusal is this server's.
_EXAMPLE = {"origins": ["Harbour Gate", "University"], "destinations": ["Airport", [54.7293, 1.9953]]}


def add_matrix_path(app: FastAPI) -> None:
    content = {"application/json": {"schema": _body_schema(), "example": _EXAMPLE}}

    @app.post(
        "/v1/matrix",
        operation_id="matrix",
        summary="The travel time from each origin to each destination",
        description=f"Up to {MOST_HTTP_PLACES:,} places on each side, and {MOST_HTTP_VALUES:,} values.",
        tags=["Travel times"],
        response_model=Matrix,
        responses=documented(404, 422, 503),
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )
    async def respond(request: Request) -> Response:
        if request.scope["query_string"]:
            raise QueryError("this path takes its parameters in the JSON body, not in the address")
        body = read_query(MatrixBody, await _read_object(request))

        def work(planner: "Planner") -> bytes:
            return as_json(planner.matrix_answer(body))

        return Response(await answer(request, work, heavy=True), media_type="application/json")


async def _read_object(request: Request) -> dict[str, Any]:
    data = bytearray()
    try:
        async with asyncio.timeout(request.app.state.settings.time_limit):
            async for chunk in request.stream():
                data += chunk
                if len(data) > MOST_BODY_BYTES:
                    raise QueryError(f"the body is over the limit of {MOST_BODY_BYTES:,} bytes")
    except (ClientDisconnect, TimeoutError):
        raise HungUpError("the client did not finish sending the body") from None
    try:
        body = from_json(data)
    except ValueError as error:
        raise QueryError(f"the body is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise QueryError(
            'the body must be a JSON object, such as {"origins": ["52.52,13.40", "52.50,13.33"]}'
        )
    return body


def _body_schema() -> dict[str, Any]:
    """With the schema of a point written in place, since OpenAPI has no `$defs` to refer to."""
    schema = MatrixBody.model_json_schema()
    point = json.dumps(schema.pop("$defs")["Point"])
    whole: dict[str, Any] = json.loads(json.dumps(schema).replace('{"$ref": "#/$defs/Point"}', point))
    return whole
