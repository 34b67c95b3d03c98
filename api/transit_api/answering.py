"""Run a request's work off the event loop, or refuse it at once when too many are waiting."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from starlette.requests import Request

from transit.models.errors import TransitError

if TYPE_CHECKING:
    from transit.planner import Planner

T = TypeVar("T")


class UnavailableError(TransitError):
    """The server is loading or overloaded. It answers 503 with `Retry-After`."""


class Pool:
    """Threads with a bounded queue. Only the event loop's thread calls it, so its count needs no lock."""

    def __init__(self, threads: int, queue: int) -> None:
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="answer")
        self._room = threads + queue

    async def run(self, work: Callable[["Planner"], T], planner: "Planner") -> T:
        if self._room == 0:
            raise UnavailableError("the server is overloaded; try again in a moment")
        self._room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work, planner)
        finally:
            self._room += 1

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


async def answer(request: Request, work: Callable[["Planner"], T]) -> T:
    """The result of `work(planner)`. Raises what `work` raises, or `UnavailableError`."""
    state = request.app.state
    pool: Pool = state.pool
    return await pool.run(work, state.service.ready_planner())
