"""What is made for a date or a filter is made once, however riders take turns."""

from datetime import datetime, timedelta
from itertools import combinations

import pytest

from tests.routing.cities import lines, rides, walk_of
from tests.timetables import network_of, planner_of, timetable, write_feed
from transit import Planner
from transit.base.disk_cache import DiskCache
from transit.graph.scheduler import Scheduler
from transit.routing.bounds.tables import BoundTables

TRIPS = """
    red   Pier 08:00  Mill 08:10
    blue  Mill 08:25  Zoo 08:40
"""
MONTH = [datetime(2026, 10, 1, 7) + timedelta(days) for days in range(30)]
MODES = {"tram": 0, "subway": 1, "rail": 2, "bus": 3, "ferry": 4}


def counted(monkeypatch, owner, name):
    results, original = [], getattr(owner, name)

    def call(*arguments):
        results.append(original(*arguments))
        return results[-1]

    monkeypatch.setattr(owner, name, call)
    return results


@pytest.fixture
def schedules(monkeypatch):
    return counted(monkeypatch, Scheduler, "between")


@pytest.fixture
def bound_tables(monkeypatch):
    return counted(monkeypatch, BoundTables, "_make")


@pytest.fixture(params=["in memory", "on disk"])
def planner(request, tmp_path):
    disk_cache = DiskCache(tmp_path if request.param == "on disk" else None)
    return Planner(network_of(timetable(TRIPS)), disk_cache=disk_cache)


def test_a_month_of_dates_is_laid_out_once(planner, schedules, bound_tables):
    for time in MONTH * 2:
        assert planner.plan("Pier", "Zoo", time=time, window=0).journeys[0].departure.day == time.day
    assert len(schedules) == len(bound_tables) == len(MONTH)


def test_the_dates_of_a_week_share_a_schedule_that_spans_weeks(planner, schedules):
    for time in MONTH * 2:
        plan = planner.plan("Pier", "Zoo", time=time, window=0, horizon=14 * 86_400)
        assert plan.journeys[0].departure.day == time.day
    assert len(schedules) == 5


@pytest.mark.parametrize("arrive_by", [False, True])
def test_such_a_schedule_reaches_as_far_from_each_of_its_dates(arrive_by):
    only_day = [{"service_id": "daily", "date": "20261101", "exception_type": 1}]
    planner = planner_of(timetable(TRIPS, first="20200101", last="20200101", calendar_dates=only_day))
    for days in range(9, 17):
        span = timedelta(days, minutes=40)
        time = datetime(2026, 11, 1, 8, 40 * arrive_by) + timedelta(days if arrive_by else -days)
        query = {"time": time, "window": 0, "arrive_by": arrive_by}
        assert planner.plan("Pier", "Zoo", horizon=span, **query).journeys
        assert not planner.plan("Pier", "Zoo", horizon=span - timedelta(seconds=1), **query).journeys


def test_a_network_of_many_stops_keeps_its_dates_on_disk(tmp_path, monkeypatch):
    stops = {f"halt{row}": (-40, row / 50) for row in range(500)}
    monkeypatch.setattr("transit.planner.cache_folder", lambda: tmp_path)
    for name, files in {"town": timetable(TRIPS), "region": timetable(TRIPS, stops=stops)}.items():
        planner = Planner.from_files(write_feed(files, tmp_path / name))
        assert planner.plan("Pier", "Zoo", time=MONTH[0]).journeys
        planner.close()
        assert (tmp_path / "derived").exists() == (name == "region")


@pytest.mark.parametrize(
    ("more_trips", "arrival", "dates"),
    [("blue  Mill 08:55  Zoo 09:10", "2026-10-15 09:10", 1), ("", "2026-10-16 08:40", 2)],
)
def test_a_fallback_needs_a_later_dates_schedule_only_if_it_ends_beyond_the_querys(
    schedules, more_trips, arrival, dates
):
    planner = planner_of(timetable(TRIPS + more_trips))
    plan = planner.plan("Pier", "Zoo", time="2026-10-14T23:00", window=0, fallbacks=True)
    assert f"{rides(plan.journeys[0])[1].fallback.arrival:%Y-%m-%d %H:%M}" == arrival
    assert len(schedules) == dates


@pytest.mark.parametrize(("days", "tables"), [(1, 4), (14, 1)])
def test_riders_share_a_table_unless_they_differ_over_rail_or_subway(bound_tables, days, tables):
    trips = "\n".join(f"{mode} Pier 08:00 Zoo 08:{10 + kind}" for mode, kind in MODES.items())
    routes = [
        {"route_id": mode, "route_short_name": mode, "route_type": kind} for mode, kind in MODES.items()
    ]
    planner = planner_of(timetable(trips, routes=routes))
    for modes in (modes for count in range(1, 6) for modes in combinations(MODES, count)):
        query = {"window": 0, "horizon": timedelta(days), "modes": modes, "bikes": len(modes) > 2}
        plan = planner.plan("Pier", "Zoo", time=MONTH[0], **query)
        assert lines(plan) == [f"{modes[0]} Pier 08:00 > Zoo 08:{10 + MODES[modes[0]]}"]
    assert len(bound_tables) == tables


@pytest.mark.parametrize(("boarding", "tables"), [("", 1), ("1", 1), ("2", 2)])
def test_wheelchairs_share_the_walkers_table_where_nothing_could_bar_them(bound_tables, boarding, tables):
    planner = planner_of(timetable(TRIPS, stops={"Mill": walk_of(0, wheelchair_boarding=boarding)}))
    found = [planner.plan("Pier", "Zoo", time=MONTH[0], window=0, wheelchair=own) for own in (False, True)]
    assert [len(plan.journeys) for plan in found] == [1, boarding != "2"]
    assert len(bound_tables) == tables


def test_only_the_long_schedule_in_use_keeps_its_pages(tmp_path, monkeypatch):
    released = []
    monkeypatch.setattr("transit.routing.schedules.release_pages", released.append)
    planner = Planner(network_of(timetable(TRIPS)), disk_cache=DiskCache(tmp_path))
    for days, releases in ((3, 0), (3, 0), (4, 1), (3, 2)):
        planner.plan("Pier", "Zoo", time=MONTH[0], window=0, horizon=days * 86_400)
        assert len(released) == releases
