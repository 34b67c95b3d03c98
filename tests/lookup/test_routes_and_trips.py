import random
from datetime import date, datetime

import numpy as np
import polyline
import pytest

from tests.lookup.city import city
from transit.models.errors import NotFoundError, QueryError
from transit.network.geometry import encode_polyline, finer_polyline, line_polylines, ride_polyline
from transit.network.runs import scheduled_run
from transit.network.simplifying import simplified

SQUARE = {"Pier": (50, 10), "Mill": (50.01, 10.01), "Zoo": (50, 10.02), "Farm": (50.02, 10.01)}
SHAPES = """
    shape_id,shape_pt_sequence,shape_pt_lat,shape_pt_lon
    out,1,50,10
    out,2,50.005,10
    out,3,50.01,10
    out,4,50.01,10.02
    out,5,50,10.02
"""
OUT = [(50, 10), (50.005, 10), (50.01, 10), (50.01, 10.01), (50.01, 10.02), (50, 10.02)]


@pytest.fixture
def town():
    return city(
        """
        10  Pier 08:00  Mill 08:10  Farm 08:20  direction_id=0 trip_headsign=Farm
        10  Pier 09:00  Mill 09:10  Zoo 09:20   direction_id=0 trip_headsign=Zoo shape_id=out
        10  Pier 10:00  Mill 10:12  Zoo 10:20   direction_id=0 trip_headsign=Zoo shape_id=out
        10  Zoo 11:00   Mill 11:10  Pier 11:20  direction_id=1 trip_headsign=Pier
        9   Pier 23:50  Zoo 24:20
        """,
        stops=SQUARE,
        shapes=SHAPES,
        routes="route_id,route_short_name,route_type\n10,10,3\n9,9,3\nunused,1,3",
        first="20261001",
        last="20261031",
        calendar_dates="service_id,date,exception_type\ndaily,20261015,2",
    )


def test_polylines_equal_those_of_the_polyline_library():
    chance = random.Random(6)
    for _ in range(200):
        points = [
            (chance.randint(-9_000_000, 9_000_000), chance.randint(-18_000_000, 18_000_000)) for _ in range(3)
        ]
        degrees = [(lat / 1e5, lon / 1e5) for lat, lon in points]
        assert encode_polyline(*np.array(points, np.int32).T.copy()) == polyline.encode(degrees)
        lines = [degrees[0] + degrees[1], (None, None, *degrees[1]), degrees[1] + degrees[2]]
        assert line_polylines(lines) == [polyline.encode(degrees[:2]), "", polyline.encode(degrees[1:])]
        halves = polyline.encode(degrees[:1]), "", polyline.encode(degrees[1:])
        assert finer_polyline(halves) == (polyline.encode(degrees, 6), len(degrees))
        assert finer_polyline(halves, range(1, 2)) == (polyline.encode(degrees[1:2], 6), 1)


def test_a_ride_is_cut_from_its_shape(town):
    network = town.network
    run = scheduled_run(network, 0, int(network.trips.first_run[network.trips.id.tolist().index("t:10-2")]))
    assert polyline.decode(ride_polyline(network, run, 1, 2)) == OUT[3:]


def test_simplifying_keeps_corners_and_the_far_end_of_a_spur():
    lat = np.array([0, 1, 0, 0, 0, 0, 500], np.int32)
    lon = np.array([0, 300, 600, 2000, 1500, 1000, 1000], np.int32)
    assert [part.tolist() for part in simplified(lat, lon, 10)] == [[0, 0, 0, 500], [0, 2000, 1000, 1000]]


def test_routes_are_listed_as_riders_count(town):
    answer = town.ask("routes")
    assert [(route.short_name, route.shapes) for route in answer.routes] == [("9", None), ("10", None)]
    assert answer.bbox == [10, 50, 10.02, 50.02]
    page = town.ask("routes", offset=1, count=1, agencies="a")
    assert ([route.id for route in page.routes], page.total) == (["t:10"], 2)
    assert town.ask("routes", modes="rail").routes == []


def test_a_sketch_draws_the_trunk_once_and_each_branch(town):
    shapes = [polyline.decode(shape) for shape in town.ask("routes", shapes=True).routes[1].shapes]
    assert shapes == [[(50, 10), (50.01, 10), (50.01, 10.02), (50, 10.02)], [(50.01, 10.01), (50.02, 10.01)]]
    geometry = town.ask("routes", format="geojson").features[1].geometry
    assert geometry.coordinates[1] == [[10.01, 50.01], [10.01, 50.02]]


def test_a_route_has_its_variants_with_the_most_used_first(town):
    route = town.ask("route", id="10")
    assert [(one.headsign, one.direction, one.runs) for one in route.variants] == [
        ("Zoo", 0, 2), ("Farm", 0, 1), ("Pier", 1, 1),
    ]  # fmt: skip
    assert [stop.name for stop in route.stops] == ["Pier", "Mill", "Zoo", "Farm"]
    assert polyline.decode(route.variants[0].geometry) == OUT
    kinds = [feature.geometry.type for feature in town.ask("route", id="t:10", format="geojson").features]
    assert kinds == ["LineString"] * 3 + ["Point"] * 4


def test_a_trip_on_a_date(town):
    trip = town.ask("trip", id="10-3", date="2026-10-14")
    assert [f"{stop.name} {stop.arrival:%d %H:%M}" for stop in trip.stops] == [
        "Pier 14 10:00",
        "Mill 14 10:12",
        "Zoo 14 10:20",
    ]
    assert (trip.headsign, polyline.decode(trip.geometry)) == ("Zoo", OUT)
    mapped = town.ask("trip", id="10-3", date="2026-10-14", format="geojson").model_dump()
    assert "geometry" not in mapped
    assert mapped["features"][0]["geometry"]["coordinates"] == [[lon, lat] for lat, lon in OUT]


@pytest.mark.parametrize(
    ("now", "day"),
    [
        ("2020-01-01T00:00Z", 1),
        ("2026-10-14T00:10Z", 13),
        ("2026-10-15T00:21Z", 16),
        ("2040-01-01T00:00Z", 31),
    ],
)
def test_with_no_date_it_is_the_run_under_way_or_next_or_else_the_last(town, monkeypatch, now, day):
    monkeypatch.setattr("time.time", datetime.fromisoformat(now).timestamp)
    assert town.ask("trip", id="9").service_date == date(2026, 10, day)


def test_start_time_picks_a_run_of_a_frequency_trip():
    frequencies = "trip_id,start_time,end_time,headway_secs\nred,23:30:00,24:30:00,900"
    town = city("red Pier 08:00 Zoo 08:10", frequencies=frequencies)
    assert (
        f"{town.ask('trip', id='red', date='20261014', start_time='24:15').stops[1].arrival:%d %H:%M}"
        == "15 00:25"
    )
    with pytest.raises(NotFoundError, match="no run on 2026-10-14 that starts at 08:00:00"):
        town.ask("trip", id="red", date="2026-10-14", start_time="8:00:00")


def test_a_live_trip(town):
    town.go_live(town.live_run("10", date(2026, 10, 14), delay=60, skips=["Mill"]))
    stops = town.ask("trip", id="10", date="2026-10-14").stops
    assert [((stop.arrival - stop.scheduled_arrival).seconds, stop.skipped) for stop in stops] == [
        (60, False), (60, True), (60, False),
    ]  # fmt: skip
    assert not town.ask("trip", id="10", date="2026-10-14", realtime=False).realtime


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ({"id": "11"}, NotFoundError, "no trip has the id '11'"),
        ({"id": "9", "date": "2026-10-15"}, NotFoundError, "no run on 2026-10-15"),
        ({"id": "9", "date": "14.10.2026"}, QueryError, "date: .* such as 2026-10-14"),
        ({"id": "9", "date": "9999-12-31"}, QueryError, "date: the year"),
        ({"id": "9", "start_time": "noon"}, QueryError, "start_time"),
    ],
)
def test_a_trip_that_cannot_be_found_says_why(town, parameters, error, message):
    with pytest.raises(error, match=message):
        town.ask("trip", **parameters)
