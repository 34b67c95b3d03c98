"""Schedules of a longer span than the usual one are kept on disk, and made only where they can help."""

import pytest

from tests.routing.cities import lines, walk_of
from tests.timetables import planner_of, timetable
from transit import Planner
from transit.base.disk_cache import DiskCache
from transit.routing.tuning import Tuning

TRIPS = """
    red   Pier 08:00  Mill 08:10
    blue  Zoo 08:15   Farm 08:25
"""
RETURN_TRIPS = """
    red   Mill 09:20  Pier 09:30
    blue  Farm 09:00  Zoo 09:10
"""


def planner_on_disk(folder, trips=TRIPS, **files):
    network = planner_of(timetable(trips, **files)).network
    return Planner(network, tuning=Tuning(most_cells=1), disk_cache=DiskCache(folder))


def test_only_the_last_few_are_kept_and_apart_from_the_usual_ones(tmp_path):
    planner = planner_on_disk(tmp_path)
    for days in (*range(3, 14), 3):
        plan = planner.plan("Pier", "Mill", time="2026-10-14T07:00", window=0, horizon=days * 86_400)
        assert lines(plan) == ["red Pier 08:00 > Mill 08:10"]
    assert len(list((tmp_path / "long").iterdir())) == 8


def test_none_is_made_for_places_that_nothing_links(tmp_path):
    plan = planner_on_disk(tmp_path).plan("Pier", "Farm", time="2026-10-14T07:00", window=0)
    assert plan.reason.code == "not_connected"
    assert not (tmp_path / "long").exists()


def test_none_is_made_for_a_rider_whose_filters_link_nothing(tmp_path):
    query = {"time": "2026-10-14T07:00", "window": 0, "horizon": 600, "modes": ["tram"]}
    assert planner_on_disk(tmp_path).plan("Pier", "Mill", **query).reason.code == "filtered_out"
    assert not (tmp_path / "long").exists()


@pytest.mark.parametrize(
    ("rider", "code"),
    [
        ({"modes": ["bus", "rail"], "max_transfer_walk": 350}, "nothing_in_horizon"),
        ({"modes": ["bus", "tram"]}, "filtered_out"),
        ({"max_transfer_walk": 150}, "not_connected"),
    ],
)
def test_one_is_made_only_if_a_riders_own_modes_and_walks_link_the_places(tmp_path, rider, code):
    planner = planner_on_disk(
        tmp_path,
        TRIPS + RETURN_TRIPS,  # so that the busiest stop is joined to all others
        stops={"Mill": walk_of(0), "Zoo": walk_of(200)},
        routes="route_id,route_short_name,route_type\nred,red,3\nblue,blue,2",
        first="20261001",
        last="20261001",
        calendar_dates="service_id,date,exception_type\ndaily,20261024,1",
    )
    reason = planner.plan("Pier", "Farm", time="2026-10-14T07:00", window=0, **rider).reason
    assert reason.code == code
    assert (tmp_path / "long").exists() == bool(reason.next_time) == (code == "nothing_in_horizon")
