"""Service days and clocks. A day counts from 1970-01-01; a moment is seconds of Unix time."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from datetime import timezone as fixed_offset
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from transit.base.arrays import Bools, Longs
from transit.base.days import DAY as DAY
from transit.base.days import date_of as date_of
from transit.base.days import day_of as day_of
from transit.base.days import runs_weekly, weekday_of
from transit.compiled.decorators import inline
from transit.network.tables import Network

_YEAR = 366
QUARTER_HOUR = 900  # Clocks change only on these.
SECONDS = [timedelta(seconds=seconds) for seconds in range(QUARTER_HOUR)]
_TIMEZONE_BITS = 10  # There are about 600 time zones.
_MOST_REMEMBERED = 4000
_EPOCH = datetime(1970, 1, 1)
_zone = cache(ZoneInfo)


@lru_cache(maxsize=4096)
def day_start(timezone: str, day: int) -> int:
    """The moment from which a service day's times count: noon minus 12 hours."""
    return int(datetime.combine(date_of(day), time(12), ZoneInfo(timezone)).timestamp()) - DAY // 2


def timezone_day_starts(network: Network, day: int) -> Longs:
    """`day_start` for each of the network's time zones."""
    return np.array([day_start(timezone, day) for timezone in network.timezones.tolist()], np.int64)


def day_starts(network: Network, day: int) -> Longs:
    """`day_start` for each route."""
    return timezone_day_starts(network, day)[network.agencies.timezone[network.routes.agency]]


def local_day(timezone: str, moment: float) -> int:
    """The day of the date that clocks in `timezone` show at `moment`."""
    return day_of(clock_of(timezone)[int(moment)].date())


def service_days(first: int, last: int, latest: int) -> range:
    """The service days, in any zone, whose times up to `latest` can fall from moment `first` to `last`."""
    return range((first - latest) // DAY - 1, last // DAY + 2)


def moment_of(when: datetime, timezone: str) -> float:
    """`when` as a moment, read as local time in `timezone` if it has no offset."""
    if when.tzinfo:
        return when.timestamp()
    return (when - _EPOCH - (_zone(timezone).utcoffset(when) or SECONDS[0])).total_seconds()


@lru_cache(maxsize=8192)
def spell_time(seconds: int) -> str:
    """Seconds of a service day as GTFS writes them."""
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def services_on(network: Network, day: int) -> Bools:
    """For each service, whether it runs on `day`."""
    services, exceptions = network.services, network.service_exceptions
    running = runs_weekly(services.weekdays, services.first_day, services.last_day, day)
    first, end = np.searchsorted(exceptions.day, np.array([day, day + 1], np.int32))
    running[exceptions.service[first:end]] = exceptions.runs[first:end]
    return running


def trips_by_day(network: Network, trips: Longs, days: range) -> Longs:
    """How many trips run on each of `days`, given how many each service has."""
    services, exceptions = network.services, network.service_exceptions
    weekly = np.flatnonzero((trips > 0) & (services.first_day <= services.last_day))
    by_weekday = (services.weekdays[weekly, None] >> np.arange(7) & 1) * trips[weekly, None]
    changes = np.zeros((len(days) + 1, 7), np.int64)
    for day, change in (
        (services.first_day[weekly], by_weekday),
        (services.last_day[weekly] + 1, -by_weekday),
    ):
        np.add.at(changes, np.minimum(np.maximum(day - days.start, 0), len(days)), change)
    rows = np.arange(len(days))
    counts: Longs = changes.cumsum(axis=0)[rows, weekday_of(rows + days.start)]

    own = (days.start <= exceptions.day) & (exceptions.day < days.stop) & (trips[exceptions.service] > 0)
    service, day = exceptions.service[own], exceptions.day[own]
    usually = runs_weekly(
        services.weekdays[service], services.first_day[service], services.last_day[service], day
    )
    np.add.at(counts, day - days.start, (exceptions.runs[own].astype(np.int64) - usually) * trips[service])
    return counts


def days_around(network: Network, service: int, first: int, last: int) -> list[int]:
    """The days of a service from `first` to `last`, and the one before and the one after them."""
    services, exceptions = network.services, network.service_exceptions
    since, until = services.first_day.item(service), services.last_day.item(service)
    span = np.arange(max(since, min(first, until) - _YEAR), min(until, max(last, since) + _YEAR) + 1)
    weekly = span[runs_weekly(services.weekdays.item(service), since, until, span)]
    own = exceptions.service == service
    days = np.union1d(np.setdiff1d(weekly, exceptions.day[own]), exceptions.day[own & exceptions.runs])
    start, end = np.searchsorted(days, [first, last + 1])
    around: list[int] = days[max(start - 1, 0) : end + 1].tolist()
    return around


def days_left(network: Network, now: float) -> dict[str, int]:
    """For each feed by name, the days from the date in its own zone to the end of its validity."""
    feeds = network.feeds
    return {
        name: last_day - local_day(network.timezones[timezone], now)
        for name, last_day, timezone in zip(
            feeds.name.tolist(), feeds.valid_until.tolist(), feeds.timezone.tolist(), strict=True
        )
    }


@inline
def quarter_hour_key(timezone: int, moment: int) -> int:
    return (moment // QUARTER_HOUR << _TIMEZONE_BITS) + timezone


class QuarterHours(dict[int, datetime]):
    """By `quarter_hour_key`, the local time at which a quarter of an hour begins in one of some zones.

    It carries a fixed offset, because Python subtracts and compares two times of one `ZoneInfo` by the wall
    clock, which is wrong on the nights when clocks change.
    """

    def __init__(self, timezones: Sequence[str]) -> None:
        self._timezones = timezones

    def later(self, key: int, seconds: int) -> datetime:
        """The local time any number of seconds after a quarter of an hour begins."""
        return self[key + (seconds // QUARTER_HOUR << _TIMEZONE_BITS)] + SECONDS[seconds % QUARTER_HOUR]

    def __missing__(self, key: int) -> datetime:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        quarter_hour, timezone = divmod(key, 1 << _TIMEZONE_BITS)
        local = datetime.fromtimestamp(quarter_hour * QUARTER_HOUR, ZoneInfo(self._timezones[timezone]))
        local = self[key] = local.replace(tzinfo=fixed_offset(local.utcoffset() or timedelta()), fold=0)
        return local


class Clock(dict[int, datetime]):
    """`clock[moment]` is the local time in one zone, with a fixed offset."""

    def __init__(self, timezone: str) -> None:
        self._quarter_hours = QuarterHours([timezone])

    def __missing__(self, moment: int) -> datetime:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        local = self[moment] = self.once(moment)
        return local

    def once(self, moment: int) -> datetime:
        """The same, but quicker for a moment that is unlikely to be asked for again."""
        return self._quarter_hours[moment // QUARTER_HOUR << _TIMEZONE_BITS] + SECONDS[moment % QUARTER_HOUR]


@cache
def clock_of(timezone: str) -> Clock:
    return Clock(timezone)
