"""What a language and journey ids add to a page, and refreshing a journey beside planning it.

python -m benchmarks.apps ../shared/translations/tokyo-minato-chiibus.zip 2026-01-07 en
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import process_time
from unittest.mock import patch

from transit import Planner
from transit.answers.journey_ids import JourneyIds
from transit.gtfs.reading import read_feed
from transit.models.writing import as_json
from transit.network.building import build_network

_PAIRS, _ROUNDS = 100, 7
Task = Callable[[], object]


def _least_seconds(**groups: Sequence[Task]) -> dict[str, float]:
    """For each group, the mean of its tasks' best times. The groups take turns, so noise hits all alike."""
    best = {name: [float("inf")] * len(tasks) for name, tasks in groups.items()}
    for _ in range(_ROUNDS):
        for name, tasks in groups.items():
            for number, task in enumerate(tasks):
                start = process_time()
                task()
                best[name][number] = min(best[name][number], process_time() - start)
    return {name: sum(times) / len(times) for name, times in best.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feed", type=Path)
    parser.add_argument("date")
    parser.add_argument("lang")
    options = parser.parse_args()
    network = build_network("f", read_feed(options.feed)[0])
    planner, rng, time = Planner(network), random.Random(1), f"{options.date}T08:00"
    stops = [network.stops.id[stop] for stop in sorted(set(network.calls.stop.tolist()))]
    drawn = [rng.sample(stops, 2) for _ in range(_PAIRS)]
    found = [(pair, page) for pair in drawn if (page := planner.plan(*pair, time=time).journeys)]

    def page(pair: list[str], lang: str | None = None, window: int | None = None) -> bytes:
        return as_json(planner.plan(pair[0], pair[1], time=time, lang=lang, window=window))

    def refresh(id_: str) -> bytes:
        return as_json(planner.journey(id_))

    seconds = _least_seconds(
        page=[partial(page, pair) for pair, _ in found],
        translated=[partial(page, pair, options.lang) for pair, _ in found],
        one_departure=[partial(page, pair, window=0) for pair, _ in found],
        refresh=[partial(refresh, journeys[0].id) for _, journeys in found],
    )
    with patch.object(JourneyIds, "of", autospec=True, side_effect=JourneyIds.of) as making:
        for pair, _ in found:
            page(pair)
    ids = _least_seconds(id=[partial(JourneyIds.of, *call.args) for call in making.call_args_list])

    changed = sum(page(pair) != page(pair, options.lang) for pair, _ in found)
    print(f"{len(found)} of {_PAIRS} pairs have a journey; {changed} read differently in {options.lang}.")
    for name, own in (seconds | ids).items():
        print(f"{name.replace('_', ' '):<14}{1e6 * own:>8.1f} µs{own / seconds['page']:>8.3f} of a page")


if __name__ == "__main__":
    main()
