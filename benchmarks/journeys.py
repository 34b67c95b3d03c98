"""Journey queries beside pynigiri's, in one run, on fresh random queries.

    python -m benchmarks.journeys [--queries 300] [--seed N] [--chart FILE] [--keep FOLDER]

It imports the three networks, then prints the race, the other kinds of query, what each idea in the search
buys, and a server's restart and memory. With `--keep`, databases in that folder are used again.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import new_york, restart
from benchmarks.chart import draw_race
from benchmarks.costs import print_markdown
from benchmarks.peer import Peer, quiet
from benchmarks.workload import MORNING, use_empty_cache
from tests.needs import SHARED
from tests.servers import TRANSIT
from transit import Planner
from transit.routing.tuning import Tuning

_FLAT = {"max_walk": 0, "max_transfer_walk": 0, "horizon": 86_400}
_TURN = 25  # queries that one side answers before the other takes over
_WINDOWS = {"one departure": 0, "one hour": 3600}
_UNGUIDED = {"time_bound": False, "transfer_bound": False, "bands": False, "last_ride": False}
_IDEAS = {
    "No heuristic, no elimination": Tuning(**_UNGUIDED, elimination=False),
    "No heuristic": Tuning(**_UNGUIDED),
    "Time bound": Tuning(**_UNGUIDED | {"time_bound": True}),
    "Transfer bound": Tuning(**_UNGUIDED | {"transfer_bound": True}),
    "Both bounds": Tuning(bands=False, last_ride=False),
    "Both, by band of hours": Tuning(last_ride=False),
    "And the wait for the last ride: the default": Tuning(),
    "The default with 64 cells": Tuning(most_cells=64),
    "The default without elimination": Tuning(elimination=False),
}


class Trip(NamedTuple):
    origin: str
    destination: str
    time: datetime


class Race(NamedTuple):
    name: str
    ours: Sequence[float]  # milliseconds
    theirs: Sequence[float]


class Town:
    """A network under test, with queries to time and others to warm up with."""

    def __init__(self, name: str, zips: Sequence[Path], folder: Path, count: int, seed: int) -> None:
        self.name, self.zips, self.url = name, zips, f"sqlite:///{folder}/{name}.db"
        self.settings: dict[str, Any] = _FLAT if len(zips) == 1 else {}
        if not (folder / f"{name}.db").exists():
            subprocess.run([*TRANSIT, "import", *zips, "--db", self.url], check=True, stdout=sys.stderr)
        self.planner = Planner.open(self.url)
        self.planner.warm()
        network, chance = self.planner.network, random.Random(seed)
        self.stops = [network.stops.id[stop] for stop in np.unique(network.calls.stop).tolist()]
        times = [MORNING + timedelta(minutes=chance.randrange(960)) for _ in range(count + 60)]
        trips = [Trip(*chance.sample(self.stops, 2), when) for when in times]
        self.trips, self._rehearsal = trips[:count], trips[count:]

    def asker(self, ask: Callable[..., Any], days: int = 0, **query: Any) -> Callable[[Trip], Any]:
        """It has already answered other queries of the day, so the day's tables are made."""

        def answer(trip: Trip) -> Any:
            return ask(
                trip.origin, trip.destination, time=trip.time + timedelta(days), **self.settings | query
            )

        for trip in self._rehearsal:
            answer(trip)
        return answer


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - began), result


def race(town: Town, peer: Peer, window: int) -> tuple[list[float], list[float]]:
    ask, ours, theirs = town.asker(town.planner.plan, window=window), [], []
    for first in range(0, len(town.trips), _TURN):
        turn = town.trips[first : first + _TURN]
        queries = [peer.query(*trip[:2], int(trip.time.timestamp()), window) for trip in turn]
        with quiet():
            expected = [timed(partial(peer.route, query)) for query in queries]
        found = [timed(partial(ask, trip)) for trip in turn]
        ours += (taken for taken, _ in found)
        theirs += (taken for taken, _ in expected)
        for trip, (_, plan), (_, journeys) in zip(turn, found, expected, strict=True):
            arrivals = sorted((int(own.arrival.timestamp()) // 60, own.transfers) for own in plan.journeys)
            if (
                town.settings
                and not window
                and arrivals != sorted((j.dest_time, j.transfers) for j in journeys)
            ):
                sys.exit(f"pynigiri answers {trip} otherwise.")
    return ours, theirs


def report_races(towns: Sequence[Town]) -> list[Race]:
    races = []
    for town in towns:
        peer = Peer(town.zips, 0 if town.settings else 400)
        races += (
            Race(f"{town.name}, {kind}", *race(town, peer, window)) for kind, window in _WINDOWS.items()
        )

    def cells(race: Race, rank: int) -> list[str]:
        ours, theirs = np.percentile(race.ours, rank), np.percentile(race.theirs, rank)
        return [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"]

    print_markdown(
        "`Planner.plan` with legs, beside pynigiri. Milliseconds.",
        ["Queries", "Median", "pynigiri", "Faster", "p95", "pynigiri", "Faster"],
        ([race.name, *cells(race, 50), *cells(race, 95)] for race in races),
    )
    return races


def report_kinds(town: Town) -> None:
    planner, plan = town.planner, partial(town.planner.plan, window=0)
    busiest = planner.network.routes.id[int(np.bincount(planner.network.patterns.route).argmax())]
    kinds: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
        "`window=0`": (plan, {}),
        "`arrive_by`": (plan, {"arrive_by": True}),
        "A page of five": (planner.plan, {}),
        "`/v1/best`": (planner.best, {}),
        "`/v1/ways`": (planner.ways, {}),
        "`modes=bus`": (plan, {"modes": "bus"}),
        "One route excluded": (plan, {"exclude_routes": busiest}),
        "`wheelchair`": (plan, {"wheelchair": True}),
        "Slower walks and changes": (plan, {"walk_speed": 1, "min_transfer": 180}),
        "Quicker walks and changes": (plan, {"walk_speed": 1.8, "min_transfer": 60}),
        "No answer: `max_transfers=0`": (plan, {"max_transfers": 0}),
        "No answer: `horizon=60`": (plan, {"horizon": 60}),
    }
    if not town.settings:  # the flat feeds have one day
        kinds |= {
            "Longer changes on foot": (plan, {"max_transfer_walk": 800}),
            "A Sunday": (plan, {"days": 4}),
        }
    rows, usual = [], 0.0
    for kind, (ask, query) in kinds.items():
        answer = town.asker(ask, **query)
        answers = [timed(partial(answer, trip)) for trip in town.trips[:150]]
        median, slow = np.percentile([taken for taken, _ in answers], (50, 95))
        usual = usual or median
        expanded = np.median([result.stats.expanded for _, result in answers])
        rows.append([kind, f"{median:.2f}", f"{median / usual:.1f}×", f"{slow:.2f}", f"{expanded:,.0f}"])
    print_markdown(
        f"Kinds of query on {town.name}.", ["Query", "Median, ms", "Ratio", "p95", "Expanded"], rows
    )


def report_first_queries(town: Town) -> None:
    """Each of these makes a schedule or tables, while another thread goes on with the usual queries."""
    usual, (origin, destination, when) = town.asker(town.planner.plan, window=0), town.trips[0]
    firsts: dict[str, dict[str, Any]] = {
        "A new date": {"time": when + timedelta(8)},
        "New walk settings": {"time": when, "walk_speed": 1.1},
        "A new filter": {"time": when, "modes": "subway,bus"},
    }
    rows = []
    with ThreadPoolExecutor(1) as other:
        for kind, query in firsts.items():
            first, beside = other.submit(timed, partial(town.planner.plan, origin, destination, **query)), []
            while not first.done():
                beside.append(timed(partial(usual, town.trips[len(beside) % len(town.trips)]))[0])
            rows.append([kind, *(f"{ms:.0f}" for ms in (first.result()[0], np.median(beside), max(beside)))])
    print_markdown(
        f"First queries on {town.name}, and other riders' queries meanwhile. Milliseconds.",
        ["First query", "Its time", "Others: median", "Others: longest"],
        rows,
    )


def report_ideas(town: Town) -> None:
    rows = []
    for idea, tuning in _IDEAS.items():
        answer = town.asker(Planner(town.planner.network, tuning=tuning).plan, window=0)
        answers = [timed(partial(answer, trip)) for trip in town.trips[:150]]
        figures = [(plan.stats.expanded, plan.stats.generated, taken) for taken, plan in answers]
        expanded, generated, taken = np.median(figures, axis=0)
        rows.append([idea, f"{expanded:,.0f}", f"{generated:,.0f}", f"{taken:.2f}"])
    print_markdown(
        f"What each idea buys on {town.name}, one departure. Medians.",
        ["Search", "Expanded", "Generated", "ms"],
        rows,
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--queries", type=int, default=300)
    options.add_argument("--seed", type=int, default=random.randrange(10**6))
    options.add_argument("--chart", type=Path)
    options.add_argument("--keep", type=Path)
    chosen = options.parse_args()
    print(f"Seed {chosen.seed}; {chosen.queries} queries on each network.")
    zips = {name: [SHARED / "bench" / f"{name}.zip"] for name in ("nyc-flat", "subway-flat")}
    with TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch))
        flat, subway, city = towns = [
            Town(name, own, chosen.keep or Path(scratch), chosen.queries, chosen.seed)
            for name, own in (zips | {"nyc": new_york.zips()}).items()
        ]
        with closing(flat.planner), closing(subway.planner), closing(city.planner):
            races = report_races(towns)
            report_kinds(flat)
            report_kinds(city)
            report_first_queries(city)
            report_ideas(flat)
        restart.report(city.url, rounds=3)
    if chosen.chart:
        draw_race({race.name: (np.median(race.ours), np.median(race.theirs)) for race in races}, chosen.chart)


if __name__ == "__main__":
    main()
