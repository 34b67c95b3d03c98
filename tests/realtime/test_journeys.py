"""What a rider is told once live data is in: which journeys there are, and what their legs say."""

import pytest

from tests.realtime.messages import at, message, moment, update
from tests.routing.cities import clock, lines
from tests.timetables import planner_of, timetable
from transit.realtime import LiveSource

TRIPS = """
    red    Pier 08:00  Farm 08:05  Mill 08:10  trip_headsign=Mill
    red    Pier 08:30  Farm 08:35  Mill 08:40  trip_headsign=Mill
    blue   Mill 08:15  Zoo 08:25
    blue   Mill 08:45  Zoo 08:55
"""
MILL = {"stop_lat": 51, "stop_lon": 10, "stop_name": "Mill"}
PLATFORMS = {
    "Hall": MILL | {"location_type": 1},
    "Mill": MILL | {"parent_station": "Hall", "platform_code": "1"},
    "Mill2": MILL | {"parent_station": "Hall", "platform_code": "2"},
    "Arena": {"stop_lat": 51.1, "stop_lon": 10, "stop_name": "Arena"},
}


@pytest.fixture
def given(tmp_path):
    """`given(*entities)` is a function that plans with a message of these."""

    def listen(*entities):
        planner = planner_of(timetable(TRIPS, stops=PLATFORMS))
        (tmp_path / "live.pb").write_bytes(message(*entities))
        planner.listen([LiveSource("t", str(tmp_path / "live.pb"))], max_age=0).poll()
        return lambda origin, destination, time="07:55", day=14, **query: planner.plan(
            origin, destination, time=f"2026-10-{day:02}T{time}", window=0, **query
        )

    return listen


def alert(header, *subjects, **fields):
    return {
        "alert": {"header_text": {"translation": [{"text": header}]}, "informed_entity": subjects, **fields}
    }


def test_a_late_bus_becomes_catchable(given):
    plan = given(update("red", delay=240))
    assert lines(plan("Pier", "Farm", "08:03")) == ["red Pier 08:04 > Farm 08:09"]
    assert lines(plan("Pier", "Farm", "08:03", realtime=False)) == ["red-2 Pier 08:30 > Farm 08:35"]


def test_an_early_bus_is_missed(given):
    assert lines(given(update("red", delay=-360))("Pier", "Farm")) == ["red-2 Pier 08:30 > Farm 08:35"]


def test_a_broken_change_is_replanned(given):
    assert given(update("red", delay=180))("Pier", "Zoo").journeys[0].legs[1].slack == 0
    assert lines(given(update("red", delay=181))("Pier", "Zoo")) == [
        "red-2 Pier 08:30 > Mill 08:40, blue-2 Mill 08:45 > Zoo 08:55"
    ]


def test_a_run_overtakes_one_that_is_held_up(given):
    plan = given(update("red", at("Mill", "08:50")))
    assert lines(plan("Pier", "Mill")) == ["red-2 Pier 08:30 > Mill 08:40"]
    assert lines(plan("Pier", "Farm")) == ["red Pier 08:00 > Farm 08:05"]


def test_a_leg_has_the_timetables_times_beside_the_live_ones(given):
    late, punctual = given(update("red", at("Pier", 60), at("Farm", 120)))("Pier", "Zoo").journeys[0].legs
    times = late.scheduled_departure, late.departure, late.scheduled_arrival, late.arrival
    assert (late.realtime, *map(clock, times)) == (True, "08:00", "08:01", "08:10", "08:12")
    assert [clock(call.arrival) for call in late.stops] == ["08:07"]
    assert (punctual.realtime, punctual.scheduled_departure) == (False, None)


def test_a_leg_leaves_from_the_live_platform(given):
    plan = given(update("blue", at(1, 0, assigned_stop_id="Mill2")))
    assert plan("Pier", "Zoo").journeys[0].legs[-1].from_.platform == "2"
    assert plan("Pier", "Zoo", realtime=False).journeys[0].legs[-1].from_.platform == "1"


def test_a_skipped_stop_is_ridden_through(given):
    plan = given(update("red", at("Farm", kind="SKIPPED")))
    assert lines(plan("Farm", "Mill")) == ["red-2 Farm 08:35 > Mill 08:40"]
    assert lines(plan("Pier", "Mill")) == ["red Pier 08:00 > Mill 08:10"]


def test_a_leg_says_when_live_data_asks_to_phone_ahead(given):
    plan = given(update("red", at("Pier", 0, pickup_type="PHONE_AGENCY")))
    assert plan("Pier", "Mill").journeys[0].legs[0].pickup == "phone_agency"


def test_an_added_run_is_ridden(given):
    calls = at("Pier", "08:02"), at("Zoo", "08:09")
    plan = given(update("x", *calls, kind="NEW", route_id="blue", properties={"trip_headsign": "Zoo"}))
    [leg] = plan("Pier", "Zoo").journeys[0].legs
    assert (leg.trip_id, leg.route.id, leg.headsign, clock(leg.arrival)) == ("t:x", "t:blue", "Zoo", "08:09")
    assert leg.realtime and leg.geometry


@pytest.mark.parametrize(
    ("destination", "planned_reason"), [("Arena", "no_stops_near_destination"), ("Pier", "not_connected")]
)
@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"horizon": 600}, "nothing_in_horizon"),
        ({"max_transfers": 0}, "too_many_transfers"),
        ({"modes": ["ferry"]}, "filtered_out"),
        ({"time": "12:00"}, "nothing_in_horizon"),
    ],
)
def test_a_reason_counts_an_added_run_as_service(given, destination, planned_reason, query, reason):
    plan = given(update("x", at("Mill", "09:00"), at(destination, "11:00"), kind="NEW", route_id="blue"))
    assert plan("Farm", destination).journeys
    assert plan("Farm", destination, **query).reason.code == reason
    assert plan("Farm", destination, **query, realtime=False).reason.code == planned_reason


@pytest.mark.parametrize(("day", "arrive_by"), [(13, False), (5, False), (15, True), (23, True)])
@pytest.mark.parametrize(("origin", "destination"), [("Pier", "Zoo"), ("Zoo", "Pier"), ("Pier", "Arena")])
def test_a_run_that_is_added_days_away_is_the_next_journey(given, day, arrive_by, origin, destination):
    plan = given(update("x", at(origin, "09:00"), at(destination, "11:00"), kind="NEW", route_id="blue"))
    reason = plan(
        origin, destination, "13:00", day, arrive_by=arrive_by, horizon=9000, max_transfers=0
    ).reason
    assert (reason.code, reason.next_time.day) == ("nothing_in_horizon", 14)


def test_an_alert_is_on_the_legs_that_it_affects(given):
    plan = given(
        alert("Lift", {"stop_id": "Hall"}),
        alert("Diversion", {"route_id": "blue"}),
        alert("Crowded", {"trip": {"trip_id": "red-2"}}),
        alert("Later", {"route_id": "red"}, active_period=[{"start": moment("08:35")}]),
    )

    def headers(time):
        return [[each.header for each in leg.alerts] for leg in plan("Pier", "Zoo", time).journeys[0].legs]

    assert headers("07:55") == [["Lift"], ["Lift", "Diversion"]]
    assert headers("08:25") == [["Lift", "Crowded", "Later"], ["Lift", "Diversion"]]


def test_a_leg_has_the_live_headsign(given):
    plan = given(update("red", delay=0, properties={"trip_headsign": "Depot"}))
    assert plan("Pier", "Mill").journeys[0].legs[0].headsign == "Depot"
    assert plan("Pier", "Mill", realtime=False).journeys[0].legs[0].headsign == "Mill"


def test_a_leg_marks_a_skipped_stop_and_a_changed_platform(given):
    plan = given(update("red", at("Farm", kind="SKIPPED"), at(3, 0, assigned_stop_id="Mill2")))
    [leg] = plan("Pier", "Hall").journeys[0].legs
    assert [(call.name, call.skipped) for call in leg.stops] == [("Farm", True)]
    assert (leg.scheduled_from, leg.scheduled_to.platform, leg.to.platform) == (None, "1", "2")
