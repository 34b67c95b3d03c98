"""The time and memory that a piece of work takes in a process of its own."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from tests.needs import SHARED

SMALL_FEED = SHARED / "feeds" / "cairns-sunbus.zip"
Figures = dict[str, float]
Result = TypeVar("Result")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the whole process so far


def cost_of(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    # Not getrusage, whose peak a process inherits from the one that started it.
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, megabytes("VmHWM"))


def megabytes(kind: str) -> float:
    """One of Linux's figures for this process's memory, such as `VmRSS`."""
    return int(Path("/proc/self/status").read_text().partition(f"{kind}:")[2].split()[0]) / 1024


def apart(measure: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def import_cost(url: str, feeds: Sequence[Path]) -> Cost:
    """The clock starts once the libraries are loaded and a small feed has gone through."""
    from transit.store import Store

    with TemporaryDirectory() as folder:
        Store(f"sqlite:///{folder}/small.db").import_feed(SMALL_FEED)
    return cost_of(lambda: Store(url).import_feeds(feeds))


def import_figures(file: Path, feeds: Sequence[Path]) -> Figures:
    from transit.store import Store

    cost = apart(import_cost, f"sqlite:///{file}", feeds)
    imported = Store(f"sqlite:///{file}").feeds()
    return {
        "Stops": sum(feed.stops for feed in imported),
        "Stop events": sum(feed.stop_events for feed in imported),
        "Import, s": cost.cpu_seconds,
        "Import, peak MB": cost.peak_mb,
        "Database, MB": file.stat().st_size / 2**20,
    }


def print_growth(title: str, names: tuple[str, str], small: Figures, large: Figures) -> None:
    def shown(figure: float) -> str:
        return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"

    rows = [
        (name, shown(small[name]), shown(large[name]), f"{large[name] / small[name]:.1f}") for name in small
    ]
    print_markdown(title, ("", *names, "Ratio"), rows)


def print_markdown(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (headers, ["---", *["---:"] * (len(headers) - 1)], *rows):
        print(f"| {' | '.join(row)} |", flush=True)
