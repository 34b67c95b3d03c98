"""How many trips each feed runs on each day."""

import numpy as np

from transit.base.days import date_of
from transit.models.overview import MOST_CALENDAR_DAYS, Calendar, FeedCalendar
from transit.network.calendar import trips_by_day
from transit.network.service_gaps import service_runs
from transit.network.tables import Network

_DAYS_OF_PAST = 30  # shown before today, where a calendar is too long to be shown whole


def describe_calendar(network: Network, today: int) -> Calendar:
    feed_of_service, runs = service_runs(network)
    calendars = []
    for feed, name in enumerate(network.feeds.name.tolist()):
        days = _days_shown(network, feed, today)
        counts = trips_by_day(network, np.where(feed_of_service == feed, runs, 0), days)
        calendars.append(FeedCalendar(name=name, start=date_of(days.start), trips=counts.tolist()))
    return Calendar(feeds=calendars)


def _days_shown(network: Network, feed: int, today: int) -> range:
    feeds = network.feeds
    nearest_valid = min(max(today, feeds.valid_from.item(feed)), feeds.valid_until.item(feed))
    end = min(feeds.last_day.item(feed) + 1, nearest_valid - _DAYS_OF_PAST + MOST_CALENDAR_DAYS)
    start = max(feeds.first_day.item(feed), end - MOST_CALENDAR_DAYS)
    return range(start, min(feeds.last_day.item(feed) + 1, start + MOST_CALENDAR_DAYS))
