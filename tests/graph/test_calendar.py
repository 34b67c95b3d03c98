"""Counting trips over a span of days gives what asking for each day does."""

import random
from datetime import date, timedelta

import numpy as np
import pytest

from tests.timetables import WEEKDAYS, network_of, timetable
from transit.network.calendar import day_of, services_on, trips_by_day

FIRST = date(2026, 10, 1)


@pytest.mark.parametrize("seed", range(10))
def test_trips_by_day_agrees_with_the_services_of_each_day(seed):
    chance, names = random.Random(seed), [f"s{number}" for number in range(6)]

    def dates(count):
        return [f"{FIRST + timedelta(days):%Y%m%d}" for days in sorted(chance.sample(range(40), count))]

    calendar = [
        {"service_id": name, **{day: chance.randint(0, 1) for day in WEEKDAYS}}
        | dict(zip(("start_date", "end_date"), dates(2), strict=True))
        for name in names[1:]
    ]
    exceptions = [
        {"service_id": name, "date": day, "exception_type": chance.randint(1, 2)}
        for name in names
        for day in dates(5)
    ]
    trips = "\n".join(f"red Pier 08:00 Zoo 08:10 service_id={name}" for name in names)
    network = network_of(timetable(trips, calendar=calendar, calendar_dates=exceptions))
    counts = np.array([chance.randrange(4) for _ in network.services.weekdays])
    for first, end in ((-5, 45), (10, 20), (50, 60), (7, 7)):
        days = range(day_of(FIRST) + first, day_of(FIRST) + end)
        expected = [counts[services_on(network, day)].sum() for day in days]
        assert trips_by_day(network, counts, days).tolist() == expected
