"""Timetabled rides with a booking rule at a call."""

from random import Random

import pytest

from tests.on_demand.cities import HOUR, at, files_of, random_city
from tests.on_demand.test_random_cities import outcome
from tests.on_demand.test_rules import NEAR, STOPS, VAN, ZONES, timed
from tests.oracle.on_demand import City, Trip
from tests.timetables import planner_of
from transit.cli.itinerary import describe

BUSES = [
    Trip(f"bus{hour}", [timed("Hub", hour), timed("Mill", hour + 0.5)], notice=90) for hour in (9, 10, 11)
]


def with_calls(city, change):
    """The city's files with all trips on one route, after `change` has edited each row of stop_times.txt."""
    files = files_of(city)
    header, *lines = files["stop_times.txt"].splitlines()
    rows = [dict(zip(header.split(","), line.split(","), strict=True)) for line in lines]
    trips = [{"route_id": city.trips[0].id, "service_id": "daily", "trip_id": trip.id} for trip in city.trips]
    return files_of(city, stop_times=[row | change(row) for row in rows], trips=trips)


def on_request(end, arrangement=2, trips=BUSES):
    def change(row):
        return {f"{end}_type": arrangement, f"{end}_booking_rule_id": row["trip_id"]}

    return planner_of(with_calls(City(STOPS, ZONES, {}, trips), change))


def departures(planner, now, **query):
    query = {"time": at(8.75 * HOUR), "now": at(now * HOUR), **NEAR} | query
    return [journey.departure.hour for journey in planner.plan("Hub", "Mill", **query).journeys]


@pytest.mark.parametrize("query", [{}, {"window": 4 * HOUR}, {"arrive_by": True, "time": at(12 * HOUR)}])
def test_a_run_whose_notice_has_passed_is_not_offered(query):
    planner = on_request("pickup")
    assert departures(planner, 7.5, **query) == [9, 10, 11]
    assert departures(planner, 7.51, **query) == [10, 11]
    assert departures(planner, 8.51, **query) == [11]
    assert departures(planner, 13, **query) == [9, 10, 11]  # The query is about the past.


def test_the_notice_of_a_drop_off_counts_from_its_own_time():
    planner = on_request("drop_off")
    assert (departures(planner, 8), departures(planner, 8.01)) == ([9, 10, 11], [10, 11])


def test_the_ride_says_how_to_book_and_stays_saved():
    planner = on_request("pickup")
    answer = planner.best("Hub", "Mill", time=at(8.75 * HOUR), now=at(8 * HOUR), **NEAR)
    [ride] = answer.journeys[0].legs
    assert (ride.on_demand, ride.booking.type, ride.booking.deadline) == (False, "same_day", at(8.5 * HOUR))
    assert "towards Mill" in describe(answer) and "Book by 08:30: 555" in describe(answer)
    assert planner.journey(answer.journeys[0].id).status == "ok"
    assert len(planner.reach("Hub", time=at(8.75 * HOUR), within=HOUR, **NEAR).stops) == 2


def test_a_rule_at_a_regular_stop_counts_unless_the_route_deviates():
    assert departures(on_request("pickup", 0), 8.51) == [11]
    assert departures(on_request("pickup", 0, [*BUSES, VAN]), 8.51) == [9, 10, 11]
    assert departures(on_request("pickup", 2, [VAN._replace(notice=90)]), 8.51) == []


def test_lost_zones_do_not_make_the_regular_stops_of_their_route_need_booking():
    city = City(STOPS, ZONES, {}, [*BUSES, VAN])
    files = with_calls(city, lambda row: {"pickup_type": 0, "pickup_booking_rule_id": "bus9"})
    assert departures(planner_of(files | {"locations.geojson": "{"}), 8.51) == [9, 10, 11]


def test_a_row_of_an_unknown_trip_costs_only_itself():
    files = with_calls(City(STOPS, ZONES, {}, BUSES[:1]), lambda _: {"pickup_booking_rule_id": "bus9"})
    *_, last = files["stop_times.txt"].splitlines()
    files["stop_times.txt"] += f"\n{last.replace('bus9', 'unknown', 1)}\n"
    assert departures(planner_of(files), 7) == [9]


@pytest.mark.parametrize("seed", range(4))
def test_journeys_are_those_of_a_timetable_without_the_calls_that_cannot_be_booked(seed):
    random, now = Random(seed), int(6.9 * HOUR)
    city = random_city(random)
    trips = [trip._replace(notice=random.choice([30, 90, 150])) for trip in city.trips if trip.id[0] == "l"]
    city, notice = city._replace(trips=trips), {trip.id: 60 * trip.notice for trip in trips}
    ruled = {
        (trip.id, str(call)): random.choice(["pickup", "drop_off"]) for trip in trips for call in (0, 1, 2)
    }

    def with_rule(row):
        end = ruled[row["trip_id"], row["stop_sequence"]]
        return {f"{end}_type": 2, f"{end}_booking_rule_id": row["trip_id"]}

    def closed(row):
        is_late = row["arrival_time"] < f"{at(now + notice[row['trip_id']]):%H:%M:%S}"
        return {f"{ruled[row['trip_id'], row['stop_sequence']]}_type": int(is_late)}

    booked, plain, found = planner_of(with_calls(city, with_rule)), planner_of(with_calls(city, closed)), 0
    for _ in range(10):
        ends, arrive_by = random.sample(sorted(city.stops), 2), random.random() < 0.5
        query = {"time": at((7 + 4 * arrive_by) * HOUR), "arrive_by": arrive_by, "window": 4 * HOUR}
        own, wanted = (
            [*map(outcome, each.plan(*ends, now=at(now), **query).journeys)] for each in (booked, plain)
        )
        assert own == wanted
        found += len(own)
    assert found
