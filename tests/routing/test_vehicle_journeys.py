"""Journeys in the demo city that begin or end by bike, by car or at a car park, through each interface."""

from itertools import pairwise

import polyline
import pytest

from tests.realtime.messages import message, update
from tests.routing import test_street_walks
from tests.routing.test_street_walks import EAST_BANK, MILL_LANE, MUSEUM, TIME, WEST_BANK, point
from transit.base.earth import great_circle
from transit.cli.itinerary import describe
from transit.models.errors import QueryError
from transit.models.queries import read_query
from transit.planner import Planner
from transit.realtime import LiveSource
from transit.streets.map.mapped_stops import MappedStops
from transit.streets.osm.reading import read_street_map
from transit_api.motis import itineraries
from transit_api.motis.requests import PlanRequest
from transit_data.demo_city import write_demo_streets

SUBURB, AIRPORT = point(-5500, -300), point(6400, 500)
VEHICLES = {"bike": "bike", "car": "car", "park_ride": "car"}
planner = test_street_walks.planner


def modes(journey):
    return [leg.mode for leg in journey.legs]


@pytest.mark.parametrize("mode", VEHICLES)
@pytest.mark.parametrize("end", ["access", "egress"])
def test_legs_join_up_and_a_saved_journey_comes_back_the_same(planner, mode, end):
    ends = (SUBURB, AIRPORT) if end == "access" else (AIRPORT, SUBURB)
    answer = planner.plan(*ends, time=TIME, arrive_by=end == "egress", **{end: mode})
    assert len(answer.journeys) >= 5
    for journey in answer.journeys:
        assert modes(journey)[0 if end == "access" else -1] == VEHICLES[mode]
        assert all(
            one.to == other.from_ or "walk" not in (one.mode, other.mode)
            for one, other in pairwise(journey.legs)
        )
        assert planner.journey(journey.id).journey.legs == journey.legs
        assert {journey.legs[leg].mode for ticket in journey.fare.tickets for leg in ticket.legs}.isdisjoint(
            {"walk", "bike", "car"}
        )
        leg = journey.legs[0 if end == "access" else -1]
        line = polyline.decode(leg.geometry)
        assert [*line[0], *line[-1]] == pytest.approx(
            [leg.from_.lat, leg.from_.lon, leg.to.lat, leg.to.lon], abs=1e-5
        )
        assert sum(great_circle(*one, *other) for one, other in pairwise(line)) == pytest.approx(
            leg.distance, rel=0.02
        )


def test_a_driver_parks_and_walks_to_the_platform(planner):
    answer = planner.best(SUBURB, MUSEUM, time=TIME, access="park_ride")
    drive, walk, ride, *_ = answer.journeys[0].legs
    assert (drive.to.name, walk.mode, ride.from_.name) == ("Westbrook Park and Ride", "walk", "Westbrook")
    assert walk.steps and not walk.estimated
    assert "| Drive " in describe(answer) and "by car)" in describe(answer)


def test_a_bike_goes_round_the_footbridge_and_only_it_may_be_recommended(planner):
    by_bike, by_car = (planner.plan(WEST_BANK, EAST_BANK, time=TIME, access=mode) for mode in ("bike", "car"))
    for answer in (by_bike, by_car):
        assert "King's Bridge" in [step.street for step in answer.direct.legs[0].steps]
        assert (
            all(journey.duration > answer.direct.duration for journey in answer.journeys[:1])
            and answer.journeys
        )
    assert by_bike.direct.recommended and not by_car.direct.recommended
    assert by_bike.direct.cost.total == 1.5 * by_bike.direct.cost.cycling == 1.5 * by_bike.direct.duration
    assert planner.plan(WEST_BANK, EAST_BANK, time=TIME, access="bike", max_bike=900).direct is None


def test_a_bike_that_is_taken_along_rides_only_runs_that_allow_it(planner):
    def rides(**more):
        answer = planner.plan(
            point(-3200, -2500),
            point(4400, 2700),
            time=TIME,
            access="bike",
            egress="bike",
            max_bike=3500,
            **more,
        )
        return {leg.bikes for journey in answer.journeys for leg in journey.legs if hasattr(leg, "bikes")}

    assert "no" in rides(modes="bus,tram") and rides(bikes="strict") == {"yes"}
    assert rides(modes="bus,tram", bikes=True) == set()


def test_a_page_for_a_driver_lets_the_rides_do_most_of_the_work(planner):
    def drives(**more):
        answer = planner.plan(SUBURB, MUSEUM, time=TIME, access="car", **more)
        return [journey.legs[0].distance / answer.direct.legs[0].distance for journey in answer.journeys]

    assert max(drives()) < 0.5 < max(drives(max_drive=15_000))
    assert max(drives(window=3600)) > 0.5


def test_a_page_for_a_cyclist_is_not_a_ride_of_the_last_stop(planner):
    def shares(**more):
        answer = planner.plan(point(-3500, -2800), MUSEUM, time=TIME, access="bike", **more)
        return [journey.legs[0].distance / answer.direct.legs[0].distance for journey in answer.journeys]

    assert max(shares()) < 0.5 < max(shares(max_bike=5000))


@pytest.mark.parametrize(
    "places",
    [(point(4500, 1100), point(-1300, 100)), (point(6300, 1300), point(-4300, -1700))],
    ids=["rides beat cycling all the way", "too far to cycle"],
)
def test_a_cyclist_who_needs_the_rides_keeps_the_usual_limit(planner, places):
    ask = {"time": TIME, "access": "bike", "egress": "bike"}
    page, unshortened = planner.plan(*places, **ask), planner.plan(*places, **ask, max_bike=5000)
    assert [each.legs for each in page.journeys] == [each.legs for each in unshortened.journeys] != []


@pytest.mark.parametrize(
    "places", [(point(-2300, -1100), point(-600, 1000)), (point(3600, -2000), point(3500, 700))]
)
def test_a_shortened_limit_does_not_change_the_way_to_a_stop(planner, places):
    journeys = planner.plan(*places, time=TIME, access="car").journeys
    assert [planner.journey(each.id).journey.legs for each in journeys] == [each.legs for each in journeys]
    assert journeys


def test_the_reason_says_if_the_map_has_no_car_parks(planner, tmp_path):
    file = write_demo_streets(tmp_path / "demo.osm")
    file.write_bytes(file.read_bytes().replace(b"park_ride", b"note"))
    without = Planner(planner.network, streets=MappedStops(read_street_map(file), planner.network.stops))
    assert "marks no car park" in without.plan(SUBURB, MUSEUM, time=TIME, access="park_ride").reason.message


def test_a_car_park_beyond_the_destination_is_used_if_there_is_no_other(planner):
    ask = {"origin": WEST_BANK, "destination": MUSEUM, "time": TIME, "access": "park_ride"}
    page = planner.plan(**ask)
    assert page.reason is None and len(page.journeys) >= 5 and planner.ways(**ask).ways
    assert page.journeys[0].legs[0].distance > page.direct.legs[0].distance


def test_a_drivers_pages_share_no_journey(planner):
    ask = {"origin": "Coastguard Cottages", "destination": "Corn Exchange", "time": "2026-10-14T08:00"}
    page = planner.plan(**ask, access="car")
    following = planner.plan(**ask, access="car", cursor=page.next)
    assert following.journeys
    assert {each.id for each in page.journeys}.isdisjoint(each.id for each in following.journeys)


def test_a_rider_who_misses_a_change_has_left_the_car_behind(planner):
    journey = planner.best(
        MILL_LANE, MUSEUM, time=TIME, access="car", max_drive=1200, fallbacks=True
    ).journeys[0]
    [missed] = [leg for leg in journey.legs if getattr(leg, "fallback", None)]
    assert (missed.fallback.arrival - missed.departure).total_seconds() > 240


@pytest.mark.parametrize("egress", VEHICLES)
def test_a_stranded_rider_is_not_sent_off_in_a_vehicle_that_waits_elsewhere(planner, tmp_path, egress):
    journey = planner.best(AIRPORT, SUBURB, time=TIME, egress=egress, max_bike=7000).journeys[0]
    ride = [leg for leg in journey.legs if hasattr(leg, "route")][-1]
    feed, trip = ride.trip_id.split(":", 1)
    cancelled = update(trip, kind="CANCELED", day=f"{ride.service_date:%Y%m%d}", start_time=ride.start_time)
    (tmp_path / "live.pb").write_bytes(message(cancelled))
    live = Planner(planner.network, streets=planner._snapshot.streets)
    live.listen([LiveSource(feed, str(tmp_path / "live.pb"))], max_age=0).poll()
    saved = live.journey(journey.id)
    assert saved.status == "broken" and saved.alternatives
    assert all(any(hasattr(leg, "route") for leg in each.legs) for each in saved.alternatives)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        ({"origin": point(-1000, -2900), "access": "car"}, "no way for a car within 200 m of the origin"),
        ({"origin": AIRPORT, "access": "park_ride", "max_drive": 3000}, "No car park for park and ride"),
        ({"origin": SUBURB, "egress": "bike", "max_bike": 10}, "within 10 m by bike of the destination"),
    ],
)
def test_the_reason_names_the_vehicle(planner, ask, words):
    assert words in planner.plan(destination=MUSEUM, time=TIME, **ask).reason.message


def test_what_cannot_be_done_is_refused(planner):
    with pytest.raises(QueryError, match="egress: `car` needs a street map"):
        Planner(planner.network).plan(SUBURB, MUSEUM, egress="car")
    with pytest.raises(QueryError, match="egress: that end of a reach is a stop"):
        planner.reach(SUBURB, egress="bike")
    with pytest.raises(QueryError, match="access: isochrones are drawn only for `walk`"):
        planner.isochrones(SUBURB, access="bike")


@pytest.mark.parametrize("arrive_by", [False, True])
@pytest.mark.parametrize(
    "ends", [{"access": "bike"}, {"egress": "car"}, {"access": "park_ride", "egress": "bike"}]
)
def test_a_matrix_agrees_with_plans(planner, ends, arrive_by):
    places = [SUBURB, AIRPORT, MUSEUM, "Zoo"]
    asked = {"time": TIME, "arrive_by": arrive_by, "max_bike": 2000, "max_drive": 3000, **ends}
    cells = planner.matrix(places, places, **asked).dropna()
    assert len(cells) > len(places)
    for start, end, seconds in cells.itertuples(index=False):
        answer = planner.plan(places[int(start)], places[int(end)], window=0, **asked)
        offered = [*answer.journeys, *filter(None, [answer.direct])]
        times = [each.duration + each.cost.initial_wait + each.cost.final_wait for each in offered]
        assert seconds == min(times, default=0)


def test_motis_street_modes(planner):
    def plan(**more):
        request = read_query(PlanRequest, {"fromPlace": SUBURB, "toPlace": MUSEUM, "time": TIME, **more})
        answer = itineraries.plan(planner, request)
        return [
            [leg["mode"] for leg in each["legs"]] for each in answer["itineraries"][:1] + answer["direct"]
        ]

    assert [found[:2] for found in plan(preTransitModes="CAR_PARKING")] == [["CAR", "WALK"]]
    journey, *direct = plan(postTransitModes="BIKE", directModes="WALK,BIKE,CAR", maxDirectTime=3600)
    assert journey[-1] == "BIKE" and direct == [["BIKE"], ["CAR"]]
    with pytest.raises(QueryError, match="only one vehicle"):
        plan(preTransitModes="BIKE,CAR")
