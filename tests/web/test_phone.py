"""Small screens."""

from playwright.sync_api import expect

from tests.web.visits import PHONE

SHORT = PHONE | {"viewport": {"width": 360, "height": 600}}
NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
TIME = "2026-10-14T08:00"


def fits(tab):
    return tab.page.evaluate("document.documentElement.scrollWidth") == tab.page.viewport_size["width"]


def tap_map(tab, x, y):
    tab.page.wait_for_timeout(400)  # Sooner after another tap, it would be a double tap, which zooms.
    tab.page.locator("#map").tap(position={"x": x, "y": y})


def test_a_search_brings_its_results_onto_the_screen(visit, demo_server):
    phone = visit(demo_server, SHORT).open(from_="Lighthouse Point", time=TIME)
    phone.field("To").fill("Science Park")
    phone.search()
    expect(phone.cards.first).to_be_in_viewport(ratio=1)
    expect(phone.page.locator("#map")).to_be_in_viewport(ratio=1)
    phone.cards.first.get_by_role("button").tap()
    expect(phone.cards.first.get_by_role("img", name="Stops against time")).to_be_visible()
    assert fits(phone)
    assert phone.barriers() == []
    phone.page.get_by_role("button", name="Edit").tap()
    expect(phone.field("To")).to_have_value("Science Park")


def test_the_map_shows_all_that_it_offers_and_can_fill_the_screen(visit, demo_server):
    phone = visit(demo_server, SHORT).open(view="departures", stop="Central Station", time=TIME)
    the_map = phone.page.locator("#map")
    for height in (30, 100, 170):
        tap_map(phone, 180, height)
        outer, card = the_map.bounding_box(), phone.page.locator(".offers").bounding_box()
        assert outer["y"] <= card["y"] and card["y"] + card["height"] <= outer["y"] + outer["height"]
        phone.press("Close")
    phone.press("Enlarge the map")
    assert the_map.bounding_box()["height"] > 590
    tap_map(phone, 100, 300)
    phone.page.locator(".offers").get_by_role("link", name="Reach").tap()
    expect(phone.page.locator(".band").first).to_be_in_viewport()


def test_every_view_fits_the_narrowest_phone(visit, demo_server):
    phone = visit(demo_server, NARROW).open(time=TIME)
    phone.press("Options")
    for name in ("Date", "Local time"):
        widths = phone.page.get_by_label(name).evaluate(
            "field => [field.offsetWidth, (field.style.flex = 'none', field.offsetWidth)]"
        )
        assert widths[0] >= widths[1]  # It is as wide as its text needs.
    assert fits(phone)
    line = {"view": "lines", "line": "demo:M1"}
    for query in [
        {"view": "ways", "from_": "The Lido", "to": "Airport", "journey": 1},
        {"view": "departures", "stop": "Central Station"},
        {"view": "reach", "from_": "Airport"},
        {"view": "lines"},
        line,
        line | {"timetable": "true"},
        {"view": "feeds"},
    ]:
        phone.open(**query, time=TIME)
        expect(phone.results.locator(".sheet, .card").first).to_be_in_viewport()
        assert fits(phone), query
        assert phone.barriers() == [], query
