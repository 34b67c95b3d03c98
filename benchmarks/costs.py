"""Measures the time and memory that a piece of work takes, and prints the figures."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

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


def cpu_ms(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    start = time.process_time()
    work(*arguments, **keywords)
    return (time.process_time() - start) * 1000


def megabytes(kind: str) -> float:
    """One of Linux's figures for this process's memory, such as `VmRSS`."""
    return int(Path("/proc/self/status").read_text().partition(f"{kind}:")[2].split()[0]) / 1024


def apart(measure: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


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
