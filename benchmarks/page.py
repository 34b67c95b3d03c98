"""How long the map page keeps the browser's main thread busy, on New York beside the demo city.

    python -m benchmarks.page [--db URL]

It needs what tests/web needs. Without `--db`, it first imports the MTA's feeds.
New York's tiles come from a server on this machine.
Figures are the thread's CPU time, so waiting for the server does not count.
"""

import argparse
import shutil
from collections.abc import Callable

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.costs import print_markdown
from benchmarks.new_york import zips
from benchmarks.workload import database
from tests.servers import serving
from tests.web.tiles import serving_tiles
from tests.web.visits import CHROMIUM_FLAGS, Visit

TIME = "2026-10-14T08:00"
_NETWORK = ".leaflet-network-pane canvas"
_SETTLING = 1500  # milliseconds, for the map's animations and the requests that follow them


def measure(browser: Browser, url: str, origin: str, destination: str) -> dict[str, float]:
    """Milliseconds for each thing that a rider does."""
    visit = Visit(browser, url)
    page = visit.page
    page.goto(f"{url}/health")  # so that the page stays in the process that is measured
    page.wait_for_timeout(_SETTLING)
    visit.errors.clear()  # The browser looks for an icon for that answer, and finds none.
    session = visit.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))

    def choose(field: str, name: str, delay: float = 0) -> None:
        visit.field(field).press_sequentially(name, delay=delay)
        page.get_by_role("option", name=name).first.click()

    def plan() -> None:
        choose("To", destination)
        expect(visit.cards.first).to_be_visible()

    actions: dict[str, Callable[[], object]] = {
        "Open, and draw every line": lambda: visit.open(time=TIME).page.wait_for_selector(_NETWORK),
        "Type a stop's name": lambda: choose("From", origin, delay=150),
        "Plan": plan,
        "Open another journey": lambda: visit.cards.last.locator(".summary").click(),
        "Zoom in": lambda: page.locator(".leaflet-control-zoom-in").click(),
        "Show the board": lambda: visit.press("Departures", "link"),
        "Show the reach in an hour": lambda: visit.press("Reach", "link"),
        "Zoom in on the reach": lambda: page.locator(".leaflet-control-zoom-in").click(),
        "List the lines": lambda: visit.press("Lines", "link"),
        "Show a line": lambda: page.locator(".choice").first.click(),
        "Show its timetable": lambda: visit.press("Timetable", "link"),
        "Show the feeds": lambda: visit.press("Feeds", "link"),
    }
    spent = {}
    for name, act in actions.items():
        before = busy()
        act()
        expect(visit.results).to_have_attribute("aria-busy", "false")
        page.wait_for_timeout(_SETTLING)
        spent[name] = busy() - before
    assert not visit.errors, visit.errors
    visit.context.close()
    return spent


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--db", metavar="URL", help="a database that already holds the feeds")
    with database(options.parse_args().db, zips()) as db, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        with serving() as server:
            small = measure(browser, server.url, "Harbour Gate", "University")
        with (
            serving_tiles() as tiles,
            serving("--db", db, env={"TRANSIT_TILE_URL": tiles.url + "/{z}/{x}/{y}.png"}) as server,
        ):
            large = measure(browser, server.url, "Times Sq-42", "Flushing-Main St")
    print_markdown(
        "CPU time of the browser's main thread.",
        ["Action", "Demo city, ms", "New York, ms", "Ratio"],
        ([name, f"{ms:.0f}", f"{large[name]:.0f}", f"{large[name] / ms:.1f}"] for name, ms in small.items()),
    )


if __name__ == "__main__":
    main()
