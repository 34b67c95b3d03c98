"""The FastAPI app, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware

from transit.models.errors import QueryError, StoreError
from transit.settings import Settings, read_settings
from transit_api.matrix import add_matrix_path
from transit_api.metrics import Metrics
from transit_api.motis import router as motis_router
from transit_api.observing import Observing
from transit_api.pool import Pool
from transit_api.probes import add_probes
from transit_api.refusals import UnavailableError, refuse, refuse_for_database
from transit_api.rest import add_rest_paths
from transit_api.revalidation import Revalidation
from transit_api.service import Service
from transit_api.web import add_page

if TYPE_CHECKING:
    from transit.planner import Planner

_DESCRIPTION = """Exact public-transport route planning from GTFS.

Durations are seconds, distances are metres, and ids are `feed:id`. The examples run on the demo city."""
_LEAST_GZIP_BYTES = 1024  # A smaller answer fits one packet anyway.
_GZIP_LEVEL = 1  # Higher levels take longer than most searches, to save a few percent.
_COMPRESSED_ALREADY = ("image/png",)  # The default list is long, and is read again for each request.


def create_app(settings: Settings | None = None, planner: "Planner | None" = None) -> FastAPI:
    """The app, which serves `planner` or else follows the database of the settings."""
    settings = settings or read_settings()
    service, pool = Service(settings, planner), Pool(settings.threads, settings.queue)
    metrics = Metrics(service)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        pool.close()
        service.stop()

    app = FastAPIOffline(  # It serves Swagger UI from a package, so `/docs` needs no other host.
        title="Transit",
        version=version("transit-planner"),
        description=_DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        favicon_url="static/logo.svg",
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={QueryError: refuse, UnavailableError: refuse, StoreError: refuse_for_database},
    )
    app.state.settings, app.state.service, app.state.pool = settings, service, pool
    add_rest_paths(app)
    add_matrix_path(app)
    app.include_router(motis_router)
    add_probes(app, service, metrics)
    add_page(app, settings)
    # Each middleware wraps those that were added before it.
    app.add_middleware(Revalidation)
    app.add_middleware(
        GZipMiddleware,
        minimum_size=_LEAST_GZIP_BYTES,
        compresslevel=_GZIP_LEVEL,
        exclude_content_types=_COMPRESSED_ALREADY,
    )
    app.add_middleware(Observing, metrics=metrics, request_log=settings.request_log)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "ETag"],
        )
    return app
