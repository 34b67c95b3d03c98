"""`transit compile`: fill the cache with compiled code ahead of the first journey."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from transit.cli.options import progress_bar, say

if TYPE_CHECKING:
    from transit.planner import Planner

_ONE_HOP = {
    "agency": "agency_name,agency_url,agency_timezone\nHop,https://example.org,UTC",
    "stops": "stop_id,stop_name,stop_lat,stop_lon\nA,A,10,10\nB,B,10,10.1",
    "routes": "route_id,route_short_name,route_type\nR,R,3",
    "calendar_dates": "service_id,date,exception_type\nS,20260101,1",
    "trips": "route_id,service_id,trip_id\nR,S,T",
    "stop_times": "trip_id,stop_id,stop_sequence,arrival_time,departure_time\n"
    "T,A,1,08:00:00,08:00:00\nT,B,2,08:10:00,08:10:00",
}


def compile_kernels() -> None:
    """Compile the search now, so that no later start has to. For images and deployments."""
    from transit.base.cache_folder import cache_folder
    from transit.importing import WritableStore
    from transit.planner import Planner
    from transit_data.demo_city import write_demo_city, write_demo_streets

    # Kernels are compiled for the types of their arguments, which are the same for every network.
    with compiling_ahead(), TemporaryDirectory() as folder, progress_bar() as show_step:
        show_step("Compiling")
        url = f"sqlite:///{Path(folder) / 'demo.db'}"
        with closing(WritableStore(url)) as store:
            store.import_sources(
                [write_demo_city(Path(folder) / "demo"), write_demo_streets(Path(folder) / "demo.osm")]
            )
        with closing(Planner.open(url)) as planner:
            planner.warm()
            planner.reach("University")
            planner.matrix(["Harbour Gate", "University"], workers=1, progress=False)
            planner.isochrones("University")
            for journey in planner.plan("Harbour Gate", "University", time="2026-10-14T08:00").journeys:
                planner.journey(journey.id)
            _apply_live_data(planner, Path(folder) / "live.pb")
    say(f"The compiled code is in {cache_folder() / 'kernels'}")


@contextmanager
def compiling_ahead() -> Iterator[bool]:
    """At a release's first start, another process compiles too. It yields whether that is so.

    It begins with the journey search, and goes on to what only later requests need, such as reach.
    """
    if not claim_first_start():
        yield False
        return
    command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.compile_journeys_first()"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as compiler:
        try:
            yield True
        finally:
            compiler.terminate()


def claim_first_start() -> bool:
    """True only once for each release and Python that uses the cache folder."""
    from transit.base.cache_folder import cache_folder

    marker = (
        cache_folder() / "kernels" / f"started-{version('transit-planner')}-{sys.implementation.cache_tag}"
    )
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch(exist_ok=False)
    except OSError:  # Where nothing can be written, another process could share nothing.
        return False
    return True


def compile_journeys_first() -> None:
    from transit.compiled.kernel_cache import compile_largest_first

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary folders are removed
    compile_largest_first(_route_on_one_hop)
    compile_kernels()


def _route_on_one_hop() -> None:
    from transit.base.disk_cache import NO_DISK_CACHE
    from transit.gtfs.reading import read_feed
    from transit.lookup.catalog import Catalog
    from transit.network.building import build_network
    from transit.routing.router import Router
    from transit.routing.tuning import DEFAULT_TUNING

    with TemporaryDirectory() as folder:
        for name, text in _ONE_HOP.items():
            Path(folder, f"{name}.txt").write_text(text)
        feed, _ = read_feed(Path(folder))
    Router(Catalog(build_network("hop", feed)), DEFAULT_TUNING, NO_DISK_CACHE, None).warm(every_kernel=False)


def _apply_live_data(planner: "Planner", file: Path) -> None:
    """Delay a run of the demo city's metro and add another, which uses all kernels of live data."""
    from google.transit.gtfs_realtime_pb2 import FeedMessage

    from transit.realtime import LiveSource

    run = planner.trip("demo:M1-out-0800")
    message = FeedMessage(header={"gtfs_realtime_version": "2.0"})
    update = message.entity.add(id="delay").trip_update
    update.trip.trip_id, update.trip.start_date = "M1-out-0800", f"{run.service_date:%Y%m%d}"
    update.stop_time_update.add(stop_id=run.stops[1].id.removeprefix("demo:"), arrival={"delay": 60})
    added = message.entity.add(id="added").trip_update
    added.trip.trip_id, added.trip.route_id, added.trip.schedule_relationship = "added", "M1", added.trip.NEW
    for call in run.stops:
        moment = int(call.arrival.timestamp())
        added.stop_time_update.add(stop_id=call.id.removeprefix("demo:"), arrival={"time": moment})
    file.write_bytes(message.SerializeToString())
    planner.listen([LiveSource("demo", str(file))], max_age=0).poll()
