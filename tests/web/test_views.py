"""Ways, boards, reach, lines and feeds."""

import re

from playwright.sync_api import expect

from tests.web.town import DAY, HALTS, SHUTTLES

MORNING = f"{DAY}T07:55"
# The opaque colours of the painted canvas. Those of a few pixels are blends along an outline.
REACH_COLOURS = """() => {
    const canvas = document.querySelector(".leaflet-reach-pane canvas");
    const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const counts = new Map();
    for (const pixel of new Uint32Array(image.data.buffer)) {
        if (pixel >>> 24 === 255) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    }
    return counts.size && [...counts.keys()].filter((colour) => counts.get(colour) > 1000);
}"""


def test_ways(town):
    town.open(view="ways", from_="Pier", to="Zoo", time=MORNING)
    expect(town.cards.locator(".sequence")).to_have_text(["Bus red Bus gold", "Ferry green"])
    expect(town.cards.first).to_contain_text("About every 1 h, until 19:00")
    expect(town.cards.last).to_contain_text("Last for over 3 hours")
    town.open(view="ways", from_="Depot", to="Halt 0", time=f"{DAY}T06:00")
    expect(town.cards.locator(".any-of").first).to_contain_text("or Bus s")


def test_a_board_marks_its_rows_and_shows_a_run(town):
    page, rows = town.open(view="departures", stop="Pier", time=MORNING).page, town.rows
    expect(rows).to_have_count(20)
    expect(rows.nth(1)).to_have_text("08:01Ferry green Zoo")
    expect(rows.nth(9)).to_have_text("16:02Bus red Mill 2 min late")
    expect(rows.nth(10)).to_have_text("17:00Bus red Mill Cancelled")
    expect(rows.filter(has_text="Alert")).to_have_text(["14:00Bus red Mill Alert"])

    rows.nth(7).click()
    expect(page.locator(".run .alert")).to_contain_text("A smaller bus runs")
    expect(page.locator(".stop-list li")).to_have_text(["14:00Pier", "14:05Farm", "14:10Mill"])
    expect(page.locator("#map path.ride")).to_have_attribute("stroke", re.compile("#d7263d", re.IGNORECASE))
    expect(page.locator(".name", has_text="14:10 Mill")).to_have_count(1)
    turns = page.locator(".arrow svg").evaluate_all(
        "arrows => arrows.map(arrow => parseFloat(arrow.style.rotate))"
    )
    assert turns and all(-1.57 < radians < 0 for radians in turns)  # The run heads north-east.
    assert town.barriers() == []

    page.route("**/v1/trip?*", lambda route: route.fulfill(status=502), times=1)
    rows.nth(1).click()
    expect(town.results).to_contain_text("could not be loaded")
    expect(page.locator("#map path.ride")).to_have_count(0)
    town.expect_refusals(502)
    town.press("More", "link")
    expect(rows).to_have_count(40)
    expect(rows.nth(20)).to_be_in_viewport()


def test_a_point_has_the_boards_of_nearby_stops_only(town):
    town.open(view="departures", stop="49.998,10", time=MORNING)
    expect(town.rows.first).to_have_text("08:00Bus red Mill Pier · 222 m")
    town.open(view="departures", stop="49.9,10", time=MORNING)
    expect(town.results).to_contain_text("No stop is within 500 m")
    town.press("Show Pier, 11.1 km away", "link")
    expect(town.rows.first).to_have_text("08:00Bus red Mill")


def test_reach_counts_all_that_is_nearer_and_lists_every_stop(town):
    page = town.open(view="reach", from_="Pier", time=MORNING).page
    counts = page.locator(".band summary > :last-child")
    expect(counts).to_have_text(["2 stops", "3 stops", "4 stops", "4 stops", "4 stops", "4 stops"])
    colours = page.wait_for_function(REACH_COLOURS).json_value()
    # The walk from the last stop ends in the fifth band, so the sixth adds no ground.
    painted = {colour.to_bytes(4, "little")[:3].hex() for colour in colours}
    assert painted == {"fde047", "86d549", "22b58a", "2589a8", "3f56a6"}
    assert town.barriers() == []
    town.field("Travel time").select_option("Within 15 min")
    expect(town.results).to_contain_text("3 stops within 15 min")

    town.open(view="reach", from_="Zoo", time=f"{DAY}T09:30", arrive_by="true")
    expect(town.field("To")).to_have_value("Zoo")
    expect(page.locator(".band li", has_text="Pier")).to_have_text("Pierleave 09:00")

    town.open(view="reach", from_="Depot", time=MORNING).results.get_by_text("Up to 10 min").click()
    town.press(f"{HALTS + 1 - 100} more")
    expect(page.get_by_role("link", name=f"Halt {HALTS - 1}")).to_be_visible()


def test_find_a_line_among_many_and_read_its_stops_and_timetable(town):
    page = town.open(time=MORNING).page
    town.press(f"Browse {SHUTTLES + 9} lines", "link")
    expect(page.locator(".choice")).to_have_count(SHUTTLES + 9)
    page.get_by_label("Find a line").fill("gol")
    expect(page.locator(".choice")).to_have_count(1)
    page.locator(".choice").click()
    expect(page.locator(".stop-list li")).to_have_text(["Mill", "Zoo"])
    expect(town.results).to_contain_text("Lift out of order")
    red, green, blue = bytes.fromhex(page.locator("#map path.ride").get_attribute("stroke")[1:])
    assert red == green > 3 * blue  # A pale yellow is darkened, and stays yellow.
    assert town.barriers() == []

    town.press("Timetable", "link")
    expect(page.get_by_role("row", name="Zoo").get_by_role("cell")).to_have_text(
        [f"{hour:02}:25" for hour in range(8, 20)]
    )
    assert town.barriers() == []
    page.get_by_label("Day", exact=True).fill("2020-10-31")
    expect(town.results).to_contain_text("Sat 31 Oct · 12 trips")
    town.press("Day after")
    expect(town.results).to_contain_text("does not run on Sun 1 Nov")
    town.press("Back to the search", "link")
    expect(page.locator(".choice")).to_have_count(1)


def test_a_long_timetable_opens_at_the_time_and_pages(demo):
    cells = demo.open(view="lines", line="demo:M1", timetable="true", time="2026-10-14T08:00").page.locator(
        "td"
    )
    expect(cells.first).to_have_text("08:00")
    demo.press("Earlier")
    assert cells.first.inner_text() < "08:00"
    demo.field("Direction").select_option("To Harbour Gate")
    expect(demo.page.get_by_role("rowheader").last).to_have_text("Harbour Gate")


def test_the_operator_sees_validity_trips_findings_coverage_and_live_sources(town, town_server):
    page = town.open().page
    town.press("Feeds", "link")
    feed, coverage, _, source = (page.locator(".feed").nth(index) for index in range(4))
    expect(feed).to_contain_text(re.compile(r"Ended [\d,]+ days ago.*Valid 1 Oct 2020 – 31 Oct 2020"))
    [calendar] = town_server.get("/v1/calendar").json()["feeds"]
    expect(feed.locator("rect.day:not(.outside)")).to_have_count(31)
    expect(feed.locator("rect.day").first).to_have_text(f"Thu 1 Oct: {calendar['trips'][0]} trips")
    expect(feed.locator("rect.day").last).to_contain_text(": 1 trip")
    feed.get_by_text("Findings of the import").click()
    expect(feed.locator(".findings li", has_text="Lane").first).to_contain_text("stops.txt")
    expect(coverage).to_contain_text(re.compile(r"1 of \d+ served stops are on the map"))
    expect(source).to_contain_text(re.compile(r"live\.pb.*Live.*Trip updates7.*Applied85%"))
    assert town.barriers() == []
