"""A rider plans journeys."""

import re

from playwright.sync_api import expect

from tests.web.town import DAY
from tests.web.visits import PHONE

TRIP = {"from_": "Pier", "to": "Zoo", "time": f"{DAY}T09:00"}


def hourly(first, last):
    return [f"{hour:02}:00 – {hour:02}:25" for hour in range(first, last + 1)]


def test_the_demo_city_offers_an_example_and_needs_no_tiles(demo):
    demo.open()
    expect(demo.field("When")).to_have_value("now")
    expect(demo.page.locator(".name", has_text="Airport")).to_have_count(1)
    assert demo.barriers() == []
    demo.press("Try Harbour Gate to University", "link")
    expect(demo.results.get_by_text("Recommended")).to_have_count(1)
    expect(demo.field("To")).to_have_value("University")
    expect(demo.page.locator("#map path.ride").first).to_be_attached()
    demo.press("Reach", "link")
    expect(demo.page.locator(".band a", has_text="Harbour Gate")).to_have_count(1)  # of three platforms
    assert demo.outside == []


def test_plan_by_typing_on_a_date_that_the_feed_covers_then_swap_and_go_back(town):
    town.open()
    expect(town.page.get_by_label("Date")).to_have_value("2020-10-31")
    town.field("From").fill("pie")
    town.page.get_by_role("option", name="Pier").click()
    town.field("To").fill("zo")
    town.press("Search")
    town.expect_times("08:00 – 08:25", "08:01 – 08:50", *hourly(9, 11))
    assert town.query == {"from": "t:Pier", "to": "t:Zoo", "time": "2020-10-31T08:00"}
    expect(town.cards.first).to_contain_text("Recommended")
    expect(town.cards.first.locator(".segment")).to_have_class(
        ["segment ride", "segment wait", "segment ride"]
    )
    expect(town.cards.first.locator(".badge").first).to_have_css("background-color", "rgb(215, 38, 61)")

    town.press("Swap from and to")
    expect(town.results).to_contain_text("No service links these places")
    expect(town.field("From")).to_have_value("Zoo")
    town.page.go_back()
    expect(town.cards).to_have_count(5)
    expect(town.field("From")).to_have_value("Pier")


def test_page_and_share_the_link(town, visit, town_server):
    town.open(**TRIP, count=2, utm_source="mail").expect_times(*hourly(9, 10))
    town.press("Later", "link")
    town.expect_times(*hourly(11, 12))
    town.press("Later", "link")
    town.expect_times(*hourly(13, 14))
    town.press("Earlier", "link")
    town.expect_times(*hourly(11, 12))
    town.cards.last.get_by_role("button").click()

    friend = visit(town_server).open(**town.query)
    friend.expect_times(*hourly(11, 12))
    expect(friend.cards.last.get_by_role("button")).to_have_attribute("aria-expanded", "true")
    town.page.go_back()
    town.expect_times(*hourly(13, 14))


def test_the_options_change_the_query(town):
    town.open(**TRIP | {"time": f"{DAY}T07:30"}, count=1, max_transfers=0).expect_times("08:01 – 08:50")
    town.press("Remove max_transfers=0", "link")
    town.expect_times("08:00 – 08:25")
    town.press("Options")
    town.page.get_by_label("Bus").uncheck()
    town.expect_times("08:01 – 08:50")
    assert town.query["modes"] == "rail,ferry"
    town.page.get_by_label("Bus").check()
    town.expect_times("08:00 – 08:25")
    town.field("Wheelchair").select_option("true")
    town.expect_times("08:01 – 08:50")
    town.field("Wheelchair").select_option("false")
    town.expect_times("08:00 – 08:25")

    town.page.get_by_label("Local time").fill("12:30")
    town.field("When").select_option("Arrive by")
    town.expect_times("12:00 – 12:25")
    with town.page.expect_request(re.compile(r"v1/plan.*prefer=rain")):
        town.field("Prefer").select_option("rain")
    expected = {"from": "Pier", "to": "Zoo", "time": f"{DAY}T12:30", "arrive_by": "true", "prefer": "rain"}
    assert town.query == expected | {"count": "1"}


def test_details_show_platforms_slack_delays_and_alerts(town):
    town.open(**TRIP | {"time": f"{DAY}T15:30"}, journey=1)
    card = town.cards.first
    expect(card.locator(".span")).to_have_text("16:02 – 16:25")
    for fact in (
        "2 min late",
        "Platform 2",
        "Wait 3 min",
        "1 min to spare",
        "miss it: arrive 17:25, 1 h later",
    ):
        expect(card.locator(".steps")).to_contain_text(fact)
    expect(card.locator("s")).to_have_text(["16:00", "16:10"])
    expect(card.get_by_role("link", name="Lift out of order")).to_have_attribute(
        "href", "https://example.org/lift"
    )
    card.get_by_text("2 stops").click()
    expect(card.locator(".between li")).to_have_text("16:07Farm", use_inner_text=False)
    assert town.barriers() == []


def test_times_are_those_of_each_stop(town):
    town.open(from_="Zoo", to="Border", time="2020-10-15T03:00Z", count=1)
    town.expect_times("23:30 – 23:30 UTC-05:00")
    expect(town.page.get_by_label("Date")).to_have_value(DAY)
    expect(town.page.get_by_label("Local time")).to_have_value("23:00")
    expect(town.cards.locator(".duration")).to_have_text("1 h")


def test_keyboard_only(town):
    keys = town.open(time=f"{DAY}T09:00", count=2).page.keyboard

    def tab_to(target):
        for _ in range(30):
            keys.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {target}")

    tab_to(town.field("From"))
    keys.type("pi")
    expect(town.page.get_by_role("option", name="Pier")).to_be_visible()
    keys.press("Escape")
    expect(town.field("From")).to_have_attribute("aria-expanded", "false")
    keys.press("ArrowDown")
    expect(town.field("From")).to_have_attribute("aria-expanded", "true")
    keys.press("ArrowDown")
    expect(town.page.get_by_role("option", name="Pier")).to_have_attribute("aria-selected", "true")
    assert town.barriers() == []
    keys.press("Enter")
    tab_to(town.field("To"))
    keys.type("zoo\n")
    town.expect_times(*hourly(9, 10))
    later = town.page.get_by_role("link", name="Later")
    tab_to(later)
    keys.press("Enter")
    town.expect_times(*hourly(11, 12))
    expect(later).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Space")
    expect(town.cards.last).to_contain_text("to spare")


def test_a_phone_shows_everything_in_one_column(visit, demo_server):
    phone = visit(demo_server, PHONE).open(from_="Lighthouse Point", to="Science Park")
    expect(phone.page.locator("#map")).to_be_in_viewport(ratio=1)
    expect(phone.cards.first).to_be_in_viewport()
    phone.cards.first.get_by_role("button").tap()
    expect(phone.cards.first.get_by_role("img", name="Stops against time")).to_be_visible()
    assert phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert phone.barriers() == []
