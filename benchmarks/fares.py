"""What fares add to a page: the same queries on a feed with its fare tables and without them.

    python -m benchmarks.fares [--queries N]

A page is timed from the query to its JSON, in CPU time, and each query is asked of both planners in turn.
"""

import argparse
import gc
import random
import tempfile
from dataclasses import fields, replace
from pathlib import Path

from benchmarks.costs import cpu_ms, print_markdown
from tests.needs import SHARED
from transit import Planner
from transit.gtfs.clean_feed import CleanFeed
from transit.gtfs.reading import read_feed
from transit.models.writing import as_json
from transit.network.building import build_network
from transit_data.demo_city import write_demo_city

FEEDS = {  # each with a busy date
    "translations/muroran-donan-bus-old": "2020-04-01",
    "feeds/sf-bart-2023": "",
    "fares/stark-sarta-v1": "2023-08-16",
    "fares/caltrain-2009-v1": "2009-03-04",
    "fares/compton-fares-v2": "2023-01-04",
    "translations/north-macedonia-rail": "2025-12-17",
}
WARM_UP = 20


def without_fares(feed: CleanFeed) -> CleanFeed:
    empty = CleanFeed()
    return replace(
        feed,
        **{each.name: getattr(empty, each.name) for each in fields(feed) if each.name.startswith("fare_")},
    )


def page(planner: Planner, origin: str, destination: str, time: str) -> None:
    as_json(planner.plan(origin, destination, time=time))


def measure(path: Path, day: str, queries: int) -> list[str]:
    feed, report = read_feed(path, force=True)
    planners = [Planner(build_network("f", each)) for each in (without_fares(feed), feed)]
    for planner in planners:
        planner.warm()
    gc.collect()
    gc.freeze()  # as a server does once its network is loaded
    network, chance, totals = planners[0].network, random.Random(16), [0.0, 0.0]
    called = [network.stops.id[stop] for stop in sorted(set(network.calls.stop.tolist()))]
    for number in range(-WARM_UP, queries):
        time = f"{day or report.summary.first_date}T{chance.randrange(6, 19):02}:{chance.randrange(60):02}"
        ends = chance.sample(called, 2)
        for which in (0, 1) if number % 2 else (1, 0):
            taken = cpu_ms(page, planners[which], *ends, time)
            totals[which] += taken * (number >= 0)
    plain, priced = (total / queries for total in totals)
    rules = len(feed.fare_rules) + len(feed.fare_leg_rules)
    return [path.stem, f"{rules:,}", f"{plain:.2f}", f"{priced:.2f}", f"{priced / plain - 1:+.1%}"]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--queries", type=int, default=300)
    queries = options.parse_args().queries
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(write_demo_city(Path(folder) / "demo"), "2026-10-14", queries)]
    rows += [measure(SHARED / f"{name}.zip", day, queries) for name, day in FEEDS.items()]
    headers = ["feed", "fare rules", "without, ms", "with fares, ms", "added"]
    print_markdown(f"The mean of {queries} default pages.", headers, rows)


if __name__ == "__main__":
    main()
