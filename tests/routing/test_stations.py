"""Pathways, entrances and `stop_access` (rule 4). The brute force checks every answer too."""

import numpy as np
import pytest

from tests.routing.cities import City, walk_of
from tests.timetables import timetable, write_feed
from transit.gtfs.reading import read_feed
from transit.models.errors import FeedError
from transit.streets.footpaths import Footpaths

BUS_THEN_TRAIN = """
    bus    Pier 08:00  Bay 08:20
    early  Deep 08:23  Zoo 08:40
    late   Deep 08:40  Zoo 08:57
"""
WALKWAY, STAIRS, ESCALATOR, LIFT = 1, 2, 4, 5
STATION = {"location_type": 1}


def part(metres, station="Hall", kind=0, **columns):
    return walk_of(metres, parent_station=station, location_type=kind, **columns)


def way(start, end, mode=WALKWAY, seconds="", both_ways=1, **columns):
    ends = {"from_stop_id": start, "to_stop_id": end, "pathway_mode": mode}
    return ends | {"is_bidirectional": both_ways, "traversal_time": seconds} | columns


def stops_with(**changed):
    """A bus bay on the street, 13 m from the door of a station."""
    usual = {"Hall": walk_of(26, **STATION), "Deep": part(26), "Door": part(13, kind=2), "Bay": walk_of(0.02)}
    return {name: stop for name, stop in (usual | changed).items() if stop}


def city(*pathways, **changed):
    return City(BUS_THEN_TRAIN, stops=stops_with(**changed), **{"pathways": pathways} if pathways else {})


def change(city, **query):
    """The seconds on foot between bus and train, or None."""
    journeys = city.plan("Pier", "Zoo", **query).journeys
    return journeys[0].cost.walking if journeys else None


def test_a_bay_in_the_station_is_no_way_round_its_stairs():
    hall = city(way("Door", "Deep", STAIRS, 400), Bay=part(0.02, stop_access=1))
    assert change(hall) == change(hall, max_transfer_walk=0) == 410
    assert change(hall, wheelchair=True) is None


def test_pathways_count_between_the_stops_of_different_stations():
    other = {"Annex": walk_of(0, **STATION), "Bay": part(0, "Annex"), "Door": part(13, "Annex", 2)}
    stairs = way("Door", "Bay", seconds=30), way("Door", "Deep", STAIRS, 400)
    assert change(city(*stairs, **other)) == 430
    assert change(city(*stairs, **other), wheelchair=True) is None
    lift = way("Door", "Deep", LIFT, 500), way("Back", "Deep", STAIRS, 600)
    assert change(city(*stairs, *lift, **other, Back=part(40, kind=2)), wheelchair=True) == 530


def test_pathways_count_between_stops_of_no_station():
    lone = city(way("Bay", "Deep", STAIRS, 400), Deep=walk_of(26))
    assert (change(lone), change(lone, wheelchair=True)) == (400, None)


def test_a_wheelchair_goes_out_and_in_again_where_stairs_join_two_platforms():
    lifts = way("Bay", "Back", LIFT, 100), way("Door", "Deep", LIFT, 100)
    hall = city(way("Bay", "Deep", STAIRS, 300), *lifts, Bay=part(0), Back=part(65, kind=2))
    assert (change(hall), change(hall, wheelchair=True)) == (300, 240)


@pytest.mark.parametrize(
    ("measures", "passable"),
    [
        ({"max_slope": 0.083, "min_width": 0.9, "stair_count": 0}, True),
        ({"max_slope": 0.3}, False),
        ({"max_slope": -0.09}, False),
        ({"min_width": 0.5}, False),
        ({"stair_count": 6}, False),
        ({"stair_count": -1}, False),
    ],
)
def test_a_walkway_bars_a_wheelchair_by_its_measures(measures, passable):
    hall = city(way("Door", "Deep", seconds=30, **measures))
    assert (change(hall), change(hall, wheelchair=True)) == (40, 40 if passable else None)


def test_stairs_without_a_time_take_one_by_their_count():
    assert change(city(way("Door", "Deep", STAIRS, stair_count=-300, length=13))) == 10 + 10 + 225


def test_the_quicker_pathway_depends_on_the_riders_speed():
    hall = city(way("Door", "Deep", length=130), way("Door", "Deep", LIFT, 120))
    assert [change(hall, walk_speed=speed) for speed in (1.3, 0.65)] == [110, 140]


@pytest.mark.parametrize(("mode", "on_wheels"), [(ESCALATOR, None), (WALKWAY, 50)])
def test_a_platform_that_can_only_be_left_is_entered_the_same_way(mode, on_wheels):
    hall = city(way("Deep", "Door", mode, 40, both_ways=0))
    assert (change(hall), change(hall, wheelchair=True)) == (50, on_wheels)


def test_without_pathways_stop_access_leads_through_an_entrance_or_the_station():
    deep = part(26, stop_access=0)
    assert change(city(Door=part(130, kind=2))) == 20
    assert change(city(Deep=deep, Door=part(130, kind=2))) == 100 + 80
    assert change(city(Deep=deep, Door=None, Hall=walk_of(65, **STATION))) == 50 + 30
    assert change(city(Deep=deep, Door=part(13, kind=2, wheelchair_boarding=2)), wheelchair=True) is None


def test_a_platform_on_the_street_needs_no_entrance():
    assert change(city(way("Door", "Deep", STAIRS, 400), Deep=part(26, stop_access=1)), wheelchair=True) == 20


@pytest.mark.parametrize(
    ("pathways", "changed", "locked"),
    [
        ([way("Door", "Deep")], {}, []),
        ([way("Deep", "Door", both_ways=0)], {}, ["Deep"]),
        ([way("Door", "Deep", both_ways=0)], {}, ["Deep"]),
        ([way("Door", "Deep")], {"Bay": part(0)}, ["Bay"]),
        ([way("Door", "Deep")], {"Bay": part(0, stop_access=1)}, []),
    ],
)
def test_a_locked_platform_is_reported(tmp_path, pathways, changed, locked):
    files = timetable(BUS_THEN_TRAIN, stops=stops_with(**changed), pathways=pathways)
    _, report = read_feed(write_feed(files, tmp_path))
    findings = [finding for finding in report.findings if finding.code == "locked_platform"]
    assert [example.value for finding in findings for example in finding.examples] == locked


def test_pathways_that_join_thousands_of_platforms_are_refused(tmp_path):
    stops = {f"P{n}": (n / 100, 20) for n in range(2000)}
    chain = [way(f"P{n}", f"P{n + 1}") for n in range(1999)]
    with pytest.raises(FeedError, match=r"pathways.txt joins 4,000,000 pairs .* 2,000 are joined to 'P0'"):
        read_feed(write_feed(timetable(BUS_THEN_TRAIN, stops=stops, pathways=chain), tmp_path))


def test_the_pareto_set_keeps_exactly_the_footpaths_that_none_beats():
    start, end, street, fixed, metres = np.random.default_rng(1).integers(0, 6, (5, 400), np.int32)
    table = Footpaths(start, end, 1.0 * street, fixed, 1.0 * metres, 1.0 * metres)
    rows = set(zip(*table[:5], strict=True))

    def is_beaten(row):
        return any(other != row and other[:2] == row[:2] and all(np.less_equal(other, row)) for other in rows)

    kept = list(zip(*table.pareto_set()[:5], strict=True))
    assert sorted(kept) == sorted(row for row in rows if not is_beaten(row))
    assert kept == sorted(kept, key=lambda row: (row[0], row[2]))


def test_the_bounds_allow_for_a_quicker_way_that_only_a_row_opens():
    """Within 500 m there is only the slow door. A rider who walks less goes by the row, and the far door."""
    doors = {"Door": part(200, kind=2), "Back": part(600, kind=2)}
    hall = City(
        """
        bus      Pier 08:00  Bay 08:20
        train    Deep 08:30  Zoo 08:40
        through  Pier 08:00  Zoo 08:45
        """,
        stops=stops_with(**doors, Hall=walk_of(600, **STATION), Deep=part(600)),
        pathways=[way("Door", "Deep", seconds=3000), way("Back", "Deep", seconds=10)],
        transfers=[{"from_stop_id": "Bay", "to_stop_id": "Deep", "transfer_type": 0}],
    )
    journeys = hall.plan("Pier", "Zoo", max_transfer_walk=100).journeys
    assert [journey.transfers for journey in journeys] == [1, 0]
