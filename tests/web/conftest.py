"""Chromium and two servers. Run `npm install` in this folder first."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.needs import missing
from tests.servers import serving
from tests.web.tiles import serving_tiles
from tests.web.town import MARKUP, write_town
from tests.web.visits import CHROMIUM_FLAGS, DESKTOP, NODE_MODULES, Visit


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and NODE_MODULES.exists()):
        missing("needs chromium, and `npm install` in tests/web")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def demo_server(browser):
    with serving() as server:
        yield server


@pytest.fixture(scope="package")
def tiles():
    with serving_tiles() as server:
        yield server


@pytest.fixture(scope="package")
def town_server(browser, tiles, tmp_path_factory):
    feed, streets, live = write_town(tmp_path_factory.mktemp("town"))
    settings = {"TRANSIT_TILE_URL": tiles.url + "/{z}/{x}/{y}.png", "TRANSIT_TILE_ATTRIBUTION": MARKUP}
    with serving(feed, streets, "--realtime", f"t={live}", "--realtime-max-age", 0, env=settings) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens fresh browser windows, and fails the test if any of them logs an error."""
    visits = []

    def start(server, screen=DESKTOP):
        visits.append(Visit(browser, server.url, screen))
        return visits[-1]

    yield start
    for each in visits:
        each.context.close()
    assert [error for each in visits for error in each.errors] == []


@pytest.fixture(scope="package")
def shared_tab(browser):
    """A new window costs more than most tests do, so those that leave its settings alone share one."""
    return Visit(browser, url=None)


def _lent(tab, server):
    tab.page.goto("about:blank")  # The last test's page may still be making requests.
    tab.url, tab.errors, tab.requested = server.url, [], []
    yield tab
    tab.page.unroute_all(behavior="ignoreErrors")
    assert tab.errors == []


@pytest.fixture
def demo(shared_tab, demo_server):
    yield from _lent(shared_tab, demo_server)


@pytest.fixture
def town(shared_tab, town_server):
    yield from _lent(shared_tab, town_server)
