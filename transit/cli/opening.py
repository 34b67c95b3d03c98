"""The planner that a command asks its question of."""

import gc
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from transit.base.memory import collector_paused
from transit.cli.feeds import NO_FEEDS
from transit.models.errors import StoreError

if TYPE_CHECKING:
    from transit.planner import Planner


@contextmanager
def open_planner(db: str) -> Iterator["Planner"]:
    """Raises `StoreError` for a database with no feeds."""
    with collector_paused():
        from transit.planner import Planner  # It is slow to load, and `--help` must not wait for it.

        opened = Planner.open(db)
        gc.freeze()  # All this lasts as long as the command, so no collection need look at it.
    with closing(opened) as planner:
        if not planner.feeds().feeds:
            raise StoreError(NO_FEEDS)
        yield planner
