"""Requests a second and latency over loopback, beside the same queries as plain Python calls.

    python -m benchmarks.http [--feed nyc-flat] [--db URL] [--seconds 10]

It needs `wrk` on PATH, which shares the machine's cores with the server. Without `--db`, it imports the feed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

from benchmarks.costs import cpu_ms, print_markdown
from benchmarks.workload import as_parameters, database, random_trips
from tests.needs import SHARED
from tests.servers import Server, serving
from transit import Planner
from transit.models.queries import PlanQuery
from transit.models.writing import as_json
from transit_api.parameters import Parameters

Given = TypeVar("Given")

_ONE_DEPARTURE = {"window": 0, "max_walk": 0, "max_transfer_walk": 0, "horizon": 86_400}
_WRK_SCRIPT = """
local paths, turn = {}, 0
for path in io.lines("paths.txt") do paths[#paths + 1] = path end
function request()
  turn = turn + 1
  return wrk.format("GET", paths[turn % #paths + 1])
end
function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests": %d, "seconds": %f, "failed": %d, "p50": %f, "p99": %f}',
    summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
"""


def cpu_ms_each(step: Callable[[Given], object], inputs: Sequence[Given]) -> float:
    def each() -> None:
        for given in inputs:
            step(given)

    return cpu_ms(each) / len(inputs)


def costs_in_process(planner: Planner, queries: Sequence[str]) -> dict[str, float]:
    """Mean CPU milliseconds for each step of a request that needs no socket."""
    parameters = Parameters(PlanQuery)
    raw = [query.encode() for query in queries]

    def plan(given: dict[str, Any]) -> Any:
        return planner.plan(given.pop("from"), given.pop("to"), **given)

    cpu_ms_each(plan, [parameters.read(query) for query in raw])  # makes the date's runs and bounds
    # Only a sample is kept: thousands of live results would slow the collector as no server's do.
    results = [plan(parameters.read(query)) for query in raw[:200]]
    return {
        "Planner.plan": cpu_ms_each(plan, [parameters.read(query) for query in raw]),
        "Reading the query string": cpu_ms_each(parameters.read, raw),
        "Writing JSON": cpu_ms_each(as_json, results),
    }


def under_load(server: Server, paths: Sequence[str], connections: int, seconds: int) -> dict[str, float]:
    before = server.cpu_seconds()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "load.lua").write_text(_WRK_SCRIPT)
        Path(folder, "paths.txt").write_text("\n".join(paths))
        command = [
            "wrk",
            "-t1",
            f"-c{connections}",
            f"-d{seconds}s",
            "--timeout=60s",
            "-sload.lua",
            server.url,
        ]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    if figures["failed"]:
        sys.exit(f"{figures['failed']} requests failed:\n{printed}")
    return figures | {"cpu": (server.cpu_seconds() - before) * 1000 / figures["requests"]}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--feed", choices=["nyc-flat", "subway-flat"], default="nyc-flat")
    options.add_argument("--db", metavar="URL", help="a database that holds the feed")
    options.add_argument("--seconds", type=int, default=10, help="for each row")
    chosen = options.parse_args()
    if not shutil.which("wrk"):
        sys.exit("this benchmark needs wrk on PATH")

    feed = SHARED / "bench" / f"{chosen.feed}.zip"
    with database(chosen.db, [feed]) as db:
        queries = [urlencode(as_parameters(trip) | _ONE_DEPARTURE) for trip in random_trips(db, 2000)]
        with closing(Planner.open(db)) as planner:
            planner.warm()
            costs = costs_in_process(planner, queries)
        paths, runs = [f"/v1/plan?{query}" for query in queries], {}
        for workers in (1, 2):
            with serving("--db", db, "--workers", workers) as server:
                for path in paths[: 500 * workers]:  # Each worker makes the date's runs and bounds.
                    server.client.get(path, headers={"Connection": "close"}).raise_for_status()
                for connections in (1, 16):
                    runs[workers, connections] = under_load(server, paths, connections, chosen.seconds)
                if workers == 1:
                    empty = under_load(server, ["/v1/alerts"], 1, 2)["cpu"]
                    costs["An empty answer: uvicorn, FastAPI, the hop to a thread, metrics, the log"] = empty
    report(runs, costs)


def report(runs: dict[tuple[int, int], dict[str, float]], costs: dict[str, float]) -> None:
    calls = 1000 / costs["Planner.plan"]
    rows = []
    for setup, run in runs.items():
        rate = run["requests"] / run["seconds"]
        times = (f"{run[name]:.2f}" for name in ("p50", "p99", "cpu"))
        rows.append([*map(str, setup), f"{rate:.0f}", f"{rate / calls:.2f}", *times])
    print_markdown(
        f"/v1/plan on {os.cpu_count()} cores. One Python thread makes {calls:.0f} such calls a second.",
        ["Workers", "Connections", "Requests a second", "× the thread", "p50 ms", "p99 ms", "CPU ms"],
        rows,
    )
    whole = runs[1, 1]["cpu"]
    costs = costs | {"The rest: sending the body, and colder processor caches": whole - sum(costs.values())}
    print_markdown(
        "The mean CPU time of a request, with one worker and one connection. The last is a difference.",
        ["Step", "ms", "Share"],
        ([step, f"{ms:.3f}", f"{ms / whole:.0%}"] for step, ms in costs.items()),
    )


if __name__ == "__main__":
    main()
