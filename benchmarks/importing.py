"""Importing beside `gtfs_kit.read_feed`, and how importing and loading grow with the network.

    python -m benchmarks.importing [brooklyn] [growth] [tenfold] [--keep FILE]

Each measurement is a process of its own. The clock starts once its libraries are loaded and a small feed has
gone through; memory is the whole process's peak. `tenfold` takes several minutes, so it must be asked for.
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from tests.needs import SHARED

_ROUNDS = 3
_SMALL_FEED = SHARED / "feeds" / "cairns-sunbus.zip"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def _cost(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # Not getrusage, whose peak a process inherits from the one that started it.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return Cost(wall, cpu, int(peak) / 1024)


def _apart(measure: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def _peer(feed: Path) -> Cost:
    import gtfs_kit

    gtfs_kit.read_feed(_SMALL_FEED, dist_units="km")
    return _cost(lambda: gtfs_kit.read_feed(feed, dist_units="km"))


def _import(url: str, feeds: Sequence[Path]) -> Cost:
    from transit.store import Store

    with TemporaryDirectory() as folder:
        Store(f"sqlite:///{folder}/small.db").import_feed(_SMALL_FEED)
    return _cost(lambda: Store(url).import_feeds(feeds))


def _load(url: str, cache: Path) -> tuple[Cost, float]:
    """The cost of loading, and the megabytes that it adds to the process which no other can share."""
    import transit.search.compiled  # noqa: F401 (a server needs it anyway)
    from transit.store import Store

    os.environ["TRANSIT_CACHE"] = str(cache)
    before, loaded = psutil.Process().memory_info(), []
    cost = _cost(lambda: loaded.append(Store(url).load()))
    after = psutil.Process().memory_info()
    return cost, (after.rss - after.shared - before.rss + before.shared) / 2**20


def brooklyn(folder: Path) -> None:
    from tests.postgres import running

    feed, costs = SHARED / "feeds" / "nyc-mta-bus-brooklyn.zip", []
    with running() as postgres:
        for turn in range(_ROUNDS):
            urls = f"sqlite:///{folder}/{turn}.db", postgres.new_database()
            costs.append([_apart(_peer, feed), *(_apart(_import, url, [feed]) for url in urls)])
    best = [min(rounds) for rounds in zip(*costs, strict=True)]
    print(f"\nBrooklyn, best of {_ROUNDS}. CPU time leaves out the PostgreSQL server's.")
    print(f"{'':28}{'s':>7}{'ratio':>7}{'CPU s':>7}{'ratio':>7}{'peak MB':>9}")
    for name, cost in zip(
        ("gtfs_kit.read_feed", "import to SQLite", "import to PostgreSQL"), best, strict=True
    ):
        print(
            f"{name:28}{cost.seconds:7.1f}{cost.seconds / best[0].seconds:7.1f}"
            f"{cost.cpu_seconds:7.1f}{cost.cpu_seconds / best[0].cpu_seconds:7.1f}{cost.peak_mb:9.0f}"
        )


def growth(folder: Path, sizes: Sequence[float], keep: Path | None) -> None:
    from benchmarks.new_york import side_by_side, thinned, zips
    from transit.store import Store

    print("\nNew York on SQLite. A first load joins the feeds; later ones map the shared arrays.")
    print("`own MB` is what the first load leaves in its process that no other shares.")
    headers = "size,stops,M events,import s,CPU s,CPU s/M,peak MB,file MB,1st load s,load s,shared MB,own MB"
    print("".join(f"{header:>11}" for header in headers.split(",")))
    for size in sizes:
        with TemporaryDirectory(dir=folder) as name:
            here, url = Path(name), f"sqlite:///{name}/transit.db"
            if size == 1:
                feeds = zips()
            else:
                feeds = thinned(here, round(size * 10)) if size < 1 else side_by_side(here, round(size))
            cost = _apart(_import, url, feeds)
            (first, own), (later, _) = _apart(_load, url, here), _apart(_load, url, here)
            held = Store(url).feeds()
            millions = sum(feed.stop_events for feed in held) / 1e6
            file, shared = (next(here.glob(kind)).stat().st_size / 2**20 for kind in ("*.db", "networks/*"))
            print(
                f"{size:11g}{sum(feed.stops for feed in held):11}{millions:11.2f}{cost.seconds:11.1f}"
                f"{cost.cpu_seconds:11.1f}{cost.cpu_seconds / millions:11.1f}{cost.peak_mb:11.0f}{file:11.0f}"
                f"{first.seconds:11.2f}{later.seconds:11.3f}{shared:11.0f}{own:11.0f}",
                flush=True,
            )
            if keep:
                shutil.move(here / "transit.db", keep)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["brooklyn", "growth"])
    parser.add_argument("--keep", type=Path, help="save the largest database here")
    options = parser.parse_args()
    if unknown := set(options.parts) - {"brooklyn", "growth", "tenfold"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    sizes = [0.1, 0.3, 1] * ("growth" in options.parts) + [10] * ("tenfold" in options.parts)
    with TemporaryDirectory() as folder:
        if "brooklyn" in options.parts:
            brooklyn(Path(folder))
        if sizes:
            growth(Path(folder), sizes, options.keep)


if __name__ == "__main__":
    main()
