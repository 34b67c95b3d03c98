"""Fares as Python, REST, the terminal and the MOTIS API give them."""

import json
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from fastapi.testclient import TestClient

from tests.commands.conftest import transit  # noqa: F401
from tests.motis.test_adapter import Motis
from tests.timetables import network_of, timetable
from transit import Planner
from transit.answers.fares import FareBuilder
from transit.importing import WritableStore
from transit.models.queries import Query
from transit.network.calendar import day_of
from transit.network.joining import join_networks
from transit.network.runs import scheduled_run
from transit.routing.raw import RawJourney, RawRide
from transit_api.app import create_app
from transit_data.demo_city import write_demo_city

TIME = "2026-10-14T08:00"
TRIP = {"from": "Harbour Gate", "to": "University", "time": TIME}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fares")
    WritableStore(url := f"sqlite:///{folder / 'transit.db'}").import_feed(write_demo_city(folder / "demo"))
    return url


@pytest.fixture(scope="module")
def client(db):
    return TestClient(create_app(planner=Planner.open(db)))


def test_one_ticket_covers_a_change_by_card_but_not_in_cash(client):
    (journey,) = client.get("/v1/best", params=TRIP).json()["journeys"]
    rides = [at for at, leg in enumerate(journey["legs"]) if leg["mode"] != "walk"]
    money = {"amount": "1.80", "currency": "GBP"}
    ticket = {"id": "demo:town", "name": "Town single", **money, "legs": rides}
    ticket |= {"media": "demo:card", "media_name": "Alder Card"}
    assert len(rides) == 2 and journey["fare"] == {**money, "complete": True, "tickets": [ticket]}
    ways = client.get("/v1/ways", params=TRIP | {"fare_media": "demo:cash", "rider_category": "child"}).json()
    assert ways["ways"][0]["journey"]["fare"]["amount"] == "2.20"


def test_the_choices_are_listed(client):
    fares = client.get("/v1/fares").json()
    assert fares["rider_categories"][0] == {"id": "demo:adult", "name": "Adult", "default": True, "url": None}
    assert fares["fare_media"][0] == {"id": "demo:card", "name": "Alder Card", "type": "transit_card"}


@pytest.mark.parametrize("time", [TIME, "1999-01-01T08:00"])
@pytest.mark.parametrize(
    ("parameter", "known"), [("rider_category", "demo:child"), ("fare_media", "demo:cash")]
)
def test_an_unknown_choice_is_refused_by_name(client, parameter, known, time):
    response = client.get("/v1/plan", params=TRIP | {parameter: "dog", "time": time})
    assert response.status_code == 422
    assert f"{parameter}: 'dog' is unknown" in response.text and known in response.text


def test_the_terminal_shows_the_price_and_what_to_buy(transit, db):  # noqa: F811
    plan = transit(
        "plan", TRIP["from"], TRIP["to"], "--best", "--time", TIME, "--rider-category", "child", "--db", db
    )
    assert "0.90 GBP" in plan.out.splitlines()[0]
    assert plan.out.count("Ticket: Town single, 0.90 GBP, with Alder Card") == 1
    assert "--rider-category demo:adult  Adult (default)" in transit("fares", "--db", db).out
    assert len(json.loads(transit("fares", "--json", "--db", db).out)["fare_media"]) == 2


def two_feeds(second_fare):
    def part(name, trip, fare):
        places = {"Pier": (50, 10), "Mill": (50.1, 10), "Zoo": (50.2, 10)}
        files = {
            "fare_attributes": f"fare_id,price,currency_type,transfers\nsingle,{fare},",
            "fare_rules": f"fare_id,route_id,origin_id\nsingle,{name},z",
            "rider_categories": f"rider_category_id,rider_category_name\n{name}-child,Child",
            "fare_rider_categories": f"fare_id,rider_category_id,price\nsingle,{name}-child,0.05",
        }
        stops = {
            stop: {"stop_lat": at[0], "stop_lon": at[1], "zone_id": "z"}
            for stop, at in places.items()
            if stop in trip
        }
        return network_of(timetable(f"{name} {trip}", stops=stops, **(files if fare else {})), name)

    parts = [part("a", "Pier 08:00 Mill 08:20", "0.10,EUR"), part("b", "Mill 08:30 Zoo 08:50", second_fare)]
    return Planner(join_networks(parts))


@pytest.mark.parametrize(
    ("second_fare", "expected"),
    [
        ("0.20,EUR", (Decimal("0.30"), "EUR", True, ["a:single", "b:single"])),
        ("3,CHF", (None, None, True, ["a:single", "b:single"])),
        ("", (Decimal("0.10"), "EUR", False, ["a:single"])),
    ],
)
def test_each_feed_is_priced_apart(second_fare, expected):
    fare = two_feeds(second_fare).best("Pier", "Zoo", time=TIME).journeys[0].fare
    assert (fare.amount, fare.currency, fare.complete, [ticket.id for ticket in fare.tickets]) == expected


def test_a_category_counts_in_its_own_feed_and_a_feed_without_fares_has_none():
    assert two_feeds("0.20,EUR").best("Pier", "Zoo", time=TIME, rider_category="b-child").journeys[
        0
    ].fare.amount == Decimal("0.15")
    assert two_feeds("").best("b:Mill", "Zoo", time=TIME).journeys[0].fare is None


def test_motis_gets_one_product_for_the_rides_that_share_a_ticket():
    motis = Motis(
        """
        red    Pier 08:00  Mill 08:10
        green  Mill 08:10  Farm 08:20
        blue   Farm 08:30  Lake 08:40
        boat   Lake 08:50  Zoo 09:00
        """,
        transfers="from_trip_id,to_trip_id,transfer_type\nred,green,4",
        fare_media="fare_media_id,fare_media_name,fare_media_type\ntap,Bank card,3",
        fare_products="fare_product_id,fare_product_name,amount,currency,fare_media_id\nbus,Bus,2.1,EUR,tap",
        route_networks="network_id,route_id\nbus,red\nbus,green\nbus,blue",
        fare_leg_rules="leg_group_id,network_id,fare_product_id\nbus,bus,bus",
        fare_transfer_rules="from_leg_group_id,to_leg_group_id,fare_transfer_type,transfer_count\nbus,bus,0,1",
    )
    assert "fareTransfers" not in motis.plan()["itineraries"][0]
    itinerary = motis.plan(withFares="true")["itineraries"][0]
    media = {"fareMediaName": "Bank card", "fareMediaType": "CONTACTLESS_EMV"}
    assert itinerary["fareTransfers"] == [
        {"effectiveFareLegProducts": [[[{"name": "Bus", "amount": 2.1, "currency": "EUR", "media": media}]]]},
        {"effectiveFareLegProducts": [[]]},
    ]
    assert [(leg["fareTransferIndex"], leg["effectiveFareLegIndex"]) for leg in itinerary["legs"]] == [
        (0, 0),
        (0, 0),
        (1, 0),
    ]


def test_a_delay_into_the_peak_keeps_the_timetables_price():
    network = network_of(
        timetable(
            "red Pier 07:55 Zoo 08:20",
            timeframes="timeframe_group_id,start_time,end_time,service_id\npeak,08:00:00,09:00:00,daily",
            fare_products="fare_product_id,amount,currency\nlow,1,EUR\nhigh,3,EUR",
            fare_leg_rules="fare_product_id,from_timeframe_group_id,rule_priority\nlow,,0\nhigh,peak,1",
        )
    )
    planned = scheduled_run(network, day_of(date(2026, 10, 14)), 0)

    def price(run):
        departure, arrival = run.times[1:3].tolist()
        ride = RawRide(run, 0, 0, 1, 0, 1, departure, arrival, False, False, False, None)
        journey = RawJourney(departure, arrival, 0, arrival - departure, 0, [ride])
        return FareBuilder(network).fares([journey], Query())[0].amount

    later = replace(planned, times=planned.times + 600)
    assert (price(later), price(replace(later, live=True, scheduled=planned.times))) == (3, 1)
