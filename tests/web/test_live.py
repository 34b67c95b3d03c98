"""Delays and disruptions, links to a journey, and answers that keep themselves current."""

import re

from playwright.sync_api import expect

from tests.web.town import DAY

TRIP = {"from_": "Pier", "to": "Zoo"}
HALF_A_MINUTE = 31_000


def first_without_live_data(page, path):
    page.route(
        f"**/v1/{path}?*", lambda route: route.continue_(url=f"{route.request.url}&realtime=false"), times=1
    )


def test_a_walk_of_no_length_is_a_change_of_platforms(town):
    town.open(**TRIP, time=f"{DAY}T12:55", count=1, journey=1)
    expect(town.cards.first.locator(".step.walk")).to_have_text("Change platforms")


def test_a_change_onto_the_last_run_has_no_way_on(town):
    town.open(**TRIP, time="2020-10-31T18:55", count=1, journey=1)
    expect(town.cards.first).to_contain_text("If you miss it, there is no later way on.")


def test_a_journey_shows_each_kind_of_change(town):
    town.open(**TRIP, time=f"{DAY}T10:30", count=6)
    late, skipping, moved, _, _, delayed = (town.cards.nth(index) for index in range(6))
    expect(late.locator(".facts")).to_contain_text("Arrives 17 min late")
    expect(late).not_to_contain_text("On time")

    skipping.get_by_role("button").click()
    skipping.get_by_text("1 stop · 10 min · 1 skipped").click()
    expect(skipping.locator(".between li")).to_have_text("FarmDoes not stop")

    expect(moved.locator(".facts")).to_contain_text("Platform changed")
    moved.get_by_role("button").click()
    expect(moved.locator(".steps")).to_contain_text("Now Platform 3, not Platform 2")

    delayed.get_by_role("button").click()
    expect(delayed.locator(".span")).to_have_text("16:02 – 16:25")
    for fact in (
        "2 min late",
        "Platform 2",
        "Wait 3 min",
        "1 min to spare",
        "miss it: arrive 17:25, 1 h later",
    ):
        expect(delayed.locator(".steps")).to_contain_text(fact)
    expect(delayed.locator("s")).to_have_text(["16:00", "16:10"])
    expect(delayed.get_by_role("link", name="Lift out of order")).to_have_attribute(
        "href", "https://example.org/lift"
    )
    delayed.get_by_text("2 stops").click()
    expect(delayed.locator(".between li")).to_have_text("16:07Farm")
    assert town.barriers() == []


def test_a_link_opens_its_own_journey_at_any_later_time(town):
    town.open(**TRIP, time=f"{DAY}T09:00", count=9).cards.last.get_by_role("button").click()
    shared, opened = town.query, town.page.locator(".summary[aria-expanded=true]")
    span = opened.locator(".span").inner_text()
    town.open(**shared)
    expect(opened.locator(".span")).to_have_text(span)
    expect(opened).to_be_in_viewport(ratio=1)

    town.open(**shared | {"time": "2020-10-20T09:00"})  # as a link with "Leave now" is opened days later
    expect(town.results).to_contain_text("Your journey")
    expect(opened.locator(".span")).to_have_text(span)

    town.open(**shared | {"journey": shared["journey"][:-9]})
    expect(town.results).to_contain_text("The link is damaged or was cut short")
    expect(town.cards).to_have_count(9)
    town.expect_refusals(422)


def test_an_open_journey_refreshes_and_offers_a_way_on_when_it_breaks(visit, town_server):
    town = visit(town_server)
    page = town.page
    page.clock.install(time=f"{DAY}T16:40-04:00")
    first_without_live_data(page, "plan")
    town.open(**TRIP, time=f"{DAY}T16:30", count=1).cards.get_by_role("button").click()
    town.expect_times("17:00 – 17:25")
    expect(town.results).to_contain_text("As of 16:40")
    page.clock.fast_forward(2 * HALF_A_MINUTE)
    expect(town.results).to_contain_text("Line red from Pier is cancelled.")
    expect(town.results).to_contain_text("As of 16:41")
    expect(page.locator(".card.broken .span")).to_have_text("17:00 – 17:25")
    expect(town.cards.first.locator(".span")).to_have_text("18:00 – 18:25")
    assert town.barriers() == []


def test_a_board_refreshes_in_place_and_says_when_it_cannot(visit, town_server):
    town = visit(town_server)
    page = town.page
    page.clock.install(time=f"{DAY}T15:40-04:00")
    first_without_live_data(page, "departures")
    town.open(view="departures", stop="Pier", time=f"{DAY}T15:30").rows.nth(4).click()
    expect(page.locator(".stop-list li")).to_have_count(3)
    town.results.evaluate("results => results.scrollTop = 90")
    expect(town.rows.first).to_have_text("16:00Bus red Mill")
    page.clock.fast_forward(HALF_A_MINUTE)
    expect(town.rows.first).to_have_text("16:02Bus red Mill 2 min late")
    expect(town.rows.nth(4)).to_be_focused()
    expect(page.locator(".stop-list li")).to_have_count(3)
    assert town.results.evaluate("results => results.scrollTop") == 90

    page.route("**/v1/departures?*", lambda route: route.fulfill(status=502), times=1)
    page.clock.fast_forward(HALF_A_MINUTE)
    expect(town.results).to_contain_text("As of 15:40 · cannot update")
    expect(town.rows).to_have_count(20)
    page.clock.fast_forward(HALF_A_MINUTE)
    expect(town.results).to_contain_text("As of 15:41 · updates")
    town.expect_refusals(502)


def test_leave_now_refreshes_without_live_data_too(visit, demo_server):
    demo = visit(demo_server)
    demo.page.clock.install()
    demo.open(view="departures", stop="Central Station")
    with demo.page.expect_request(re.compile(r"v1/departures\?(?!.*time=)")):
        demo.page.clock.fast_forward(HALF_A_MINUTE)
