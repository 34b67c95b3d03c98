"""The time to the first journey on a machine that has compiled nothing, for the demo city and a real feed.

python -m benchmarks.first_start
"""

import time
from tempfile import TemporaryDirectory

from benchmarks.costs import print_markdown
from tests.needs import SHARED
from tests.servers import serving

_DEMO_TRIP = {"from": "Harbour Gate", "to": "University"}
_SUBWAY_TRIP = {"from": "Times Sq-42 St", "to": "Coney Island-Stillwell Av", "time": "2026-10-14T08:00"}


def first_journey(trip: dict[str, str], *sources: object) -> list[str]:
    began = time.perf_counter()
    with TemporaryDirectory() as cache, serving(*sources, env={"TRANSIT_CACHE": cache}) as server:
        assert server.get("/v1/plan", **trip).raise_for_status().json()["journeys"]
        seconds = time.perf_counter() - began
        own, *others = (sum(process.cpu_times()[:4]) for process in server.processes())
    return [f"{figure:.1f}" for figure in (seconds, own, sum(others))]


def main() -> None:
    rows = [
        ["The demo city", *first_journey(_DEMO_TRIP)],
        ["New York's subway", *first_journey(_SUBWAY_TRIP, SHARED / "feeds" / "nyc-mta-subway.zip")],
    ]
    headers = ["Network", "Seconds", "CPU seconds, server and import", "CPU seconds, compiling process"]
    print_markdown("`transit serve` to its first journey, import included.", headers, rows)


if __name__ == "__main__":
    main()
