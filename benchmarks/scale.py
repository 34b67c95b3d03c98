"""Import, start and route on New York, and on ten copies of it that touch from west to east.

    python -m benchmarks.scale [--cities N] [--queries N] [--keep FOLDER]

Importing and each start are processes of their own. Times are CPU times. It takes about ten minutes and
4 GB of disk.
"""

import argparse
import random
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.costs import Figures, apart, cost_of, megabytes, print_growth
from benchmarks.importing import import_figures
from benchmarks.new_york import in_city, side_by_side
from benchmarks.towns import Trip, timed
from benchmarks.workload import MORNING, use_empty_cache
from transit import Planner
from transit.store import Store


class Answered(NamedTuple):
    """One departure."""

    milliseconds: float
    has_journey: bool
    labels: int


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
    first, *others = (answering(planner, trip) for trip in random_trips(planner, queries + 1))
    figures["First query on a new date, s"] = first.milliseconds / 1000
    figures |= summary("Between any stops", others)
    return figures | {"Memory after the queries, MB": megabytes("VmRSS"), "Peak, MB": megabytes("VmHWM")}


def local_trips(one_url: str, many_url: str, cities: int, queries: int) -> tuple[Figures, Figures]:
    """The same trips on both networks, which take turns. Each is in another of the copies."""
    one, many = Planner.open(one_url), Planner.open(many_url)
    turns = [
        (
            answering(one, trip),
            answering(many, Trip(*(in_city(end, turn % cities) for end in trip[:2]), trip.time)),
        )
        for turn, trip in enumerate(random_trips(one, 2 * queries))
    ]
    on_one, on_many = zip(*turns[queries:], strict=True)
    return summary("Within a city", on_one), summary("Within a city", on_many)


def random_trips(planner: Planner, count: int) -> list[Trip]:
    """Stops are drawn by how many lines call there."""
    ids, calls, chance = planner.network.stops.id, planner.network.calls.stop, random.Random(8)
    return [
        Trip(
            ids[chance.choice(calls)],
            ids[chance.choice(calls)],
            MORNING + timedelta(minutes=chance.randrange(840)),
        )
        for _ in range(count)
    ]


def answering(planner: Planner, trip: Trip) -> Answered:
    milliseconds, plan = timed(planner.plan, trip.origin, trip.destination, time=trip.time, window=0)
    return Answered(milliseconds, bool(plan.journeys), plan.stats.generated)


def summary(label: str, answers: Sequence[Answered]) -> Figures:
    milliseconds, has_journey, labels = zip(*answers, strict=True)
    figures = {
        "median, ms": np.median(milliseconds),
        "p95, ms": np.percentile(milliseconds, 95),
        "median labels": np.median(labels),
        "with a journey, %": 100 * np.mean(has_journey),
    }
    return {f"{label}: {name}": float(figure) for name, figure in figures.items()}


def measure(file: Path, cities: int, queries: int) -> Figures:
    url = f"sqlite:///{file}"
    file.unlink(missing_ok=True)
    with TemporaryDirectory() as feeds:
        imported = import_figures(file, side_by_side(Path(feeds), cities))
    return imported | apart(first_start, url) | apart(restart, url, queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cities", type=int, default=10)
    parser.add_argument("--queries", type=int, default=200, help="of each kind")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the two databases here")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch))
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        files = {cities: folder / f"{cities}-cities.db" for cities in (1, options.cities)}
        one, many = (measure(files[cities], cities, options.queries) for cities in (1, options.cities))
        urls = (f"sqlite:///{files[cities]}" for cities in (1, options.cities))
        in_one, in_many = local_trips(*urls, options.cities, options.queries)
    print_growth(
        "CPU time and resident memory. Queries have `window=0` and otherwise the defaults.",
        ("New York", f"{options.cities} New Yorks"),
        one | in_one,
        many | in_many,
    )


if __name__ == "__main__":
    main()
