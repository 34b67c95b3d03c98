"""`transit serve`: import what is given, then hand the app to uvicorn."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transit.cli.compiling import compiling_ahead
from transit.cli.maps import Streets, StreetsFlag
from transit.cli.options import say
from transit.models.defaults import DEFAULT_DATABASE
from transit.models.errors import TransitError

if TYPE_CHECKING:
    from transit.settings import Settings

_DEMO_JOURNEY = "/v1/plan?from=Harbour+Gate&to=University"


def _flag(metavar: str, text: str, default: object = None) -> Any:
    # To typer every default is None, which leaves the choice to the environment.
    return typer.Option(metavar=metavar, help=text if default is None else f"{text} Default: {default}.")


def serve(
    feeds: Annotated[
        list[str] | None, typer.Argument(metavar="FEED", help="Feeds and street maps to import first.")
    ] = None,
    streets: StreetsFlag = None,
    db: Annotated[str | None, _flag("URL", "A SQLite or PostgreSQL URL.", DEFAULT_DATABASE)] = None,
    host: Annotated[str | None, _flag("ADDRESS", "Where to listen.", "127.0.0.1")] = None,
    port: Annotated[int | None, _flag("N", "0 takes any free port.", 8000)] = None,
    workers: Annotated[int | None, _flag("N", "Processes: at most one to a core.", 1)] = None,
    realtime: Annotated[
        list[str] | None, _flag("FEED=URL_OR_FILE", "GTFS-Realtime for a feed. Repeatable.")
    ] = None,
    realtime_header: Annotated[
        list[str] | None, _flag("FEED=Name:Value", "A header to send for that feed. Repeatable.")
    ] = None,
    realtime_interval: Annotated[float | None, _flag("SECONDS", "How often to poll live data.", 30)] = None,
    realtime_max_age: Annotated[
        float | None, _flag("SECONDS", "Older live data gives way to the timetable. 0: any age.", 600)
    ] = None,
) -> None:
    """Serve the REST API. With no feed and no database, serve the demo city.

    Each option can also be set in the environment: TRANSIT_DB, TRANSIT_REALTIME_HEADER and so on.
    """
    # With huge pages, the unused room of each thread's arrays would take memory too.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    from transit.settings import read_settings

    settings = read_settings(
        db=db,
        host=host,
        port=port,
        workers=workers,
        realtime="\n".join(realtime) if realtime else None,
        realtime_header="\n".join([read_settings().realtime_header, *(realtime_header or [])]),
        realtime_interval=realtime_interval,
        realtime_max_age=realtime_max_age,
    )
    settings.live_sources()  # A mistake should stop us here, before any work.
    # SIGTERM then unwinds as Ctrl-C does, through the removal of the folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        _bind(settings) as listener,
        compiling_ahead() as is_first_start,
        tempfile.TemporaryDirectory(prefix="transit-serve-") as folder,
    ):
        settings = _prepare(settings, feeds or [], streets, Path(folder), _address_of(listener))
        with _explaining_refusal(settings):
            listener.listen()
        _run(settings.model_copy(update={"is_first_start": is_first_start}), listener)


@contextmanager
def _explaining_refusal(settings: "Settings") -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TransitError(
            f"cannot listen on {settings.host} port {settings.port}: {cause}; choose another --host or --port"
        ) from None


def _bind(settings: "Settings") -> socket.socket:
    with _explaining_refusal(settings):
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        if os.name == "posix":  # Elsewhere the option would let us take a port that is in use.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((settings.host, settings.port))
    return listener


def _address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _prepare(
    settings: "Settings", feeds: Sequence[str], streets: Streets | None, folder: Path, address: str
) -> "Settings":
    """Fill the database, and add to the settings what the workers must know."""
    db, ready_message = settings.db, f"Ready. The map is at {address}/ and the API at {address}/docs"
    if feeds or streets is Streets.AUTO:
        _import(db, [*(["--streets", streets] if streets else []), "--", *feeds])
    elif "db" in settings.model_fields_set or Path("transit.db").exists():
        _refuse_hopeless(db)
    else:
        from transit_data.demo_city import write_demo_city, write_demo_streets

        say("No feed given and no transit.db here: serving the built-in demo city.")
        db = f"sqlite:///{folder / 'demo.db'}"
        sources = write_demo_city(folder / "demo"), write_demo_streets(folder / "demo.osm")
        _import(db, [*map(str, sources), "--name", "demo"], output=subprocess.DEVNULL)
        ready_message = f"Try a journey: {address}{_DEMO_JOURNEY}\n{ready_message}"
    say(f"Listening on {address}. Loading; the first start on a machine also compiles the search.")
    return settings.model_copy(update={"db": db, "run_folder": folder, "ready_message": ready_message})


def _refuse_hopeless(db: str) -> None:
    """Raise for a database that no waiting will mend. The workers wait for an import, or for PostgreSQL."""
    from transit.store import Store
    from transit.store.database import NoTimetableError

    with closing(Store(db)) as store, suppress(NoTimetableError):
        if db.startswith("sqlite"):
            store.generation()


def _import(db: str, arguments: Sequence[str], output: int | None = None) -> None:
    # In a process of its own, so that the server holds neither pandas nor the import's memory.
    command = [sys.executable, "-P", "-m", "transit", "import", *arguments]
    status = subprocess.run(command, env=os.environ | {"TRANSIT_DB": db}, stdout=output).returncode
    if status < 0:
        raise TransitError(f"the import was ended by signal {-status}; is there enough memory?")
    if status > 0:
        raise typer.Exit(1)


def _run(settings: "Settings", listener: socket.socket) -> None:
    import uvicorn

    from transit.cli.supervisor import Supervisor

    os.environ.update(settings.as_environment(), PROMETHEUS_MULTIPROC_DIR=str(settings.run_folder))
    config = uvicorn.Config(
        "transit_api.worker:start",
        factory=True,
        workers=settings.workers,
        lifespan="on",
        ws="none",
        log_config=_LOGGING,
        access_log=False,  # uvicorn's own would hold the query string, and so where riders are.
        server_header=False,
        timeout_keep_alive=75,  # Longer than proxies keep a connection, so that they close it first.
        timeout_graceful_shutdown=settings.shutdown_timeout,
        timeout_worker_healthcheck=60,
    )
    if settings.workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        Supervisor(config, [listener]).run()


_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
    "loggers": {"transit": {"level": "INFO"}, "transit_api": {"level": "INFO"}},
}
