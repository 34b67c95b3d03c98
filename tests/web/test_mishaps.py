"""No result, failures, and feeds that hold markup."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.town import DAY, MARKUP
from tests.web.visits import CDN

TRIP = {"from_": "Pier", "to": "Zoo", "time": f"{DAY}T09:00", "count": 1}


def test_no_result_gives_the_reason_and_offers_a_time(town):
    town.open(**TRIP | {"time": "2021-03-01T20:00"}, horizon=3600)
    expect(town.results).to_contain_text("The timetable runs from 2020-10-01 to 2020-10-31")
    expect(town.results).to_contain_text("No timetable for 1 Mar 2021")
    town.press("Try 31 Oct 2020", "link")
    expect(town.results).to_contain_text("No journey fits")
    town.page.get_by_label("Date").fill(DAY)
    town.press("Search")
    town.press("Leave Thu 15 Oct at 08:00", "link")
    town.expect_times("08:00 – 08:25")
    town.field("To").fill("Atlantis")
    town.press("Search")
    expect(town.results).to_contain_text("no stop has the id or name 'Atlantis'")
    town.expect_refusals(404)


def test_it_waits_for_a_loading_server_and_recovers_from_an_error(town):
    page = town.page
    page.route("**/v1/feeds?", lambda route: route.fulfill(status=503, json={"detail": "loading"}), times=1)
    page.route("**/v1/plan?*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), times=1)
    expect(town.open(**TRIP).results).to_contain_text("Starting up")
    expect(town.results).to_contain_text("Something went wrong")
    town.press("Try again")
    town.expect_times("09:00 – 09:25")
    town.expect_refusals(503)
    town.expect_refusals(502)


def test_a_slow_answer_does_not_replace_a_newer_one(town):
    held = []
    town.open(**TRIP).page.route("**/v1/plan?*", lambda route: held.append(route), times=1)
    with town.page.expect_request("**/v1/plan?*"):
        town.press("Later", "link")
    with town.page.expect_event("requestfailed", lambda request: "v1/plan" in request.url):
        town.press("Departures", "link")
    expect(town.page.locator(".departure")).to_have_count(20)


@pytest.mark.parametrize("cdn", ["silent", "tampered"])
def test_planning_works_without_leaflet(town, cdn):
    def answer(route):
        if cdn == "tampered":
            headers = {"Access-Control-Allow-Origin": "*"}
            route.fulfill(body="alert(1)", content_type="text/javascript", headers=headers)

    town.page.route(f"{CDN}dist/leaflet.js", answer)
    town.open(**TRIP, journey=1).expect_times("09:00 – 09:25")
    expect(town.page.get_by_role("img", name="Stops against time")).to_be_visible()
    if cdn == "tampered":
        expect(town.page.locator("#map")).to_contain_text("The map could not be loaded")
        assert "integrity" in town.errors.pop()


def test_markup_and_script_in_a_feed_stay_text(town):
    page = town.page

    def with_bad_colours(route):
        """The importer drops such a colour, so it is put into the answer here."""
        colour = '"color":"red;background:url(javascript:alert(1))"'
        route.fulfill(
            body=route.fetch().text().replace('"color":null', colour), content_type="application/json"
        )

    def expect_text_in(*selectors):
        for selector in selectors:
            expect(page.locator(selector, has_text=MARKUP).first).to_be_attached()
        assert (
            page.locator("img[src=x], [onerror], [href^=javascript], [style*=url], [stroke*=url]").count()
            == 0
        )

    page.route(re.compile(r"/v1/(plan|routes)"), with_bad_colours)
    town.open(to="Even", time=f"{DAY}T07:55", count=1)
    town.field("From").fill("img")
    expect_text_in(".suggestions li", ".key .badge", ".name", ".leaflet-control-attribution")
    page.locator(".suggestions li").first.click()
    town.cards.get_by_role("button").click()
    expect_text_in(".where a", ".where .tag", ".note", ".alert", "#diagram text", ".name.major")
    expect(page).to_have_title(f"{MARKUP} to Even · Journeys · Transit")
    pin = page.locator(".pin.origin").bounding_box()
    page.mouse.click(pin["x"] + 14, pin["y"] + 42)
    expect_text_in(".offers strong")
    page.locator(".offers").get_by_text("Departures").click()
    expect_text_in(".heading", ".departure")
    town.press("Reach", "link")
    expect_text_in(".band a")

    # The tile server learns nothing of the journey.
    assert town.outside
    for request in town.outside:
        assert re.fullmatch(r"https://[abc]\.tiles\.test/\d+/\d+/\d+\.png", request.url)
        assert request.headers.get("referer", f"{town.url}/") == f"{town.url}/"
    page.unroute_all(behavior="ignoreErrors")
