"""Requests a second and latency over loopback, beside the same queries as plain Python calls.

    python -m benchmarks.http [--feed nyc-flat] [--seconds 10]

It needs `wrk` on PATH, which shares the machine's cores with the server.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

import psutil
import uvloop
from starlette.types import Message

from tests.needs import SHARED
from tests.servers import TRANSIT, Server, serving
from transit import Planner
from transit.cli.options import print_table
from transit.cli.settings import Settings
from transit.models.queries import PlanQuery
from transit_api.app import create_app
from transit_api.parameters import Parameters
from transit_api.rest import as_json

Given = TypeVar("Given")
Made = TypeVar("Made")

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


def random_queries(planner: Planner, count: int) -> list[str]:
    """Query strings for one departure, with the settings of the flat feeds."""
    chance, ids = random.Random(8), planner.network.stops.id
    fixed = {"window": 0, "max_walk": 0, "max_transfer_walk": 0, "horizon": 86_400}
    queries = []
    for _ in range(count):
        origin, destination = (ids[row] for row in chance.sample(range(len(ids)), 2))
        when = f"2026-10-14T{chance.randrange(6, 22):02d}:{chance.randrange(60):02d}"
        queries.append(urlencode({"from": origin, "to": destination, "time": when} | fixed))
    return queries


def cpu_ms_each(step: Callable[[Given], Made], inputs: Sequence[Given]) -> float:
    start = time.process_time()
    for given in inputs:
        step(given)
    return (time.process_time() - start) * 1000 / len(inputs)


def costs_in_process(planner: Planner, queries: Sequence[str]) -> dict[str, float]:
    """Mean CPU milliseconds for each step of a request that needs no socket."""
    parameters = Parameters(PlanQuery)
    raw = [query.encode() for query in queries]

    def plan(given: dict[str, Any]) -> Any:
        return planner.plan(given.pop("from"), given.pop("to"), **given)

    # Only a sample is kept: thousands of live results would slow the collector as no server's do.
    results = [plan(parameters.read(query)) for query in raw[:200]]
    costs = {
        "Planner.plan": cpu_ms_each(plan, [parameters.read(query) for query in raw]),
        "reading the query string": cpu_ms_each(parameters.read, raw),
        "writing JSON": cpu_ms_each(as_json, results),
    }
    whole = uvloop.run(_through_the_app(planner, raw))
    return costs | {"FastAPI, metrics and the hop to a thread": whole - sum(costs.values())}


async def _through_the_app(planner: Planner, query_strings: Sequence[bytes]) -> float:
    app = create_app(Settings(request_log=False), planner)

    async def send(message: Message) -> None:
        assert message.get("status", 200) == 200

    start = time.process_time()
    for query in query_strings:
        scope = {"type": "http", "method": "GET", "path": "/v1/plan", "query_string": query, "headers": []}
        await app(scope, asyncio.Queue[Message]().get, send)
    return (time.process_time() - start) * 1000 / len(query_strings)


def under_load(server: Server, connections: int, seconds: int, folder: Path) -> dict[str, float]:
    parent = psutil.Process(server.process.pid)
    family = [parent, *parent.children(recursive=True)]

    def cpu_seconds() -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in family))

    before = cpu_seconds()
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", "load.lua", server.url]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    if figures["failed"]:
        sys.exit(f"{figures['failed']} requests failed:\n{printed}")
    return figures | {
        "cpu": (cpu_seconds() - before) * 1000 / figures["requests"],
        "memory": sum(process.memory_full_info().pss for process in family) / 2**20,
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--feed", choices=["nyc-flat", "subway-flat"], default="nyc-flat")
    options.add_argument("--seconds", type=int, default=10, help="for each row")
    chosen = options.parse_args()
    if not shutil.which("wrk"):
        sys.exit("this benchmark needs wrk on PATH")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        db = f"sqlite:///{folder / 'transit.db'}"
        subprocess.run([*TRANSIT, "import", SHARED / "bench" / f"{chosen.feed}.zip", "--db", db], check=True)
        with closing(Planner.open(db)) as planner:
            planner.warm()
            queries = random_queries(planner, 2000)
            costs = costs_in_process(planner, queries)
        (folder / "load.lua").write_text(_WRK_SCRIPT)
        (folder / "paths.txt").write_text("".join(f"/v1/plan?{query}\n" for query in queries))
        runs = {}
        for workers in (1, 2):
            with serving("--db", db, "--workers", workers) as server:
                under_load(server, 16, 2, folder)  # Each worker prepares the queries' date.
                for connections in (1, 16):
                    runs[workers, connections] = under_load(server, connections, chosen.seconds, folder)
    report(runs, costs)


def report(runs: dict[tuple[int, int], dict[str, float]], costs: dict[str, float]) -> None:
    calls = 1000 / costs["Planner.plan"]
    print(f"\n{os.cpu_count()} cores. One Python thread makes {calls:.0f} Planner.plan calls a second.\n")
    rows = []
    for setup, run in runs.items():
        rate = run["requests"] / run["seconds"]
        times = (f"{run[name]:.2f}" for name in ("p50", "p99", "cpu"))
        rows.append([*setup, f"{rate:.0f}", f"{rate / calls:.2f}", *times, f"{run['memory']:.0f}"])
    headers = ["workers", "connections", "requests/s", "× calls", "p50 ms", "p99 ms", "CPU ms", "PSS MB"]
    print_table(headers, rows)

    whole = runs[1, 1]["cpu"]
    costs = costs | {"uvicorn, sockets and the log": whole - sum(costs.values())}
    print("\nThe CPU time of a request, with one worker and one connection. The last two are differences.\n")
    print_table(
        ["step", "ms", "share"], ([step, f"{ms:.3f}", f"{ms / whole:.0%}"] for step, ms in costs.items())
    )


if __name__ == "__main__":
    main()
