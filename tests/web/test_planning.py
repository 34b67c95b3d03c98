"""A rider plans journeys."""

import re

from playwright.sync_api import expect

from tests.web.town import DAY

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
    expect(town.page.get_by_label("Date")).to_have_value("2020-10-31")  # not today, with its one trip
    expect(town.results).to_contain_text("does not cover today")
    town.field("From").fill("pie")
    town.page.get_by_role("option", name="Pier").click()
    town.field("To").fill("zo")
    town.search()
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


def test_the_address_holds_the_page_and_the_open_journey(town, visit, town_server):
    town.open(**TRIP | {"time": "2020-10-15T09:00"}, count=2, utm_source="mail").expect_times(*hourly(9, 10))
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
    town.press("Remove No transfers", "link")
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

    town.page.get_by_label("Local time").fill("10:30")
    town.field("When").select_option("Arrive by")
    town.expect_times("10:00 – 10:25")
    with town.page.expect_request(re.compile(r"v1/plan.*prefer=rain")):
        town.field("Prefer").select_option("rain")
    expected = {"from": "Pier", "to": "Zoo", "time": f"{DAY}T10:30", "arrive_by": "true", "prefer": "rain"}
    assert town.query == expected | {"count": "1"}


def test_times_are_those_of_each_stop(town):
    town.open(from_="Zoo", to="Border", time="2020-10-15T03:00Z", count=1)
    town.expect_times("23:30 – 23:30 UTC-05:00")
    expect(town.page.get_by_label("Date")).to_have_value(DAY)
    expect(town.page.get_by_label("Local time")).to_have_value("23:00")
    expect(town.cards.locator(".duration")).to_have_text("1 h")


def test_keyboard_only(town):
    keys = town.open(time="2020-10-15T09:00", count=2).page.keyboard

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


def test_the_parts_of_a_journey_add_up_to_the_minutes_that_its_clock_times_show(demo):
    def minutes(text):
        return sum(int(count) for count in re.findall(r"(?<!under )\b(\d+) min", text))

    for seconds in (10, 50):
        demo.open(from_="Market Square", to="Town Hall", time=f"2026-10-14T08:00:{seconds}", count=2)
        expect(demo.cards.filter(has_text="Walk all the way")).to_have_count(1)
        for card in demo.cards.all():
            card.get_by_role("button").click()
            parts = card.locator(".segment").evaluate_all("all => all.map(each => each.title).join()")
            assert minutes(parts) == minutes(card.locator(".duration").inner_text())
            walks = " ".join(card.locator(".step.walk .action").all_inner_texts())
            assert minutes(walks) == minutes(" ".join(re.findall(r"Walk [^,]*", parts)))


def test_a_long_wait_is_warned_of_and_the_next_day_is_marked_clear_of_the_rail(town):
    mark = town.open(from_="Mill", to="Owl", time=f"{DAY}T19:00", count=1, journey=1).page.locator(
        ".when sup"
    )
    expect(town.cards.first).to_contain_text("Long wait")
    expect(town.cards.locator(".warnings")).to_contain_text("4 h 05 min between rides at Zoo")
    expect(mark).to_have_text("+1 day")
    ring = mark.evaluate("""mark => mark.closest(".call").getBoundingClientRect().left
        + parseFloat(getComputedStyle(mark.closest(".call"), "::before").left)""")
    assert mark.evaluate("mark => mark.firstElementChild.getBoundingClientRect().right") <= ring


def test_prices_follow_the_riders_category(demo, demo_server):
    trip = {"from": "The Lido", "to": "Science Park", "time": "2026-10-14T08:00", "count": 1}
    category = next(
        each for each in demo_server.get("/v1/fares").json()["rider_categories"] if not each["default"]
    )
    usual, reduced = (
        demo_server.get("/v1/plan", **trip, **extra).json()["journeys"][0]["fare"]["amount"]
        for extra in ({}, {"rider_category": category["id"]})
    )
    assert usual != reduced
    expect(demo.open(**trip).cards.first.locator(".price")).to_have_text(f"£{usual}")
    demo.press("Options")
    demo.page.locator("#rider_category").select_option(label=category["name"])
    expect(demo.cards.first.locator(".price")).to_have_text(f"£{reduced}")


def test_an_unknown_price_is_not_zero(town):
    town.open(**TRIP, count=1, journey=1).press("Options")
    expect(town.cards.locator(".price")).to_have_text("$2.50 + more")
    expect(town.cards.locator(".tickets li")).to_have_text(["SingleBus red $2.50", "Price not knownBus gold"])
    expect(town.page.locator("#rider_category")).to_be_hidden()  # The town has no categories.
