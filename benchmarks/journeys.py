"""Journey queries beside pynigiri's and cafein's, in one run, on fresh random trips.

    python -m benchmarks.journeys [--queries 300] [--seed N] [--days-later N] [--only NETWORK ...]
                                  [--parts race kinds riders ideas] [--chart FILE] [--keep FOLDER]

It imports the networks, then prints the race, the other kinds of query, riders with their own settings and
dates, and what each idea in the search buys. With `--keep`, databases in that folder are used again.
"""

import argparse
import gc
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import door_to_door
from benchmarks.chart import draw_race
from benchmarks.costs import megabytes, print_markdown
from benchmarks.peer import Peer, quiet
from benchmarks.towns import SOURCES, Town, Trip, opened, timed
from benchmarks.workload import use_empty_cache
from transit import Planner
from transit.routing.tuning import Tuning
from transit.routing.workspace import TooMuchWorkError

_WINDOWS = {"one departure": 0, "one hour": 3600}
_TRIPS_FOR_KINDS, _DATES = 150, 30
_TRIPS_PER_TURN = 100  # so many that a rider finds little of the last one's trips in the processor's caches
_Riders = dict[str, Callable[[int, Trip], dict[str, Any]]]  # by name: the keywords for a trip of some number
_UNGUIDED = {"time_bound": False, "transfer_bound": False, "last_ride": False, "labels_per_turn": 0}
_IDEAS = {
    "No heuristic, no elimination": Tuning(**_UNGUIDED, elimination=False),
    "No heuristic": Tuning(**_UNGUIDED),
    "Time bound": Tuning(**_UNGUIDED | {"time_bound": True}),
    "Transfer bound": Tuning(**_UNGUIDED | {"transfer_bound": True}),
    "Both bounds": Tuning(last_ride=False, labels_per_turn=0),
    "And the wait for the last ride": Tuning(labels_per_turn=0),
    "And the perimeter: the default": Tuning(),
    "The default without elimination": Tuning(elimination=False),
}


class Race(NamedTuple):
    name: str
    ours: Sequence[float]  # milliseconds
    theirs: Sequence[float]

    def cells(self, percentile: int) -> list[str]:
        ours, theirs = np.percentile(self.ours, percentile), np.percentile(self.theirs, percentile)
        return [f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"]


def race_pynigiri(town: Town) -> Iterator[Race]:
    """The two take turns at every query, so neither finds the processor's caches as it left them."""
    peer = Peer(town.zips, 0 if town.is_flat else 400, town.day, town.source.peer_days)
    for kind, window in _WINDOWS.items():
        ask, ours, theirs = town.asker(town.planner.plan, window=window), [], []
        for trip in town.trips:
            query = peer.query(trip.origin, trip.destination, int(trip.time.timestamp()), window)
            with quiet():
                taken, expected = timed(peer.route, query)
            theirs.append(taken)
            taken, plan = timed(ask, trip)
            ours.append(taken)
            arrivals = sorted((int(own.arrival.timestamp()) // 60, own.transfers) for own in plan.journeys)
            if (
                town.is_flat
                and not window
                and arrivals != sorted((j.dest_time, j.transfers) for j in expected)
            ):
                sys.exit(f"pynigiri answers {trip} otherwise.")
        yield Race(f"{town.name}, {kind}", ours, theirs)


def race_cafein(folder: Path, count: int) -> Race:
    """Both find the earliest journeys between two points, with walks of up to 1000 m and their shapes."""
    from cafein import TransportNetwork

    city = door_to_door.CITIES["helsinki"]
    peer = TransportNetwork.from_gtfs([str(city.feed)], osm_pbf=str(city.street_map))
    walking = {"walking_speed_kmph": 1.3 * 3.6, "max_walking_time": timedelta(seconds=round(1000 / 1.3))}
    with closing(opened("helsinki", [city.feed, city.street_map], folder)) as planner:
        turns = [
            (
                timed(planner.plan, origin, destination, time=time, window=0)[0],
                timed(peer.route_between_coordinates, origin, destination, time, **walking)[0],
            )
            for origin, destination, time in door_to_door.random_trips(planner, city.date, 2 * count)
        ]
    return Race("Helsinki door to door, beside cafein", *zip(*turns[count:], strict=True))


def kinds_of_query(town: Town) -> dict[str, str]:
    """The median of each kind, and its ratio to one departure's. The kinds take turns."""
    planner, plan = town.planner, partial(town.planner.plan, window=0)
    askers = {
        "`window=0`": town.asker(plan),
        "`arrive_by`": town.asker(plan, arrive_by=True),
        "A default page": town.asker(planner.plan),
        "`/v1/best`": town.asker(planner.best),
        "`/v1/ways`": town.asker(planner.ways),
        "`/v1/best` in the rain": town.asker(partial(_unless_too_much_work, planner.best), prefer="rain"),
        "`window=0` by a `via`": town.asker(town.by_halfway_stop(plan)),
        "`/v1/ways` by a `via`": town.asker(
            town.by_halfway_stop(partial(_unless_too_much_work, planner.ways))
        ),
        "`wheelchair`": town.asker(plan, wheelchair=True),
        "No answer: `max_transfers=0`": town.asker(plan, max_transfers=0),
    }
    trips = town.trips[:_TRIPS_FOR_KINDS]
    # Each kind starts at another trip, so that none finds the memory that the last has just read.
    turns = [
        [timed(ask, trips[(turn + 7 * kind) % len(trips)]) for kind, ask in enumerate(askers.values())]
        for turn in range(len(trips))
    ]
    cells, usual = {}, 0.0
    for kind, results in zip(askers, zip(*turns, strict=True), strict=True):
        median, refused = np.median([taken for taken, _ in results]), [own for _, own in results].count(None)
        usual = usual or float(median)
        cells[kind] = f"{median:.2f} ({median / usual:.1f}×)" + (f", {refused} refused" if refused else "")
    return cells


def _unless_too_much_work(ask: Callable[..., Any], *ends: str, **query: Any) -> Any:
    with suppress(TooMuchWorkError):
        return ask(*ends, **query)


def report_riders(town: Town, seed: int) -> None:
    """The first pass makes the tables. The second has other trips and newly drawn settings.

    Default and own settings take turns of some trips each. Other dates come last, since they would push the
    default's tables out of memory.
    """
    chance = random.Random(seed)

    def own_settings(number: int, trip: Trip) -> dict[str, Any]:
        return {
            "time": trip.time,
            "walk_speed": chance.uniform(0.8, 2),
            "min_transfer": chance.randrange(301),
            "max_transfer_walk": chance.uniform(100, 1000),
            "modes": chance.sample(["bus", "subway", "rail", "tram", "ferry"], chance.randint(3, 5)),
        }

    on_one_date: _Riders = {
        "Default settings": lambda number, trip: {"time": trip.time},
        "Own speed, change time, limit and modes": own_settings,
    }
    on_many_dates: _Riders = {
        f"{_DATES} dates in turn": lambda number, trip: {"time": trip.time - timedelta(number % _DATES - 10)}
    }
    return_trips = [Trip(trip.destination, trip.origin, trip.time) for trip in town.trips]
    rows, usual = [], 0.0
    for riders in (on_one_date, on_many_dates):
        passes = [_mean_times(town.planner, trips, riders) for trips in (return_trips, town.trips)]
        for name, first, second in zip(riders, *passes, strict=True):
            usual = usual or second
            rows.append(
                [name, f"{first:.1f}", f"{second:.2f}", f"{second / usual:.2f}×", f"{megabytes('VmRSS'):.0f}"]
            )
    print_markdown(
        f"Riders on {town.name}, one departure. Mean milliseconds.",
        ["Riders", "Making tables", "Then", "Ratio", "MB in this process"],
        rows,
    )


def _mean_times(planner: Planner, trips: Sequence[Trip], riders: _Riders) -> list[float]:
    gc.collect()  # A full collection that fell within one pass would add a fifth to its mean.
    totals = dict.fromkeys(riders, 0.0)
    for first in range(0, len(trips), _TRIPS_PER_TURN):
        for name, keywords in riders.items():
            for number, trip in enumerate(trips[first : first + _TRIPS_PER_TURN], first):
                ends = trip.origin, trip.destination
                totals[name] += timed(planner.plan, *ends, window=0, **keywords(number, trip))[0]
    return [total / len(trips) for total in totals.values()]


def report_ideas(town: Town) -> None:
    rows = []
    for idea, tuning in _IDEAS.items():
        answer = town.asker(Planner(town.planner.network, tuning=tuning).plan, window=0)
        answers = [timed(answer, trip) for trip in town.trips[:_TRIPS_FOR_KINDS]]
        figures = [(plan.stats.expanded, plan.stats.generated, taken) for taken, plan in answers]
        expanded, generated, taken = np.median(figures, axis=0)
        rows.append([idea, f"{expanded:,.0f}", f"{generated:,.0f}", f"{taken:.2f}"])
    print_markdown(
        f"What each idea buys on {town.name}, one departure. Medians.",
        ["Search", "Expanded", "Generated", "ms"],
        rows,
    )


def main() -> None:
    options, parts = argparse.ArgumentParser(description=__doc__), ["race", "kinds", "riders", "ideas"]
    options.add_argument("--queries", type=int, default=300)
    options.add_argument("--seed", type=int, default=random.randrange(10**6))
    options.add_argument("--days-later", type=int, default=0, help="Days after each network's usual date.")
    options.add_argument("--only", nargs="+", choices=[*SOURCES, "helsinki"], default=[*SOURCES, "helsinki"])
    options.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options.add_argument("--chart", type=Path)
    options.add_argument("--keep", type=Path)
    chosen, races, kinds = options.parse_args(), list[Race](), {}
    print(f"Seed {chosen.seed}; {chosen.queries} queries on each network.")
    with TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch))
        folder = chosen.keep or Path(scratch)
        for name in filter(SOURCES.__contains__, chosen.only):
            town = Town(name, folder, chosen.queries, chosen.seed, chosen.days_later)
            with closing(town.planner):
                if "riders" in chosen.parts and not town.is_flat:
                    report_riders(town, chosen.seed + 1)
                if "race" in chosen.parts:
                    races += race_pynigiri(town)
                if "kinds" in chosen.parts and not town.is_flat:
                    kinds[name] = kinds_of_query(town)
                if "ideas" in chosen.parts and name == "nyc-flat":
                    report_ideas(town)
        if "race" in chosen.parts and "helsinki" in chosen.only:
            races.append(race_cafein(folder, chosen.queries))
    if races:
        print_markdown(
            "`Planner.plan` with legs, beside the peer. Milliseconds.",
            ["Queries", "Median", "Peer", "Faster", "p95", "Peer", "Faster"],
            ([race.name, *race.cells(50), *race.cells(95)] for race in races),
        )
    if kinds:
        rows = ([kind, *(own[kind] for own in kinds.values())] for kind in next(iter(kinds.values())))
        print_markdown("Kinds of query. Median milliseconds.", ["Query", *kinds], rows)
    if chosen.chart:
        draw_race({race.name: (np.median(race.ours), np.median(race.theirs)) for race in races}, chosen.chart)


if __name__ == "__main__":
    main()
