"""Errors as HTTP answers."""

from typing import Any

from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.requests import Request

from transit.models.errors import NotFoundError, QueryError

RETRY_AFTER = 1  # seconds
_MEANINGS = {
    404: "An id or a name is not in the network.",
    422: "A parameter is missing, unknown, repeated, ambiguous or has a bad value.",
    503: "The server is loading or overloaded. `Retry-After` says when to try again.",
}


class Refusal(BaseModel):
    detail: str = Field(description="The cause.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": _MEANINGS[status]} for status in statuses}


async def refuse(_request: Request, error: Exception) -> JSONResponse:
    """The answer to a `QueryError` or an `UnavailableError`."""
    body = {"detail": str(error)}
    if isinstance(error, QueryError):
        return JSONResponse(body, 404 if isinstance(error, NotFoundError) else 422)
    return JSONResponse(body, 503, {"Retry-After": str(RETRY_AFTER)})
