"""The days on which a trip is likely to run, judged by the calendars of the trips at its two ends."""

import numpy as np

from transit.base.arrays import Ints, Longs
from transit.network.calendar import trips_by_day
from transit.network.tables import Network

_MOST_DAYS = 3660  # At most so many days are looked at, nearest first.


def likely_days(network: Network, starts: Ints, ends: Ints, days: range, asked: int) -> list[int]:
    """Up to three of `days` to try for a rider who asked for a day outside them.

    Of the days with service at both ends, they are the nearest with the same weekday, the nearest with over
    half the most service there, and the busiest in the whole network, for the sake of the rides in between.
    """
    step = 1 if asked < days[0] else -1
    days = days[:_MOST_DAYS] if step > 0 else days[-_MOST_DAYS:]
    all_trips = np.bincount(network.trips.service, minlength=len(network.services.weekdays))
    at_start, at_end, anywhere = (
        trips_by_day(network, trips, days)
        for trips in (_trips_by_service(network, starts), _trips_by_service(network, ends), all_trips)
    )
    at_ends = np.minimum(at_start, at_end)
    served = np.flatnonzero(at_ends)[::step]  # nearest first
    if not len(served):
        return []
    busy, busiest = served[2 * at_ends[served] > at_ends.max()][0], served[anywhere[served].argmax()]
    same_weekday = next(iter(served[(served + days.start - asked) % 7 == 0]), busiest)
    return list(dict.fromkeys(days[day] for day in (same_weekday, busy, busiest)))


def _trips_by_service(network: Network, stops: Ints) -> Longs:
    """How many trips of each service call at any of `stops`."""
    calls = np.flatnonzero(np.isin(network.calls.stop, stops))
    patterns = np.searchsorted(network.patterns.first_call, calls, "right") - 1
    services = network.trips.service[np.isin(network.trips.pattern, patterns)]
    return np.bincount(services, minlength=len(network.services.weekdays))
