"""The map, the diagram, and the views beside journeys."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.town import DAY


def test_choose_both_ends_on_the_map_and_drag_one(town):
    page = town.open(time=f"{DAY}T09:00", count=1).page

    def click_near(name, pixels_down):
        stop = page.locator(".name", has_text=name)
        expect(stop).to_have_count(1)
        box = stop.evaluate("marker => marker.getBoundingClientRect().toJSON()")
        page.mouse.click(box["x"], box["y"] + pixels_down)

    click_near("Zoo", 3)
    town.press("To here", "link")
    expect(town.field("To")).to_have_value("Zoo")
    expect(page.locator(".leaflet-popup")).to_have_count(0)  # it fades out
    click_near("Pier", 25)
    town.press("From here", "link")
    expect(page.locator("#map path.ride")).to_have_count(2)
    expect(page.locator("#map path.walk")).to_have_count(1)
    expect(town.cards.locator(".segment").first).to_have_class("segment walk")
    assert [float(part) for part in town.query["from"].split(",")] == pytest.approx([49.997, 10], abs=0.002)

    page.locator(".pin.destination").drag_to(page.locator("#map"), target_position={"x": 30, "y": 300})
    expect(town.results).to_contain_text("of the destination")
    assert re.fullmatch(r"[\d.]+,[\d.]+", town.query["to"])


def test_in_the_diagram_rides_are_slopes_and_waits_are_uprights(town):
    town.open(from_="Pier", to="Zoo", time=f"{DAY}T09:00")
    lines = town.page.locator("#diagram polyline")
    expect(lines).to_have_class(["ride", "wait", "ride"])
    (red_x, red_y), (wait_x, wait_y), (gold_x, gold_y) = lines.evaluate_all(
        "lines => lines.map(({points: p}) => ['x', 'y'].map(axis => p[p.length - 1][axis] - p[0][axis]))"
    )
    assert (red_x > 0, wait_x, gold_x > 0) == (True, 0, True)
    assert [red_y, gold_y] == pytest.approx([2 * wait_y, 2 * wait_y])  # 10, 5 and 10 minutes


def test_ways_then_the_board_then_reach(town):
    page = town.open(from_="Pier", to="Zoo", time=f"{DAY}T07:55").page
    town.press("Ways", "link")
    expect(town.cards.locator(".sequence")).to_have_text(["Bus red Bus gold", "Ferry green"])
    expect(town.cards.first).to_contain_text("About every 1 h")

    town.press("Departures", "link")
    rows = page.locator(".departure")
    expect(rows).to_have_count(20)
    expect(rows.nth(1)).to_have_text("08:01Ferry green Zoo")
    expect(rows.nth(9)).to_have_text("16:02Bus red Mill 2 min late")
    expect(rows.nth(10)).to_have_text("17:00Bus red Mill Cancelled")
    assert town.query["stop"] == "Pier"
    rows.first.click()
    expect(page.locator("#map path.ride")).to_have_attribute("stroke", re.compile("#d7263d", re.IGNORECASE))
    assert town.barriers() == []
    town.press("More", "link")
    expect(rows).to_have_count(40)
    expect(rows.nth(20)).to_be_in_viewport()

    town.press("Reach", "link")
    counts = page.locator(".band summary > :last-child")
    expect(counts).to_have_text(["2 stops", "1 stop", "1 stop", "0 stops", "0 stops", "0 stops"])
    tiles = page.locator(".leaflet-reach-pane canvas")
    expect(tiles.first).to_be_attached()
    colours = tiles.evaluate_all("""tiles => tiles.flatMap(tile =>
        [...new Set(new Uint32Array(tile.getContext("2d").getImageData(0, 0, 256, 256).data.buffer))])""")
    assert len({colour for colour in colours if colour >> 24 == 255}) == 3
    assert town.barriers() == []
    town.field("Travel time").select_option("Within 15 min")
    expect(town.results).to_contain_text("3 stops within 15 min")
