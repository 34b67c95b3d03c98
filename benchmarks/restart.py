"""A server's restart to /ready and its memory on New York's seven feeds, beside pynigiri's load of them.

    python -m benchmarks.restart [--db URL] [--rounds 3]

Without `--db`, which must hold just those feeds, it imports them first. Linux only.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle
from statistics import median
from typing import NamedTuple

from benchmarks import new_york
from benchmarks.costs import print_markdown
from benchmarks.workload import Trip, as_parameters, database, random_trips
from tests.servers import serving
from transit.base.days import DAY

# The queries of a round take these days after 2026-10-14 in turn.
_ROUNDS_OF_DATES = ((0,), (3,), (0, 1), (0, 1, 2, 3, 4))

# A bare interpreter, so that none of our libraries counts against the peer.
_PEER = """
import datetime, json, pathlib, sys, time
from benchmarks.peer import Peer

def megabytes():
    return int(pathlib.Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024

zips, trips = json.load(sys.stdin)
wall, cpu = time.perf_counter(), time.process_time()
peer = Peer([pathlib.Path(path) for path in zips], 400, datetime.date(2026, 10, 14), 1)
loaded = [time.perf_counter() - wall, time.process_time() - cpu, megabytes()]
for trip in trips:
    peer.route(peer.query(*trip, 0))
print(json.dumps([*loaded, megabytes(), megabytes()]))
"""


class Start(NamedTuple):
    seconds: float
    cpu_seconds: float
    ready_mb: float  # the largest process's resident set
    busy_mb: float  # the most of that after any of the rounds of queries
    all_mb: float  # of all its processes, with a page that they share counted once


def start_peer(trips: Sequence[Trip]) -> Start:
    given = json.dumps([[str(path) for path in new_york.zips()], trips])
    done = subprocess.run([sys.executable, "-c", _PEER], input=given, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"pynigiri failed:\n{done.stderr[-2000:]}")
    return Start(*json.loads(done.stdout.splitlines()[-1]))


def start_server(db: str, workers: int, trips: Sequence[Trip]) -> Start:
    began = time.perf_counter()
    with serving("--db", db, "--workers", workers) as server:
        seconds, cpu_seconds = time.perf_counter() - began, server.cpu_seconds()

        def largest_mb() -> float:
            return float(max(process.memory_info().rss for process in server.processes())) / 2**20

        ready_mb = busy_mb = largest_mb()
        for days_later in _ROUNDS_OF_DATES:
            for (origin, destination, moment), days in zip(trips, cycle(days_later)):
                parameters = as_parameters((origin, destination, moment + days * DAY)) | {"window": 0}
                # A new connection for each, to reach every worker.
                answer = server.client.get("/v1/plan", params=parameters, headers={"Connection": "close"})
                answer.raise_for_status()
            busy_mb = max(busy_mb, largest_mb())
        files: dict[str, int] = {}
        own = 0
        for process in server.processes():
            for region in process.memory_maps():
                own += region.anonymous
                files[region.path] = max(files.get(region.path, 0), region.rss - region.anonymous)
        return Start(seconds, cpu_seconds, ready_mb, busy_mb, (own + sum(files.values())) / 2**20)


def report(db: str, rounds: int) -> None:
    trips = random_trips(db, 200)
    start_server(db, 1, [])  # The first start on a machine compiles, and is no restart.
    turns = [
        (start_peer(trips), start_server(db, 1, trips), start_server(db, 2, trips)) for _ in range(rounds)
    ]
    peer, one, two = (Start(*map(median, zip(*starts, strict=True))) for starts in zip(*turns, strict=True))

    def beside_peer(start: Start) -> Iterator[str]:
        for ours, theirs, digits in zip(start, peer, (1, 1, 0, 0, 0), strict=True):
            yield f"{ours:.{digits}f}" + ("" if start is peer else f" ({ours / theirs:.2f}×)")

    starts = {"pynigiri's load": peer, "transit serve": one, "transit serve --workers 2": two}
    print_markdown(
        f"Starting on New York's seven feeds: medians of {rounds}. Memory is the largest process's resident "
        f"set. At /ready a server holds today's runs; then come rounds of {len(trips)} queries on one, two "
        "and five other dates, and the most after any round counts.",
        ["Start", "Seconds", "CPU seconds", "MB when ready", "MB after queries", "MB, all processes"],
        ([name, *beside_peer(start)] for name, start in starts.items()),
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--db", metavar="URL")
    options.add_argument("--rounds", type=int, default=3)
    chosen = options.parse_args()
    with database(chosen.db, new_york.zips()) as db:
        report(db, chosen.rounds)


if __name__ == "__main__":
    main()
