"""Failures, and data that holds markup."""

import re

from playwright.sync_api import expect

from tests.web.town import BY_ODD, DAY, MARKUP

TRIP = {"from_": "Pier", "to": "Zoo", "time": f"{DAY}T09:00", "count": 1}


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


def test_markup_and_script_in_a_feed_map_fare_or_translation_stay_text(town, tiles):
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
    town.open(to="Even", time=f"{DAY}T07:55", count=1, lang="de")
    town.field("From").fill("img")
    expect_text_in(".suggestions li", ".name", ".leaflet-control-attribution")
    page.locator(".suggestions li:has(.badge)").first.click()
    town.cards.get_by_role("button").click()
    expect_text_in(".where a", ".where .tag", ".note", ".alert", "#diagram text", ".name.major", ".tickets")
    expect(page).to_have_title(f"{MARKUP} to Gerade {MARKUP} · Journeys · Transit")
    pin = page.locator(".pin.origin").bounding_box()
    page.mouse.click(pin["x"] + 14, pin["y"] + 42)
    expect_text_in(".offers strong")
    page.locator(".offers").get_by_text("Departures").click()
    expect_text_in(".heading", ".departure")
    town.press("Reach", "link")
    expect_text_in(".band a")
    town.press("Lines", "link")
    page.locator(".choice", has_text=MARKUP).click()
    expect_text_in(".line-head h2", ".stop-list a", "option", ".alert")
    town.press("Timetable", "link")
    expect_text_in(".timetable th")
    town.press("Feeds", "link")
    page.get_by_text("Findings of the import").first.click()
    expect_text_in(".feed > .note", ".findings li")
    town.open(from_=BY_ODD, to="Even", time=f"{DAY}T07:50", count=1, journey=1)
    expect_text_in(".directions li")
    town.field("From").fill("Gallery")
    expect_text_in(".suggestions li:has-text('Museum')")

    # No other server is asked, and the tile server learns nothing of the journey.
    assert town.outside and all(url.startswith(f"{tiles.url}/") for url in town.outside)
    assert {referrer for _, referrer in tiles.asked} == {f"{town.url}/"}
    assert all(re.fullmatch(r"/\d+/\d+/\d+\.png", path) for path, _ in tiles.asked)
