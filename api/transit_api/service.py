"""A worker's planner: loaded in the background, then kept up with the database."""

import logging
import threading
from contextlib import ExitStack, closing, nullcontext
from typing import TYPE_CHECKING

from transit.base.memory import give_back
from transit.models.errors import StoreError, TransitError
from transit.settings import Settings
from transit_api import memory
from transit_api.refusals import UnavailableError
from transit_api.roll_call import RollCall

if TYPE_CHECKING:
    from transit.planner import Planner

_log = logging.getLogger(__name__)
# The seconds to wait for each of these:
_LONGEST_REJOIN = 45  # a new worker's timetable, before it takes connections all the same
_FIRST_LIVE_DATA = 2  # the first live messages, before answering without them
_LAST_ANSWERS = 1  # the requests that still use a replaced timetable


class Service:
    def __init__(self, settings: Settings, planner: "Planner | None" = None) -> None:
        """Given a `planner`, it serves that one as it is and does nothing in the background."""
        self.planner = planner
        self.trouble: str | None = None  # why the last look at the database failed
        self.draining = False  # told to stop, but still answering
        self._settings = settings
        self._roll_call = settings.run_folder and RollCall(
            settings.run_folder, settings.workers, settings.ready_message
        )
        self._ready = planner is not None
        self._loaded = threading.Event()
        self._stopping = threading.Event()
        self._held = ExitStack()

    @property
    def ready(self) -> bool:
        if not self._ready and self.planner is not None:
            self._ready = not self._roll_call or self._roll_call.complete
        return self._ready and not self.draining

    def ready_planner(self) -> "Planner":
        if self.planner is None:
            raise self.not_ready()
        return self.planner

    def not_ready(self) -> UnavailableError:
        if self.draining:
            return UnavailableError("the server is stopping")
        # The cause may name the database's host, which riders must not see.
        if self.trouble:
            return UnavailableError("waiting for a timetable in the database; the server's log says why")
        return UnavailableError("the timetable is loading")

    def start(self) -> None:
        if self.planner is not None:
            return
        # A daemon, because compiling or a hung connection must not hold up a shutdown.
        threading.Thread(target=self._follow, name="timetable", daemon=True).start()
        if self._roll_call and self._roll_call.complete:
            # This worker replaces one that died. While it waits here, the others get all connections.
            self._loaded.wait(_LONGEST_REJOIN)

    def stop(self) -> None:
        self._stopping.set()
        self._held.close()

    def _follow(self) -> None:
        while not self._stopping.is_set():
            try:
                if self.planner is None:
                    self._load()
                elif self.planner.refresh():
                    _log.info("now serving %s", _versions(self.planner))
                    self._stopping.wait(_LAST_ANSWERS)
                    memory.settle()
            except Exception as error:
                self._report(error)
            else:
                if self.trouble:
                    _log.info("the database is readable again")
                self.trouble = None
            give_back()
            self._stopping.wait(self._settings.refresh_interval)

    def _load(self) -> None:
        from transit.planner import Planner

        settings = self._settings
        with self._roll_call.loading() if self._roll_call else nullcontext(), ExitStack() as opened:
            planner = opened.enter_context(closing(Planner.open(settings.db)))
            if not planner.feeds().feeds:  # A first import has made the tables, and not yet filled them.
                raise StoreError("The database holds no feed. Run `transit import FEED` first.")
            self.trouble = None
            planner.warm(while_compiling=settings.is_first_start)
            if sources := settings.live_sources():
                live = planner.listen(sources, settings.realtime_interval, settings.realtime_max_age)
                opened.callback(live.stop)
                live.start(patience=_FIRST_LIVE_DATA)
            memory.settle()
            self._held = opened.pop_all()
            self.planner = planner
            _log.info("serving %s", _versions(planner))
        self._loaded.set()

    def _report(self, error: Exception) -> None:
        """Log a failure once, however long it lasts."""
        expected = isinstance(error, TransitError)
        trouble = str(error) if expected else f"unexpected {type(error).__name__}"
        if trouble != self.trouble:
            meanwhile = "waiting for a timetable" if self.planner is None else "keeping the loaded timetable"
            _log.warning("%s: %s", meanwhile, trouble, exc_info=None if expected else error)
        self.trouble = trouble


def _versions(planner: "Planner") -> str:
    return ", ".join(f"{feed.name} version {feed.version}" for feed in planner.feeds().feeds) or "no feed"
