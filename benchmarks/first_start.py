"""The time to the demo city's first journey on a machine that has compiled nothing.

python -m benchmarks.first_start
"""

import time
from tempfile import TemporaryDirectory

from benchmarks.costs import print_markdown
from tests.servers import serving


def first_journey(cache: str) -> list[str]:
    began = time.perf_counter()
    with serving(env={"TRANSIT_CACHE": cache}) as server:
        plan = server.get("/v1/plan", **{"from": "Harbour Gate", "to": "University"}).raise_for_status()
        assert plan.json()["journeys"]
        seconds = time.perf_counter() - began
        own, *others = (sum(process.cpu_times()[:4]) for process in server.processes())
    return [f"{figure:.1f}" for figure in (seconds, own, sum(others))]


def main() -> None:
    with TemporaryDirectory() as cache:
        rows = [["Empty", *first_journey(cache)]]
    headers = ["Cache", "Seconds", "CPU seconds, server and import", "CPU seconds, compiling process"]
    print_markdown("`transit serve` to its first journey.", headers, rows)


if __name__ == "__main__":
    main()
