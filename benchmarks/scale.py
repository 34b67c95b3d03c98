"""Import, start and route on New York, and on ten copies of it that touch from west to east.

    python -m benchmarks.scale [--cities N] [--queries N] [--keep FOLDER]

Importing and each start are processes of their own. Times are CPU times. It takes about ten minutes and
4 GB of disk.
"""

import argparse
import random
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.costs import Figures, apart, cost_of, megabytes, print_growth
from benchmarks.importing import import_figures
from benchmarks.new_york import city_of, side_by_side
from benchmarks.workload import use_empty_cache
from transit import Planner
from transit.store import Store


def first_start(url: str) -> Figures:
    """Also compiles whatever is not cached yet, so that the restart does not."""
    cost = cost_of(Store(url).load)
    Planner.open(url).warm()
    return {"First load, s": cost.cpu_seconds}


def restart(url: str, queries: int) -> Figures:
    began = time.process_time()
    planner = Planner.open(url)
    planner.warm()
    figures = {"Open and warm, s": time.process_time() - began, "Memory when ready, MB": megabytes("VmRSS")}
    stops, chance = planner.network.stops, random.Random(8)
    names, calls = planner.network.feeds.name.tolist(), planner.network.calls.stop
    city = np.array([city_of(name) for name in names])[stops.feed[calls]]

    def trip(within_one_city: bool) -> tuple[str, str, str]:
        """Stops are drawn by how many lines call there."""
        call = chance.randrange(len(calls))
        others = calls[city == city[call]] if within_one_city else calls
        moment = f"2026-10-14T{chance.randrange(6, 20):02}:{chance.randrange(60):02}"
        return stops.id[calls[call]], stops.id[others[chance.randrange(len(others))]], moment

    origin, destination, moment = trip(True)
    first = cost_of(partial(planner.plan, origin, destination, time=moment, window=0))
    figures["First query on a new date, s"] = first.cpu_seconds
    for label, within_one_city in (("Within a city", True), ("Between any stops", False)):
        figures |= routing(planner, label, [trip(within_one_city) for _ in range(queries)])
    return figures | {"Memory after the queries, MB": megabytes("VmRSS"), "Peak, MB": megabytes("VmHWM")}


def routing(planner: Planner, label: str, trips: list[tuple[str, str, str]]) -> Figures:
    milliseconds, answered = [], 0
    for origin, destination, moment in trips:
        began = time.process_time()
        plan = planner.plan(origin, destination, time=moment, window=0)
        milliseconds.append(1000 * (time.process_time() - began))
        answered += bool(plan.journeys or plan.direct)
    return {
        f"{label}: median, ms": float(np.median(milliseconds)),
        f"{label}: p95, ms": float(np.percentile(milliseconds, 95)),
        f"{label}: with a journey, %": 100 * answered / len(trips),
    }


def measure(folder: Path, cities: int, queries: int) -> Figures:
    file = folder / f"{cities}-cities.db"
    url = f"sqlite:///{file}"
    file.unlink(missing_ok=True)
    with TemporaryDirectory() as feeds:
        imported = import_figures(file, side_by_side(Path(feeds), cities))
    return imported | apart(first_start, url) | apart(restart, url, queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cities", type=int, default=10)
    parser.add_argument("--queries", type=int, default=100, help="of each kind")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the two databases here")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch))
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        one, many = (measure(folder, cities, options.queries) for cities in (1, options.cities))
    print_growth(
        "CPU time and resident memory. Queries have `window=0` and otherwise the defaults.",
        ("New York", f"{options.cities} New Yorks"),
        one,
        many,
    )


if __name__ == "__main__":
    main()
