"""Run a request's work off the event loop, for as long as its client waits and its time limit allows."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from starlette.requests import Request

from transit.models.errors import QueryError
from transit_api.pool import Job, Pool
from transit_api.refusals import OVERLOADED, HungUpError, UnavailableError

if TYPE_CHECKING:
    from transit.planner import Planner

Result = TypeVar("Result")
# Most answers are ready sooner, and so need no task that watches their client.
_UNWATCHED_SECONDS = 0.01


async def answer(request: Request, work: Callable[["Planner"], Result], heavy: bool = False) -> Result:
    """The result of `work(planner)`. Raises what `work` raises, `QueryError` or `UnavailableError`.

    `heavy` is for work that is known to take long. Any body of the request must have been read.
    """
    state = request.app.state
    pool: Pool = state.pool
    job, limit = Job(partial(work, state.service.ready_planner()), heavy), state.settings.time_limit
    loop, watchers = asyncio.get_running_loop(), list[asyncio.Task[None]]()
    try:
        async with asyncio.timeout(limit) as deadline:
            watching = loop.call_later(
                _UNWATCHED_SECONDS,
                lambda: watchers.append(loop.create_task(_expire_on_hang_up(request, deadline))),
            )
            try:
                return await pool.run(job)
            finally:
                watching.cancel()
                for watcher in watchers:
                    watcher.cancel()
    except TimeoutError:
        if any(watcher.done() for watcher in watchers):
            raise HungUpError("the client has hung up") from None
        if job.running_seconds < limit / 2:  # It spent most of its time waiting for others.
            raise UnavailableError(OVERLOADED) from None
        raise QueryError(
            f"this request takes longer than the server's time limit of {limit:g} s: "
            "ask for less at once, such as a shorter `window`, a lower `count` or shorter walks"
        ) from None


async def _expire_on_hang_up(request: Request, deadline: asyncio.Timeout) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    if not deadline.expired():
        deadline.reschedule(0)
