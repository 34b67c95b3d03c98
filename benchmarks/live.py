"""Applying 5,000 trip updates beside the server's start-up, and journey queries with them beside without.

    python -m benchmarks.live [--db URL] [--queries 300]

Without `--db` it first imports all of New York. Every update predicts every stop of its trip.
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
from google.transit.gtfs_realtime_pb2 import FeedMessage, TripDescriptor, TripUpdate

from benchmarks.costs import cpu_ms, print_markdown
from benchmarks.new_york import zips
from benchmarks.workload import database
from tests.servers import serving
from transit import Planner
from transit.network.calendar import day_of, day_start, services_on
from transit.network.runs import DatedRun, scheduled_run
from transit.network.tables import Network
from transit.realtime import LiveData, LiveSource
from transit_api import memory

TRIPS, ROUNDS = 5000, 7
DATE = date(2026, 10, 14)
DAY = day_of(DATE)
NOW = day_start("America/New_York", DAY) + 8 * 3600


def rush_hour_runs(network: Network) -> list[DatedRun]:
    running = np.flatnonzero(services_on(network, DAY)[network.trips.service[network.runs.trip]])
    nearest = running[np.argsort(np.abs(network.runs.start[running] - 8 * 3600), kind="stable")[:TRIPS]]
    return [scheduled_run(network, DAY, run) for run in nearest.tolist()]


def describe(network: Network, run: DatedRun, chance: random.Random, update: TripUpdate) -> None:
    """The delay wanders both ways. One run in a hundred is cancelled, and one stop in 500 skipped."""
    update.trip.trip_id, update.trip.start_date = run.trip_id.partition(":")[2], f"{DATE:%Y%m%d}"
    if chance.random() < 0.01:
        update.trip.schedule_relationship = TripDescriptor.CANCELED
        return
    delay, times = int(chance.expovariate(1 / 180)) - 30, run.times.tolist()
    for position, stop in enumerate(run.stops.tolist()):
        delay += chance.randint(-15, 20)
        call = update.stop_time_update.add(
            stop_id=network.stops.id[stop].partition(":")[2],
            stop_sequence=network.call_notes.stop_sequence.item(run.notes + position),
        )
        call.arrival.time, call.departure.time = times[2 * position] + delay, times[2 * position + 1] + delay
        if chance.random() < 0.002:
            call.schedule_relationship = TripUpdate.StopTimeUpdate.SKIPPED


def write_messages(network: Network, runs: list[DatedRun], folder: Path, seed: int) -> list[LiveSource]:
    """One file for each feed."""
    chance, messages = random.Random(seed), dict[str, FeedMessage]()
    for run in runs:
        feed = run.trip_id.partition(":")[0]
        if feed not in messages:
            messages[feed] = FeedMessage(header={"gtfs_realtime_version": "2.0", "timestamp": NOW + seed})
        describe(network, run, chance, messages[feed].entity.add(id=run.trip_id).trip_update)
    for feed, message in messages.items():
        (folder / feed).write_bytes(message.SerializeToString())
    return [LiveSource(feed, str(folder / feed)) for feed in messages]


def start_up_ms(db: str) -> float:
    """The CPU time of `transit serve` until it is ready."""
    with serving("--db", db) as server:
        return 1000 * server.cpu_seconds()


def compare_applying(planner: Planner, db: str, folder: Path) -> None:
    network = planner.network
    runs = rush_hour_runs(network)
    sources = write_messages(network, runs, folder, 0)
    alone, routed = LiveData(sources, max_age=0), planner.listen(sources, 30, 0)
    alone.follow(network)
    rounds = []
    for seed in range(ROUNDS):
        write_messages(network, runs, folder, seed)
        planner.plan(*(network.stops.id[run.stops.item(0)] for run in runs[:2]), time=moment(NOW), window=0)
        rounds.append((start_up_ms(db), cpu_ms(alone.poll), cpu_ms(routed.poll)))
    applied = sum(source.applied for source in routed.status().sources)
    size = sum(Path(source.location).stat().st_size for source in sources) / 2**20
    stops = sum(len(run.stops) for run in runs)
    title = f"{applied} of {len(runs)} trip updates applied: {stops:,} stops in {size:.1f} MB."
    start_up, reading, in_use = map(median, zip(*rounds, strict=True))
    steps = {
        "server start-up": start_up,
        "messages to live runs": reading,
        "the same, and the router prepared": in_use,
    }
    rows = ([step, f"{ms:.0f}", f"{ms / start_up:.3f}"] for step, ms in steps.items())
    print_markdown(title, ["step", "CPU ms", "× start-up"], rows)


def moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def compare_queries(planner: Planner, count: int) -> None:
    network, chance, rows = planner.network, random.Random(6), []
    served = np.unique(network.calls.stop).tolist()
    queries = [
        (
            [network.stops.id[stop] for stop in chance.sample(served, 2)],
            moment(NOW + chance.randint(-900, 900)),
        )
        for _ in range(count)
    ]
    kinds: dict[str, Callable[..., object]] = {
        "one departure": partial(planner.plan, window=0),
        "a page of five": planner.plan,
        "a board": lambda stop, _, **parameters: planner.departures(stop, **parameters),
    }
    for kind, ask in kinds.items():
        timed = [
            [cpu_ms(ask, *ends, time=when, realtime=live) for live in (False, True)]
            for ends, when in queries[:10] + queries
        ]
        without, with_live = zip(*timed[10:], strict=True)
        for average in (median, mean):
            figures = average(without), average(with_live), average(with_live) / average(without)
            rows.append([f"{kind}, {average.__name__}", *(f"{figure:.2f}" for figure in figures)])
    print_markdown(
        f"CPU time of {count} queries in the rush hour.", ["query", "timetable ms", "live ms", "ratio"], rows
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--db", help="a database that holds the nyc-mta feeds")
    options.add_argument("--queries", type=int, default=300)
    chosen = options.parse_args()
    memory.tune()  # This and `settle` are what a server does.
    with database(chosen.db, zips()) as db, closing(Planner.open(db)) as planner:
        planner.warm()
        memory.settle()
        with tempfile.TemporaryDirectory() as folder:
            compare_applying(planner, db, Path(folder))
        compare_queries(planner, chosen.queries)


if __name__ == "__main__":
    main()
