"""Polls the sources and publishes what they say as one view."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf
from threading import Event, Lock, Thread
from typing import NamedTuple

from transit.graph.network import Network
from transit.models.errors import FeedError
from transit.models.live import Realtime
from transit.realtime.messages import read_message
from transit.realtime.overlay import Overlay, Reading
from transit.realtime.source_state import SourceState
from transit.realtime.sources import LiveSource
from transit.realtime.view import NO_LIVE, LiveView

log = logging.getLogger(__name__)
_EXPIRY_CHECK = 0.25  # seconds between two looks for a message that has grown too old
_GRACE = 2.0  # how long queries leave it to the background to drop such a message


class _Published(NamedTuple):
    """Replaced as a whole, so that readers need no lock."""

    overlay: Overlay | None
    states: tuple[SourceState, ...]
    used: tuple[Reading, ...] = ()
    view: LiveView = NO_LIVE
    expires: float = inf


class LiveData:
    """`on_change` is called before a new view is published, so that the router can prepare for it."""

    def __init__(
        self,
        sources: Sequence[LiveSource],
        interval: float = 30,
        max_age: float = 600,
        on_change: Callable[[Network, LiveView], None] = lambda network, view: None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        if not (0 < interval < inf and max_age >= 0):
            raise FeedError("The interval of live data must be above 0, and its greatest age at least 0.")
        self._sources, self._interval, self._max_age = tuple(sources), interval, max_age
        self._on_change, self._clock = on_change, clock
        self._published = _Published(None, tuple(map(SourceState, sources)))
        self._changing = Lock()  # never held while fetching
        self._stopping: Event | None = None

    def follow(self, network: Network) -> None:
        """Lay the messages over `network` from now on, starting with those at hand."""
        with self._changing:
            overlay = Overlay(network)
            self._publish(overlay, [self._reread(overlay, state) for state in self._published.states])

    def start(self) -> None:
        """Poll in the background, each source in its own thread."""
        if self._stopping is None:
            stopping = self._stopping = Event()
            for number in range(len(self._sources)):
                Thread(target=self._keep_polling, args=(number, stopping), name="live", daemon=True).start()
            Thread(target=self._keep_expiring, args=(stopping,), name="live-expiry", daemon=True).start()

    def stop(self) -> None:
        """End the polling. A download under way is not waited for; what it brings is dropped."""
        with self._changing:
            if self._stopping is not None:
                self._stopping.set()
                self._stopping = None

    def poll(self) -> None:
        """Poll every source once, and wait for them all."""
        with ThreadPoolExecutor(len(self._sources) or 1) as pool:
            list(pool.map(lambda number: self._poll(number, Event()), range(len(self._sources))))

    def view(self, network: Network) -> LiveView:
        """What to answer a query on `network` with. It never waits for a source or a poll."""
        published, now = self._published, self._clock()
        if published.overlay is None or published.overlay.network is not network:
            return NO_LIVE
        if now <= published.expires + (_GRACE if self._stopping else 0):
            return published.view
        return published.overlay.view(self._fresh(published.states, now))

    def status(self) -> Realtime:
        now = self._clock()
        return Realtime(sources=[state.status(now, self._max_age) for state in self._published.states])

    def _keep_polling(self, number: int, stopping: Event) -> None:
        while not stopping.is_set():
            due = time.monotonic() + self._interval
            self._poll(number, stopping)
            stopping.wait(due - time.monotonic())

    def _keep_expiring(self, stopping: Event) -> None:
        while not stopping.wait(_EXPIRY_CHECK):
            if self._clock() > self._published.expires:
                with self._changing:
                    self._publish(self._published.overlay, self._published.states)

    def _poll(self, number: int, stopping: Event) -> None:
        try:
            content = self._sources[number].fetch()
            with self._changing:
                if not stopping.is_set():
                    self._accept(number, content)
        except FeedError as error:
            self._fail(number, str(error))
        except Exception:  # one message must not end the polling
            log.exception("Live data from %s could not be applied.", self._sources[number].shown)
            self._fail(number, "The message could not be applied; the server's log says why.")

    def _accept(self, number: int, content: bytes) -> None:
        overlay, states, now = self._published.overlay, list(self._published.states), self._clock()
        state = replace(states[number], polled=now, error=None)
        if content != state.content or state.reading is None:
            received = state.received if content == state.content else now
            message = read_message(content, received)
            reading = overlay.read(state.source.feed, message) if overlay else None
            state = replace(state, content=content, received=received, reading=reading)
        states[number] = state
        self._publish(overlay, states)

    def _fail(self, number: int, error: str) -> None:
        with self._changing:
            states = list(self._published.states)
            if error != states[number].error:
                log.warning("Live data from %s: %s", self._sources[number].shown, error)
            states[number] = replace(states[number], polled=self._clock(), error=error)
            self._published = self._published._replace(states=tuple(states))

    def _reread(self, overlay: Overlay, state: SourceState) -> SourceState:
        if state.content is None:
            return state
        try:
            message = read_message(state.content, state.received)
            reading = overlay.read(state.source.feed, message)
            return replace(state, reading=reading, error=state.error if state.reading else None)
        except FeedError as error:
            return replace(state, reading=None, error=str(error))

    def _fresh(self, states: Sequence[SourceState], now: float) -> tuple[Reading, ...]:
        return tuple(
            state.reading for state in states if state.reading and now <= state.expires(self._max_age)
        )

    def _publish(self, overlay: Overlay | None, states: Sequence[SourceState]) -> None:
        now, view = self._clock(), self._published.view
        used = self._fresh(states, now)
        if overlay and used != self._published.used:
            view = overlay.view(used)
            self._on_change(overlay.network, view)
        expiries = (state.expires(self._max_age) for state in states if state.reading in used)
        self._published = _Published(overlay, tuple(states), used, view, min(expiries, default=inf))
