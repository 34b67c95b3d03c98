"""Addresses, directions, bikes, cars and rides on demand, in the demo city."""

import re

from playwright.sync_api import expect

from tests.web.visits import PHONE

TIME = "2026-10-14T08:00"
FARM = "54.815,1.955"  # in the zone of the minibus on demand


def test_an_address_is_suggested_and_its_walk_has_directions(demo):
    demo.open(to="The Lido", time=TIME, count=1).field("From").fill("12 mill la")
    demo.page.get_by_role("option", name="12 Mill Lane").click()
    card = demo.cards.first
    card.get_by_role("button").click()
    expect(card.locator(".where").first).to_have_text("12 Mill Lane")
    card.get_by_text("Directions").first.click()
    expect(card.locator(".directions li").first).to_have_text(re.compile(r"Set off along Mill Lane \d+ m"))
    assert demo.barriers() == []

    expect(demo.open(**demo.query).field("From")).to_have_value("12 Mill Lane")
    demo.press("Departures", "link")
    expect(demo.results).to_contain_text("Stops within 500 m")
    expect(demo.open(from_="mill lane 12").field("From")).to_have_value("12 Mill Lane")


def test_the_ends_can_be_by_bike_or_by_park_and_ride(demo):
    demo.open(from_="12 Mill Lane", to="The Lido", time=TIME, count=1).press("Options")
    demo.page.get_by_label("First part").select_option("Cycle")
    expect(demo.cards.last).to_contain_text("Cycle all the way")
    expect(demo.cards.first.locator(".facts")).to_contain_text("by bike")

    demo.open(from_="Allotments", to="University", time=TIME, count=1, access="park_ride", journey=1)
    steps = demo.cards.first.locator(".step")
    expect(steps.first).to_contain_text(re.compile(r"Drive \d+ min.*Park and Ride", re.IGNORECASE))
    expect(steps.nth(1)).to_contain_text("Walk")
    expect(demo.page.locator("#map path.car")).to_have_count(1)
    assert demo.barriers() == []


def test_a_ride_on_demand_says_how_and_by_when_to_book(visit, demo_server):
    phone = visit(demo_server, PHONE).open(from_="Highfield", to=FARM, time=TIME, count=1, journey=1)
    card = phone.cards.first
    expect(card.locator(".facts")).to_contain_text("Must be booked")
    expect(card.locator(".alert.booking")).to_contain_text(re.compile(r"Book by \d\d:\d\d.*Anyone can ride"))
    expect(card.get_by_role("link", name="Call 01632 960123")).to_have_attribute("href", "tel:01632960123")
    expect(card.get_by_role("link", name="Book online")).to_be_visible()
    assert phone.barriers() == []
    phone.press("Plan without booking", "link")
    expect(phone.results.get_by_text("Must be booked")).to_have_count(0)
    expect(phone.page.locator("#extras")).to_contain_text("No booked rides")


def test_a_missed_ride_on_demand_can_be_had_later(demo):
    demo.open(from_="University", to=FARM, time=TIME, count=1, journey=1)
    expect(demo.cards.first.locator(".step.wait").last).to_contain_text("If you miss it: arrive")


def test_a_timetabled_ride_that_must_be_booked_keeps_its_stops(demo):
    def with_booking(route):
        answer = route.fetch().json()
        ride = next(leg for leg in answer["journeys"][0]["legs"] if "route" in leg)
        times = dict.fromkeys(("earliest_pickup", "latest_pickup"), ride["departure"])
        ride["booking"] = {"phone": "555 0100", "deadline": "2026-10-14T07:00:00+02:00", **times}
        route.fulfill(json=answer)

    demo.page.route("**/v1/plan?*", with_booking)
    card = demo.open(from_="Highfield", to="Harbour Gate", time=TIME, count=1, journey=1).cards.first
    expect(card).to_contain_text(re.compile(r"Must be booked.*Book by 07:00.*Call 555 0100.*\d+ stops"))
    expect(card).not_to_contain_text("Plan without booking")


def test_the_chip_of_a_via_names_the_stop(demo, demo_server):
    [stop, *_] = demo_server.get("/v1/stops", q="Central Station").json()["stops"]
    demo.open(from_="Highfield", to="University", via=stop["id"], time=TIME, count=1)
    demo.press("Remove Via Central Station", "link")
    expect(demo.page.locator("#extras")).to_be_empty()


def test_a_line_on_demand_shows_its_zone(demo):
    expect(demo.open(view="lines", line="demo:DL").results).to_contain_text("It runs when it is booked")
    expect(demo.page.locator("#map path.zone")).to_have_count(1)
