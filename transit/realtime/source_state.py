"""What is known of one source after a poll."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import inf

from transit.models.errors import FeedError
from transit.models.live import SourceStatus
from transit.realtime.overlay import Reading
from transit.realtime.sources import LiveSource

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceState:
    source: LiveSource
    polled: float | None = None
    error: str | None = None
    content: bytes | None = None  # the last good message, kept to be read against the next network
    received: float = 0
    reading: Reading | None = None

    def expires(self, max_age: float) -> float:
        """The moment after which its message is too old. A timestamp in the future buys no time."""
        if self.reading is None:
            return -inf
        return min(self.reading.timestamp, self.received) + max_age if max_age else inf

    def failed(self, error: Exception, now: float) -> "SourceState":
        """Logs a failure once, however long it lasts."""
        expected = isinstance(error, FeedError)
        cause = str(error) if expected else "The message could not be applied; the server's log says why."
        if cause != self.error:
            _log.warning(
                "live data from %s: %s", self.source.shown, cause, exc_info=None if expected else error
            )
        return replace(self, polled=now, error=cause)

    def status(self, now: float, max_age: float) -> SourceStatus:
        in_use = now <= self.expires(max_age)
        status = SourceStatus(
            feed=self.source.feed,
            location=self.source.shown,
            state="failing" if self.error else "live" if in_use else "stale",
            in_use=in_use,
            error=self.error,
            polled=None if self.polled is None else datetime.fromtimestamp(int(self.polled), UTC),
        )
        if reading := self.reading:
            trips = reading.trips
            status.timestamp = datetime.fromtimestamp(reading.timestamp, UTC)
            status.age = int(now - min(reading.timestamp, self.received))
            status.trip_updates, status.matched, status.added = (
                trips.count,
                len(trips.changed),
                len(trips.added),
            )
            status.applied = status.matched + status.added
            status.match_rate = round(status.applied / trips.count, 4) if trips.count else None
            status.alerts, status.vehicles = len(reading.notices), len(reading.vehicles)
            status.not_applied, status.warnings = trips.not_applied.listed(), reading.warnings.listed()
        return status
