"""Each feature through Python, HTTP, the MOTIS adapter and the command, on the demo city and on Berlin.

    python -m benchmarks.interfaces [--berlin URL] [--trips 30]

Without `--berlin`, a database that holds that feed, it imports the feed first. Linux only.
"""

import argparse
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks.costs import cpu_ms, print_markdown
from benchmarks.workload import database
from tests.needs import SHARED
from tests.servers import TRANSIT, Server, serving
from transit import Planner
from transit_api.rest import ENDPOINTS
from transit_data.demo_city import write_demo_city, write_demo_streets

_POSITIONAL = {each.name: each.positional for group in ENDPOINTS.values() for each in group}
_COMMANDS = {"best": "plan --best", "ways": "plan --ways"} | {
    name: name
    for name in ("plan", "journey", "departures", "places", "routes", "timetable", "fares", "feeds")
}
_FIRST_IN_COMMAND = ("from", "to", "id", "stop", "q", "route")
_MATRIX_PLACES = 20
_PROCESS_CLOCK = 2  # Linux numbers the clock of a process from its id and this.


class Ask(NamedTuple):
    feature: str
    method: str  # of the planner, and the REST path
    parameters: dict[str, Any]
    motis_path: str | None = None
    motis_parameters: dict[str, Any] | None = None


def asks_about(planner: Planner, server: Server, ends: list[str], when: str) -> Iterator[Ask]:
    """Every feature's question about one trip, or none if it has no ride."""
    trip, at = {"from": ends[0], "to": ends[1], "time": when}, {"time": when}
    places = {"fromPlace": ends[0], "toPlace": ends[1], **at}
    journeys = planner.plan(*ends, time=when, window=0).journeys
    listed = server.get("/api/v6/plan", **places, timetableView=False).json().get("itineraries")
    if not journeys or not listed:
        return
    ride = next(leg for leg in journeys[0].legs if hasattr(leg, "route"))
    run = {"tripId": next(leg["tripId"] for leg in listed[0]["legs"] if "tripId" in leg)}
    stop, day = ride.from_, {"date": when[:10]}
    name, near = stop.name[:6], f"{stop.lat},{stop.lon}"
    south, west, north, east = stop.lat - 0.01, stop.lon - 0.01, stop.lat + 0.01, stop.lon + 0.01
    box, corners = f"{west},{south},{east},{north}", {"min": f"{south},{west}", "max": f"{north},{east}"}
    origin = {"from": ends[0], **at}
    yield Ask("One departure", "plan", trip | {"window": 0}, "v6/plan", places | {"timetableView": False})
    yield Ask("A page", "plan", trip, "v6/plan", places)
    yield Ask("Best", "best", trip)
    yield Ask("Ways", "ways", trip)
    yield Ask(
        "A saved journey",
        "journey",
        {"id": journeys[0].id},
        "v6/refresh-itinerary",
        {"itineraryId": listed[0]["id"]},
    )
    yield Ask(
        "Reach in an hour",
        "reach",
        origin | {"within": 3600},
        "v6/one-to-all",
        {"one": ends[0], "maxTravelTime": 60, **at},
    )
    yield Ask("Isochrones", "isochrones", origin)
    yield Ask("Places by name", "places", {"q": name}, "v1/geocode", {"text": name})
    yield Ask("Places near", "places", {"near": near}, "v1/reverse-geocode", {"place": near})
    yield Ask("Stops in a box", "stops", {"bbox": box}, "v6/map/stops", corners)
    yield Ask("A stop", "stop", {"id": stop.id})
    yield Ask(
        "A board", "departures", {"stop": stop.id, **at}, "v6/stoptimes", {"stopId": stop.id, "n": 10, **at}
    )
    yield Ask("All lines", "routes", {})
    yield Ask("A line", "route", {"id": ride.route.id})
    yield Ask("A timetable", "timetable", {"route": ride.route.id, **day})
    yield Ask("A run", "trip", {"id": ride.trip_id, "date": str(ride.service_date)}, "v6/trip", run)
    yield Ask("Streets in a box", "streets", {"bbox": box})
    yield from (
        Ask(name.capitalize(), name, {}) for name in ("alerts", "vehicles", "fares", "feeds", "calendar")
    )


def server_ms(server: Server, work: Callable[..., object], *arguments: Any) -> float:
    """The processor time that the server takes meanwhile."""
    clock = ~server.process.pid << 3 | _PROCESS_CLOCK
    began = time.clock_gettime(clock)
    work(*arguments)
    return 1000 * (time.clock_gettime(clock) - began)


def in_python(planner: Planner, ask: Ask) -> None:
    given = dict(ask.parameters)
    first = [given.pop(name, None) for name in _POSITIONAL[ask.method]]
    getattr(planner, ask.method)(*first, **given)


def over_http(server: Server, path: str, parameters: dict[str, Any] | None) -> None:
    server.client.get(path, params=parameters).raise_for_status()


def command_ms(db: str, *words: object) -> str:
    began = sum(os.times()[2:4])
    subprocess.run([*TRANSIT, *map(str, words), "--db", db], check=True, capture_output=True)
    return f"{1000 * (sum(os.times()[2:4]) - began):.0f}"


def row_of(planner: Planner, server: Server, db: str, asks: list[Ask]) -> list[str]:
    """The first question is not measured, since it may make a table. The command is asked that one."""
    first, figures = asks[0], []
    ways: list[Callable[[Ask], float]] = [
        partial(cpu_ms, in_python, planner),
        lambda ask: server_ms(server, over_http, server, f"/v1/{ask.method}", ask.parameters),
        lambda ask: server_ms(server, over_http, server, f"/api/{ask.motis_path}", ask.motis_parameters),
    ]
    for way in ways if first.motis_path else ways[:-1]:
        figures.append(f"{median([way(ask) for ask in asks][1:]):.1f}")
    words = [
        value if name in _FIRST_IN_COMMAND else f"--{name}={value}"
        for name, value in first.parameters.items()
    ]
    command = command_ms(db, *_COMMANDS[first.method].split(), *words) if first.method in _COMMANDS else ""
    return [first.feature, *[*figures, ""][:3], command]


def matrix_row(planner: Planner, server: Server, db: str, stops: list[str], when: str) -> list[str]:
    def post() -> None:
        server.client.post("/v1/matrix", json={"origins": stops, "time": when}).raise_for_status()

    ways = partial(cpu_ms, planner.matrix, stops, time=when, progress=False), partial(server_ms, server, post)
    figures = [f"{median(way() for _ in range(3)):.1f}" for way in ways]
    with TemporaryDirectory() as folder:
        places, points = Path(folder, "places.csv"), map(planner.stop, stops)
        places.write_text("\n".join(["id,lat,lon", *(f"{at.id},{at.lat},{at.lon}" for at in points)]))
        command = command_ms(db, "matrix", places, "--out", Path(folder, "times.csv"), "--time", when)
    return [f"A matrix of {len(stops)}×{len(stops)}", *figures, "", command]


def report(city: str, db: str, morning: str, count: int) -> None:
    with closing(Planner.open(db)) as planner, serving("--db", db) as server:
        network, chance, trips = planner.network, random.Random(15), list[list[Ask]]()
        stops = [network.stops.id[row] for row in np.unique(network.calls.stop).tolist()]
        while len(trips) <= count:
            when = (datetime.fromisoformat(morning) + timedelta(minutes=chance.randrange(720))).isoformat()
            trips += filter(None, [list(asks_about(planner, server, chance.sample(stops, 2), when))])
        rows = [row_of(planner, server, db, list(asks)) for asks in zip(*trips, strict=True)]
        rows.append(matrix_row(planner, server, db, chance.sample(stops, _MATRIX_PLACES), morning))
    title = f"{city}: processor milliseconds, the median of {count} questions. A command runs once."
    print_markdown(title, ["Feature", "Python", "HTTP", "MOTIS", "Command"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--berlin", metavar="URL")
    options.add_argument("--trips", type=int, default=30)
    chosen = options.parse_args()
    with TemporaryDirectory() as folder:
        sources = write_demo_city(Path(folder, "demo")), write_demo_streets(Path(folder, "demo.osm"))
        with database(None, sources) as db:
            report("The demo city", db, "2026-10-14T07:00+02:00", chosen.trips)
    with database(chosen.berlin, [SHARED / "bench" / "berlin-brandenburg-vbb.zip"]) as db:
        report("Berlin", db, "2021-03-26T07:00+01:00", chosen.trips)


if __name__ == "__main__":
    main()
