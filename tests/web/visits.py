"""A browser tab on one of our servers."""

from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

NODE_MODULES = Path(__file__).parent / "node_modules"
DESKTOP = {"viewport": {"width": 1360, "height": 860}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# No name resolves, so nothing leaves the machine, and a request to another host logs an error.
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=30_000)


class Visit:
    def __init__(self, browser, url, screen=DESKTOP):
        # A zone far from every feed's shows up any use of the browser's own.
        self.context = browser.new_context(**{"locale": "en-GB", **screen}, timezone_id="Pacific/Kiritimati")
        self.url, self.page = url, self.context.new_page()
        self.errors, self.requested = [], []
        self.context.on("request", lambda request: self.requested.append(request.url))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.errors.append("a dialog opened"), dialog.dismiss()))
        self.results = self.page.get_by_role("region", name="Results")
        self.cards, self.rows = self.page.locator(".card"), self.page.locator(".departure")

    def open(self, **query):
        self.page.goto(f"{self.url}/?{urlencode({name.rstrip('_'): value for name, value in query.items()})}")
        expect(self.results).to_have_attribute("aria-busy", "false")
        return self

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def field(self, name):
        return self.page.get_by_role("combobox", name=name, exact=True)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    @property
    def outside(self):
        """The addresses that it has asked of other servers."""
        return [
            url for url in self.requested if url.startswith("http") and not url.startswith(f"{self.url}/")
        ]

    def search(self):
        self.page.keyboard.press("Escape")  # Suggestions may lie over the button.
        self.press("Search")

    def expect_times(self, *spans):
        expect(self.cards.locator(".span")).to_have_text(list(spans))

    def expect_refusals(self, status):
        """Chromium itself logs each failed request as an error. Take those, and leave any other."""
        refusals = [line for line in self.errors if "Failed to load resource" in line and str(status) in line]
        assert refusals
        self.errors = [line for line in self.errors if line not in refusals]

    def barriers(self):
        """The serious and critical findings of axe."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text())
        found = self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        return [
            (rule["id"], node["html"], node["failureSummary"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
