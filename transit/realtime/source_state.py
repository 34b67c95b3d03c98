"""What is known of one source after a poll."""

import logging
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from math import ceil, inf

from transit.models.errors import FeedError
from transit.realtime.problems import Problem
from transit.realtime.reading import TOO_OLD, Reading
from transit.realtime.sources import LiveSource

_log = logging.getLogger(__name__)
_AGEING_STEPS = 10  # the router prepares anew whenever predictions expire, so they expire in batches
_CLOCK_ERROR = 300  # seconds; a timestamp that is further ahead than this is a mistake


@dataclass
class SourceReport:
    """The fields of `transit.models.live.SourceStatus`, with moments for its times."""

    feed: str
    location: str
    state: str
    in_use: bool
    error: str | None
    polled: int | None
    out_of_order: int
    timestamp: int | None = None
    age: int | None = None
    trip_updates: int = 0
    applied: int = 0
    matched: int = 0
    added: int = 0
    match_rate: float | None = None
    outdated: int = 0
    alerts: int = 0
    vehicles: int = 0
    not_applied: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class SourceState:
    source: LiveSource
    max_age: float  # 0 admits any age
    polled: float | None = None
    error: str | None = None
    content: bytes | None = None  # the last good message, kept to be read against the next network
    received: float = 0
    reading: Reading | None = None
    out_of_order: int = 0

    def expires(self, lag: int = 0) -> float:
        """The moment after which a part of its message that is `lag` seconds older than the rest is too old.

        A timestamp in the future buys no time.
        """
        if self.reading is None:
            return -inf
        if not 0 < self.max_age < inf:
            return inf
        step = self.max_age / _AGEING_STEPS
        return min(self.reading.timestamp, self.received) + self.max_age - ceil(lag / step) * step

    def most_lag(self, now: float) -> int:
        """The greatest lag in its message that is still current, or TOO_OLD."""
        lags = self.reading.lags if self.reading else []
        current = bisect_right(lags, -now, key=lambda lag: -self.expires(lag))
        return lags[current - 1] if current else TOO_OLD

    def is_current(self, now: float) -> bool:
        """False also for a new message whose every trip update is old."""
        lags = self.reading.trip_lags if self.reading else []
        return now <= self.expires(lags[0] if lags else 0)

    @property
    def has_only_notices(self) -> bool:
        """Whether its message has only alerts and detours. Some producers date those by their last change."""
        reading = self.reading
        return bool(reading and (reading.alerts or reading.detours) and not reading.trips.count)

    def outranks(self, timestamp: int, now: float) -> bool:
        """Whether its message stands against one of that timestamp, as a cache or a lagging server sends."""
        if self.reading is None or timestamp >= self.reading.timestamp:
            return False
        misdated = self.reading.timestamp > now + _CLOCK_ERROR
        return not (misdated and (timestamp <= now + _CLOCK_ERROR or now > self.expires()))

    def failed(self, error: Exception, now: float) -> "SourceState":
        """Logs a failure once, however long it lasts."""
        expected = isinstance(error, FeedError)
        cause = str(error) if expected else "The message could not be applied; the server's log says why."
        if cause != self.error:
            _log.warning(
                "live data for %s from %s: %s",
                self.source.feed,
                self.source.shown,
                cause,
                exc_info=None if expected else error,
            )
        return replace(self, polled=now, error=cause)

    def report(self, now: float) -> SourceReport:
        in_use = self.is_current(now)
        report = SourceReport(
            feed=self.source.feed,
            location=self.source.shown,
            state="failing" if self.error else "live" if in_use else "stale",
            in_use=in_use,
            error=self.error,
            polled=None if self.polled is None else int(self.polled),
            out_of_order=self.out_of_order,
        )
        if reading := self.reading:
            trips = reading.trips
            report.timestamp, report.age = reading.timestamp, int(now - min(reading.timestamp, self.received))
            report.trip_updates, report.matched, report.added = (
                trips.count,
                len(trips.changed.forecasts),
                len(trips.added),
            )
            report.applied = report.matched + report.added
            report.match_rate = round(report.applied / trips.count, 4) if trips.count else None
            report.outdated = report.applied - bisect_right(reading.trip_lags, self.most_lag(now))
            report.alerts = len(reading.alerts)
            report.vehicles = sum(vehicle.position is not None for vehicle in reading.vehicles)
            report.not_applied, report.warnings = trips.not_applied.listed(), reading.warnings.listed()
        return report
