"""Stop searches and boards on all of New York, beside journey queries in the same run.

    python -m benchmarks.lookups [--db URL]

Without a database it first imports the MTA's feeds into a temporary one.
"""

import argparse
import random
import statistics
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from benchmarks.costs import cpu_ms, print_markdown
from benchmarks.new_york import zips
from benchmarks.workload import database
from transit import Planner
from transit.models.lookups import Stop

QUERIES = 300
Question = Callable[[], object]


def mistyped(name: str, chance: random.Random) -> str:
    at = chance.randrange(len(name))
    return name[:at] + chance.choice("aeiourst") + name[at + 1 :]


def questions(planner: Planner, chance: random.Random) -> dict[str, list[Question]]:
    """Each kind at the same stops, which are drawn by how many lines call there."""
    network = planner.network

    def some_stops() -> list[Stop]:
        return [
            planner.stop(network.stops.id[stop])
            for stop in chance.choices(network.calls.stop.tolist(), k=QUERIES)
        ]

    stops = some_stops()
    times = [f"2026-10-14T{chance.randrange(6, 22):02}:{chance.randrange(60):02}" for _ in stops]
    trips = list(zip(stops, some_stops(), times, strict=True))
    begun = [stop.name[: chance.randint(1, len(stop.name))] for stop in stops]
    return {
        "journeys, the default page": [partial(planner.plan, a.id, b.id, time=at) for a, b, at in trips],
        "journeys, window=0": [partial(planner.plan, a.id, b.id, time=at, window=0) for a, b, at in trips],
        "stops, part of a name": [partial(planner.stops, q=text) for text in begun],
        "stops, part of a name near a point": [
            partial(planner.stops, q=text, near="40.75,-73.98") for text in begun
        ],
        "stops, a name with a typo": [
            partial(planner.stops, q=mistyped(stop.name, chance)) for stop in stops
        ],
        "stops, nearest": [partial(planner.stops, near=(stop.lat, stop.lon)) for stop in stops],
        "board of a place, 10 lines": [
            partial(planner.departures, stop.members, time=at) for stop, _, at in trips
        ],
    }


def measure(planner: Planner) -> None:
    planner.warm()
    asked = questions(planner, random.Random(6))
    times: dict[str, Sequence[float]] = {}
    for kind, batch in asked.items():
        for question in batch[:10]:  # prepares the date
            question()
        times[kind] = [cpu_ms(question) for question in batch]
    page, single = (statistics.median(times[kind]) for kind in list(times)[:2])
    rows = []
    for kind, taken in times.items():
        median, slow = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        rows.append([kind, *(f"{figure:.2f}" for figure in (median, slow, median / page, median / single))])
    title = f"{len(planner.network.stops.id):,} stops; CPU time of {QUERIES} queries of each kind."
    print_markdown(title, ["query", "median ms", "p95 ms", "× page", "× window=0"], rows)
    lines = planner.routes(shapes=True)
    print(f"\nAll {lines.total} routes with their shapes: {len(lines.model_dump_json()) / 1000:.0f} kB.")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--db", help="a database that already holds the feeds")
    with database(options.parse_args().db, zips()) as db, closing(Planner.open(db)) as planner:
        measure(planner)


if __name__ == "__main__":
    main()
