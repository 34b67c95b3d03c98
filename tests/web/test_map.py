"""The map and the diagram."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web.town import DAY, JAPANESE
from tests.web.visits import PHONE

PAINTED = """() => [...document.querySelectorAll(".leaflet-streets-pane canvas")].some(tile =>
    tile.getContext("2d").getImageData(0, 0, tile.width, tile.height).data.some(Boolean))"""


def boxes(locator):
    return locator.evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(one, other):
    across = one["left"] < other["right"] and other["left"] < one["right"]
    return across and one["top"] + 2 < other["bottom"] and other["top"] + 2 < one["bottom"]


def position_of(page, name):
    stop = page.locator(".name", has_text=name)
    expect(stop).to_have_count(1)
    [box] = boxes(stop)
    return box["x"], box["y"]


def test_choose_both_ends_on_the_map_and_drag_one(town):
    page = town.open(time=f"{DAY}T09:00", count=1).page
    page.mouse.click(*position_of(page, "Zoo"))
    town.press("To here", "link")
    expect(town.field("To")).to_have_value("Zoo")
    x, y = position_of(page, "Pier")
    page.mouse.click(x, y + 25)
    town.press("From here", "link")
    expect(page.locator("#map path.ride")).to_have_count(2)
    expect(page.locator("#map path.walk")).to_have_count(1)
    expect(town.cards.locator(".segment").first).to_have_class("segment walk")
    assert [float(part) for part in town.query["from"].split(",")] == pytest.approx([49.997, 10], abs=0.002)

    page.locator(".pin.destination").drag_to(page.locator("#map"), target_position={"x": 30, "y": 300})
    expect(town.field("To")).not_to_have_value("Zoo")
    assert re.fullmatch(r"[\d.]+,[\d.]+", town.query["to"])


def test_a_click_on_a_line_leads_to_it(town):
    page = town.open().page
    expect(page.locator(".leaflet-network-pane canvas")).to_be_attached()
    (x, y), (other_x, other_y) = position_of(page, "Zoo"), position_of(page, "Border")
    page.mouse.click((x + other_x) / 2, (y + other_y) / 2)
    page.locator(".offers").get_by_role("link", name="Train night").click()
    expect(page.locator(".stop-list li")).to_have_text(["Zoo", "Border", "Owl"])


def test_in_the_diagram_rides_are_slopes_and_waits_are_uprights(town):
    town.open(from_="Pier", to="Zoo", time=f"{DAY}T09:00")
    lines = town.page.locator("#diagram polyline")
    expect(lines).to_have_class(["ride", "wait", "ride"])
    (red_x, red_y), (wait_x, wait_y), (gold_x, gold_y) = lines.evaluate_all(
        "lines => lines.map(({points: p}) => ['x', 'y'].map(axis => p[p.length - 1][axis] - p[0][axis]))"
    )
    assert (red_x > 0, wait_x, gold_x > 0) == (True, 0, True)
    assert [red_y, gold_y] == pytest.approx([2 * wait_y, 2 * wait_y])  # 10, 5 and 10 minutes


def test_wide_letters_neither_overlap_nor_are_cut_and_the_change_is_named(visit, town_server):
    phone = visit(town_server, PHONE).open(
        from_="t:j0", to="t:j2", time=f"{DAY}T07:55", count=1, max_walk=0, journey=1
    )
    in_diagram, on_map = phone.cards.locator(".space-time .stop"), phone.page.locator(".name bdi")
    expect(in_diagram).to_have_text([JAPANESE[0], JAPANESE[2], JAPANESE[1]])
    expect(on_map.nth(1)).to_be_attached()
    for labels in map(boxes, (in_diagram, on_map)):
        assert not any(overlap(*pair) for pair in combinations(labels, 2))
        assert all(label["left"] >= 0 and label["right"] <= PHONE["viewport"]["width"] for label in labels)
    badge = phone.cards.locator(".segment .badge").first
    [outer], [name] = boxes(badge), boxes(badge.locator("bdi"))
    assert outer["left"] <= name["left"] and name["right"] <= outer["right"] and name["height"] < 20


def test_the_imported_streets_stand_in_for_tiles_that_do_not_come(town, tiles):
    town.page.route(f"{tiles.url}/**", lambda route: route.abort())
    town.open(view="departures", stop="t:Odd").page.wait_for_function(PAINTED)
    town.expect_refusals("ERR_FAILED")


def test_the_page_and_the_api_docs_need_no_other_host(demo):
    demo.open().page.wait_for_function(PAINTED)
    demo.press("API", "link")
    expect(demo.page.get_by_text("Every journey worth listing")).to_be_visible()
    assert demo.requested and demo.outside == []
