"""A leg holds all that an app shows of it."""

import polyline
import pytest

from tests.timetables import planner_of, timetable

STOP_TIMES = """
    trip_id,stop_sequence,stop_id,arrival_time,departure_time,stop_headsign,pickup_type,drop_off_type
    ring,1,Hub,08:00:00,08:00:00,,,
    ring,2,Farm,08:10:00,08:10:00,Hub only,2,
    ring,3,Mill,08:20:00,08:21:00,,,
    ring,4,Hub,08:30:00,08:30:00,,,3
"""
SQUARE = [(50, 10), (50.1, 10), (50.1, 10.1), (50, 10.1), (50, 10)]


@pytest.fixture(scope="module")
def ride():
    files = timetable(
        "ring Hub 08:00 Farm 08:10 Mill 08:20 Hub 08:30 shape_id=s trip_headsign=Ring",
        stops={
            "Hub": {"stop_lat": 50, "stop_lon": 10, "platform_code": "B"},
            "Farm": (50.1, 10.05),
            "Mill": (50.05, 10.1),
        },
        stop_times=STOP_TIMES,
        routes="route_id,route_short_name,route_type,route_color,route_text_color\nring,R,0,EE352E,FFFFFF",
        shapes=[
            {"shape_id": "s", "shape_pt_sequence": row, "shape_pt_lat": lat, "shape_pt_lon": lon}
            for row, (lat, lon) in enumerate(SQUARE)
        ],
    )
    planner = planner_of(files)
    return lambda *ends: planner.plan(*ends, time="2026-10-14T07:55", window=0).journeys[0].legs[0]


def test_a_leg_names_its_line_platform_and_stops_on_the_way(ride):
    leg = ride("Farm", "Hub")
    assert (leg.mode, leg.agency.name, leg.route.color, leg.route.text_color) == (
        "tram",
        "A",
        "EE352E",
        "FFFFFF",
    )
    assert (leg.from_.platform, leg.to.platform) == (None, "B")
    assert [(call.name, call.arrival.minute, call.departure.minute) for call in leg.stops] == [
        ("Mill", 20, 21)
    ]


def test_the_headsign_and_arrangements_are_those_where_the_rider_gets_on_and_off(ride):
    assert [
        (leg.headsign, leg.pickup, leg.drop_off) for leg in (ride("Hub", "Mill"), ride("Farm", "Hub"))
    ] == [
        ("Ring", "regular", "regular"),
        ("Hub only", "phone_agency", "tell_driver"),
    ]


def test_geometry_is_the_part_of_a_loop_that_is_ridden(ride):
    assert polyline.decode(ride("Hub", "Farm").geometry) == [*SQUARE[:2], (50.1, 10.05)]
    assert polyline.decode(ride("Farm", "Hub").geometry) == [
        (50.1, 10.05),
        SQUARE[2],
        (50.05, 10.1),
        *SQUARE[3:],
    ]
