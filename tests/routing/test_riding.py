"""Time, runs, riding, and the ends of a journey (rules 1 to 5)."""

from itertools import permutations

import pytest

from tests.routing.cities import City, Feeds, at, lines, rides, trips, walk_of
from tests.timetables import timetable


def test_last_nights_run_is_still_under_way():
    [journey] = City("owl  Pier 25:10  Zoo 25:30").plan("Pier", "Zoo", time=at("01:00")).journeys
    assert journey.departure.isoformat() == at("01:10:00")
    assert str(journey.legs[0].service_date) == "2026-10-13"


def test_a_sleeper_is_boarded_on_its_third_day():
    [journey] = City("sleeper  Coast 20:00  Pier 56:00  Zoo 57:00").plan("Pier", "Zoo").journeys
    assert str(journey.legs[0].service_date) == "2026-10-12"


def test_times_count_from_noon_minus_twelve_hours_when_clocks_go_forward():
    city = City("red  Pier 01:30  Zoo 03:30", zone="Europe/Berlin")
    [journey] = city.plan("Pier", "Zoo", time="2026-03-29T00:00+01:00").journeys
    assert journey.departure.isoformat() == "2026-03-29T00:30:00+01:00"
    assert journey.arrival.isoformat() == "2026-03-29T03:30:00+02:00"
    assert journey.duration == 7200


def test_a_stops_zone_changes_how_a_time_is_shown_and_not_when_it_is():
    city = City("red  Pier 08:00  Zoo 08:30", stops={"Zoo": {"stop_timezone": "Asia/Tokyo"}})
    assert city.only("Pier", "Zoo") == "red Pier 08:00 > Zoo 17:30"


def test_a_time_with_no_offset_is_local_to_the_origin_or_with_arrive_by_to_the_destination():
    planner = City("red  Pier 08:00  Zoo 08:30", stops={"Zoo": {"stop_timezone": "Asia/Tokyo"}}).planner
    for query in ({"time": "2026-10-14T08:00"}, {"time": "2026-10-14T17:30", "arrive_by": True}):
        assert planner.plan("Pier", "Zoo", window=0, **query).journeys[0].departure.isoformat() == at(
            "08:00:00"
        )


def test_a_change_joins_feeds_in_different_zones():
    west = timetable("red  Pier 08:00  Border 08:30", stops={"Border": walk_of(0)})
    east = timetable(
        "blue  Gate 10:35  Zoo 11:00", zone="Europe/Berlin", stops={"Gate": walk_of(130), "Zoo": (45, 10)}
    )
    answer = Feeds({"west": west, "east": east}).plan("Pier", "Zoo", time=at("07:55"), window=0)
    assert lines(answer) == [
        "red Pier 08:00 > Border 08:30, walk Border 08:30 > Gate 10:31:40, blue Gate 10:35 > Zoo 11:00"
    ]


def test_a_frequency_runs_from_its_start_to_before_its_end_and_not_at_the_templates_time():
    city = City(
        "loop  Pier 08:05  Zoo 08:12",
        frequencies="trip_id,start_time,end_time,headway_secs\nloop,08:00:00,08:30:00,900",
    )
    answer = city.plan("Pier", "Zoo", window=7200)
    assert lines(answer) == ["loop Pier 08:00 > Zoo 08:07", "loop Pier 08:15 > Zoo 08:22"]
    assert {(j.legs[0].approximate, j.legs[0].headway) for j in answer.journeys} == {(True, 900)}


def test_an_express_overtakes():
    city = City("""
        red/slow  Pier 08:00  Mill 08:20  Zoo 08:40
        red/fast  Pier 08:05  Mill 08:12  Zoo 08:20
    """)
    assert city.only("Pier", "Zoo") == "fast Pier 08:05 > Zoo 08:20"


def test_a_loop_is_boarded_at_its_second_call():
    city = City("loop  Pier 08:00  Mill 08:05  Park 08:15  Mill 08:25  Zoo 08:30")
    assert city.only("Mill", "Zoo") == "loop Mill 08:25 > Zoo 08:30"
    assert city.only("Pier", "Mill") == "loop Pier 08:00 > Mill 08:05"


def test_nobody_boards_or_alights_where_the_feed_forbids_it():
    city = City(
        "red  Pier 08:00  Mill 08:10  Park 08:20  Zoo 08:30", no_pickup=["red Mill"], no_drop_off=["red Park"]
    )
    assert city.only("Mill", "Zoo") is None
    assert city.only("Pier", "Park") is None
    assert city.only("Pier", "Mill") and city.only("Park", "Zoo")


def test_rides_that_take_no_time_still_connect():
    city = City("red  Pier 08:00  Mill 08:00\nblue  Mill 08:00  Park 08:00\ngreen  Park 08:00  Zoo 08:00")
    assert trips(city.plan("Pier", "Zoo", min_transfer=0)) == ["red blue green"]


def test_a_journey_departs_when_the_rider_must_set_off():
    city = City(
        "red  Pier 08:00  Zoo 08:30\nfar  Home 06:00  Farm 06:10",
        stops={"Home": walk_of(0), "Pier": walk_of(260)},
    )
    assert city.only("Home", "Zoo") == "walk Home 07:56:40 > Pier 08:00, red Pier 08:00 > Zoo 08:30"
    assert city.only("Home", "Zoo", walk_speed=2.6).startswith("walk Home 07:58:20")
    assert city.only("Home", "Zoo", max_walk=260)
    assert city.only("Home", "Zoo", max_walk=259) is None


def test_a_station_means_its_platforms_at_no_cost():
    city = City(
        "red  North 08:00  Zoo 08:30",
        stops={"Hall": walk_of(0, location_type=1), "North": walk_of(300, parent_station="Hall")},
    )
    assert city.only("Hall", "Zoo", max_walk=0) == "red North 08:00 > Zoo 08:30"


def test_a_limit_of_zero_allows_no_walk_even_between_stops_in_one_spot():
    city = City(
        "red  Pier 08:00  East 08:10\nblue  West 08:20  Zoo 08:30",
        stops={"East": walk_of(0), "West": walk_of(0)},
    )
    assert city.only("East", "Zoo") and city.only("Pier", "Zoo")
    assert city.only("East", "Zoo", max_walk=0) is None
    assert city.only("Pier", "Zoo", max_transfer_walk=0) is None


def test_a_ride_lists_the_stops_it_passes():
    [journey] = (
        City("red  Yard 07:58  Pier 08:00  Mill 08:10-08:12  Zoo 08:30  End 08:40")
        .plan("Pier", "Zoo")
        .journeys
    )
    [call] = rides(journey)[0].stops
    assert (call.name, call.arrival.minute, call.departure.minute) == ("Mill", 10, 12)


def test_reach_gives_each_stops_earliest_arrival_within_the_time():
    city = City(
        "red  Pier 08:00  Mill 08:10  End 09:30\nblue  Mill 08:15  Zoo 08:30\nfar  Gate 06:00  Farm 06:10",
        stops={"Zoo": walk_of(0), "Gate": walk_of(130)},
    )
    reached = {
        stop.name: (stop.duration, stop.rides) for stop in city.reach("Pier", 3600, time=at("08:00")).stops
    }
    assert reached == {"Pier": (0, 0), "Mill": (600, 1), "Zoo": (1800, 2), "Gate": (1900, 2)}


@pytest.mark.parametrize(
    "middle", list(permutations(["slow 08:13 08:40", "quick 08:15 08:25", "late 08:30 08:38"]))
)
def test_a_ride_between_two_changes_takes_the_first_run_to_get_there(middle):
    """Each of the three catches the last ride, at the same cost."""
    text = "".join("{} Mill {} Fork {}\n".format(*run.split()) for run in middle)
    city = City(f"first Pier 08:00 Mill 08:10\n{text}last Fork 08:45 Zoo 09:00")
    for query in ({}, {"time": at("09:30"), "arrive_by": True}):
        for ask in (city.plan, city.best):
            assert trips(ask("Pier", "Zoo", **query)) == ["first quick last"]
