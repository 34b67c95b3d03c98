"""Why there is no journey, and what a query may not ask."""

from datetime import date

import pytest

from tests.routing.cities import City, at, trips, walk_of
from tests.timetables import network_of, timetable
from transit.models.errors import NotFoundError, QueryError
from transit.network.joining import join_networks
from transit.planner import Planner
from transit.routing.tuning import Tuning


@pytest.fixture(scope="module")
def planner():
    lines = """
        red    Pier 08:00  Mill 08:10
        blue   Mill 08:20  Zoo 08:30
        amble  Zoo 08:00   Gate 08:30
    """
    return City(
        lines, stops={"Zoo": walk_of(0), "Gate": walk_of(300)}, first="20260101", last="20261231"
    ).planner


@pytest.mark.parametrize("ask", ["plan", "best", "ways"])
@pytest.mark.parametrize("arrive_by", [False, True])
@pytest.mark.parametrize(
    ("origin", "destination", "query", "code"),
    [
        ("Pier", "Pier", {"time": "2030-01-01T08:00"}, "same_place"),
        ("10,10", "10,10", {}, "same_place"),
        ("Pier", "Zoo", {"time": "2030-01-01T08:00"}, "outside_timetable"),
        ("10,10", "Zoo", {"time": "2020-01-01T08:00"}, "outside_timetable"),
        ("Zoo", "Gate", {}, "walking_is_faster"),
        ("10,10", "10.001,10", {}, "walking_is_faster"),
        ("10,10", "20,20", {}, "no_stops_near_origin"),
        ("Pier", "20,20", {}, "no_stops_near_destination"),
        ("Zoo", "Pier", {"max_transfers": 0, "modes": "tram"}, "not_connected"),
        ("Pier", "Zoo", {"max_transfers": 0}, "too_many_transfers"),
        ("Pier", "Zoo", {"exclude_routes": "blue"}, "filtered_out"),
        ("Pier", "Zoo", {"modes": "tram"}, "filtered_out"),
        ("Pier", "Zoo", {"wheelchair": "strict"}, "filtered_out"),
        ("Pier", "Zoo", {"horizon": 3600}, "nothing_in_horizon"),
    ],
)
def test_the_first_reason_that_fits_is_given(planner, ask, arrive_by, origin, destination, query, code):
    reason = getattr(planner, ask)(
        origin, destination, **{"time": at("12:00"), "arrive_by": arrive_by} | query
    ).reason
    assert reason.code == code and reason.message


@pytest.mark.parametrize("arrive_by", [False, True])
@pytest.mark.parametrize(
    ("query", "ban", "code"),
    [
        ({}, False, "nothing_in_horizon"),
        ({}, True, "not_connected"),
        ({"max_transfers": 0}, False, "too_many_transfers"),
        ({"exclude_stops": "Cross"}, False, "filtered_out"),
    ],
)
def test_a_way_through_the_busiest_stop_counts_only_if_the_rider_can_change_there(
    arrive_by, query, ban, code
):
    rule = {"from_stop_id": "Cross", "to_stop_id": "Cross", "transfer_type": 3 if ban else 0}
    city = City("red Pier 08:00 Cross 08:10\nblue Cross 08:20 Zoo 08:30", transfers=[rule])
    query = {"time": at("12:00"), "horizon": 3600, "arrive_by": arrive_by} | query
    assert city.planner.plan("Pier", "Zoo", **query).reason.code == code


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"modes": "tram"}, "by the choice of modes."),
        ({"exclude_routes": "blue", "bikes": True}, "by the excluded routes."),
        ({"wheelchair": "strict"}, "wheelchair access. Many timetables confirm no access"),
    ],
)
def test_the_filters_to_blame_are_named(planner, query, said):
    assert said in planner.plan("Pier", "Zoo", time=at("12:00"), **query).reason.message


@pytest.mark.parametrize("arrive_by", [False, True])
@pytest.mark.parametrize(
    ("query", "changed"),
    [
        ({"max_transfers": 0}, {"max_transfers"}),
        ({"modes": "tram", "wheelchair": True}, {"modes"}),
        ({"wheelchair": "strict"}, {"wheelchair"}),
        ({"horizon": 3600}, {"time"}),
        ({"horizon": 600}, {"time", "horizon"}),
        ({"time": "2030-01-01T08:00"}, {"time"}),
        ({"time": "2020-01-01T08:00"}, {"time"}),
    ],
)
def test_asking_again_as_a_reason_says_finds_a_journey(planner, arrive_by, query, changed):
    query = {"time": at("12:00"), "arrive_by": arrive_by} | query
    retry = planner.plan("Pier", "Zoo", **query).reason.retry
    assert set(retry) == changed and retry.get("wheelchair", "true") == "true"
    assert trips(planner.plan("Pier", "Zoo", **query | retry))[0] == "red blue"


def test_a_journey_that_leaves_in_time_but_ends_too_late_is_told_with_both_its_times(planner):
    assert planner.plan("Pier", "Zoo", time=at("07:50"), horizon=1800).reason.message == (
        "No journey can be made within the 30 min after 07:50 on Wednesday 2026-10-14. "
        "The next one leaves at 08:00 on Wednesday 2026-10-14 and arrives at 08:30."
    )


def test_outside_the_timetable_the_valid_dates_are_given(planner):
    reason = planner.plan("Pier", "Zoo", time="2030-01-01T08:00").reason
    assert (reason.valid_from, reason.valid_until) == (date(2026, 1, 1), date(2026, 12, 31))


def test_outside_the_timetable_a_date_is_given_on_which_this_very_trip_runs():
    calendar = (
        "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
        "daily,1,1,1,1,1,1,1,20260101,20261231\nsummer,0,0,0,0,0,1,0,20260601,20260831"
    )
    lines = "red Ash 08:00 Elm 08:10\n" * 3 + "boat Pier 08:00 Zoo 08:30 service_id=summer"
    reason = City(lines, calendar=calendar).planner.plan("Pier", "Zoo", time="2030-01-01T12:00").reason
    assert (reason.code, reason.next_time.isoformat()) == ("outside_timetable", "2026-08-29T08:00:00+00:00")


def test_of_several_feeds_the_one_that_has_run_out_is_named():
    bus = timetable("red Pier 08:00 Mill 08:10", stops={"Pier": (40, 10), "Mill": (41, 10)})
    rail = timetable("blue Halt 08:20 Zoo 08:30", stops={"Halt": (41, 10)}, last="20251231")
    rail["agency.txt"] = "agency_id,agency_name,agency_url,agency_timezone\na,Rail Co,http://rail.example,UTC"
    planner = Planner(join_networks([network_of(bus, "bus"), network_of(rail, "rail")]))
    reason = planner.plan("Pier", "Zoo", time=at("07:00")).reason
    assert "of Rail Co runs from 2020-01-01 to 2025-12-31, not on 2026-10-14." in reason.message


@pytest.mark.parametrize(
    ("time", "code"),
    [
        ("2026-10-19T23:00", "outside_timetable"),
        ("2026-10-21T00:10", "nothing_in_window"),
        ("2026-10-21T01:10", "outside_timetable"),
    ],
)
def test_the_timetable_lasts_until_the_last_night_bus_has_left(time, code):
    city = City("night  Pier 25:00  Zoo 25:30", first="20261020", last="20261020")
    assert city.planner.plan("Pier", "Zoo", time=time, window=600).reason.code == code


@pytest.mark.parametrize("arrive_by", [False, True])
@pytest.mark.parametrize(
    ("query", "code"), [({"window": 600}, "nothing_in_window"), ({"horizon": 3600}, "nothing_in_horizon")]
)
def test_asking_again_at_next_time_finds_a_journey(planner, arrive_by, query, code):
    reason = planner.plan("Pier", "Zoo", time=at("12:00"), arrive_by=arrive_by, **query).reason
    assert reason.code == code
    assert reason.next_time.isoformat() == (at("08:30:00") if arrive_by else at("08:00:00", day=15))
    assert trips(planner.plan("Pier", "Zoo", time=reason.next_time, arrive_by=arrive_by, **query)) == [
        "red blue"
    ]


@pytest.mark.parametrize(("day", "known"), [("20261027", True), ("20261029", False)])
def test_next_time_looks_two_weeks_ahead(day, known):
    dates = f"service_id,date,exception_type\ndaily,{day},1"
    city = City("red  Pier 08:00  Zoo 08:30", first="20261001", last="20261001", calendar_dates=dates)
    reason = city.plan("Pier", "Zoo").reason
    assert (reason.code, reason.next_time is not None) == ("nothing_in_horizon", known)


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"time": "noonish"}, "time"),
        ({"time": "0001-01-01T00:00"}, "time"),
        ({"window": 86_401}, "window"),
        ({"window": -1}, "window"),
        ({"count": 0}, "count"),
        ({"horizon": 10**9}, "horizon"),
        ({"max_transfers": -1}, "max_transfers"),
        ({"walk_speed": 0}, "walk_speed"),
        ({"max_walk": "nan"}, "max_walk"),
        ({"modes": "bus,zeppelin"}, "modes"),
        ({"wheelchair": "perhaps"}, "wheelchair"),
        ({"prefer": "scenic"}, "prefer"),
        ({"weights": "riding:-1"}, "riding"),
        ({"weights": "riding:nan"}, "riding"),
        ({"weights": "comfort:2"}, "comfort"),
        ({"via": "10,10"}, "via"),
        ({"max_tranfers": 2}, "max_tranfers"),
        ({"window": 600, "cursor": "x"}, "cursor"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(planner, query, named):
    with pytest.raises(QueryError, match=named):
        planner.plan("Pier", "Zoo", **query)


@pytest.mark.parametrize("name", ["exclude_routes", "exclude_agencies", "via"])
def test_an_unknown_id_is_refused_by_name(planner, name):
    with pytest.raises(NotFoundError, match="nowhere"):
        planner.plan("Pier", "Zoo", **{name: "t:nowhere"})


def test_a_damaged_cursor_is_refused(planner):
    cursor = planner.plan("Pier", "Zoo", time=at("07:00")).next
    altered = [
        cursor[:n] + ("B" if cursor[n] == "A" else "A") + cursor[n + 1 :] for n in range(len(cursor) - 1)
    ]
    for damaged in ["", "x", "ünï", cursor[:-3], cursor + "AAAA", *altered]:
        with pytest.raises(QueryError, match="cursor"):
            planner.plan("Pier", "Zoo", time=at("07:00"), cursor=damaged)


def test_work_past_the_limit_is_refused_and_the_next_query_is_answered(planner):
    thrifty = Planner(planner.network, tuning=Tuning(most_labels=100))
    with pytest.raises(QueryError, match="more work"):
        thrifty.plan("Pier", "Zoo", time=at("07:00"), horizon=30 * 86_400, count=30)
    assert trips(thrifty.plan("Pier", "Zoo", time=at("07:00"), window=0)) == ["red blue"]


def test_comparing_labels_counts_as_work():
    """When waiting at the start is free, no arrival at Mill beats another, and each is compared with all."""
    every_minute = "trip_id,start_time,end_time,headway_secs\nred,00:00:00,23:00:00,60"
    city = City("red  Pier 00:00  Mill 00:10\nblue  Mill 23:30  Zoo 23:40", frequencies=every_minute)
    query = {"time": at("00:00"), "weights": "initial_wait:0,riding:0", "horizon": 86_400}
    labels = city.planner.best("Pier", "Zoo", **query).stats.generated
    with pytest.raises(QueryError, match="more work"):
        Planner(city.network, tuning=Tuning(most_labels=5 * labels)).best("Pier", "Zoo", **query)
