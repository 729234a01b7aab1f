import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


class Screen:
    """The page, driven as a user would."""

    def __init__(self, page, server, is_scripted):
        self.page, self.server, self.is_scripted = page, server, is_scripted
        self.box = page.locator("[name=expression]")
        self.headline = page.locator("#headline")
        self.runs = page.locator("#next-runs tbody tr")
        self.complaints, self.addresses = [], []
        self._listeners = {
            "console": lambda message: self.complaints.append(message.text),
            "pageerror": lambda error: self.complaints.append(str(error)),
            "request": lambda request: self.addresses.append(request.url),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def leave(self):
        """Make the tab as good as new. Staying on the site spares the browser a new process."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.unroute_all()
        self.page.goto(f"{self.server}/static/page/icon.svg")
        self.page.context.clear_cookies()

    def go(self, **query):
        self.page.goto(f"{self.server}/?{urlencode(query)}" if query else self.server)
        if self.is_scripted:  # the first visit asks again, in the browser's zone
            expect(self.page.locator("[name=view_timezone]")).to_have_value(re.compile("."))
        return self

    def says(self, text):
        expect(self.headline).to_have_text(text)

    def holds(self, text):
        expect(self.box).to_have_value(text)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def paste(self, text):
        self.box.fill(text)
        self.settle()

    def type(self, keys):
        """Press each key at a person's pace, so that each gets its own answer."""
        self.page.keyboard.type(keys, delay=80)
        self.settle()

    def settle(self):
        """Wait for the answer to all that was done so far."""
        if self.is_scripted:
            self.page.wait_for_selector("form:not(.waiting)")
        else:
            self.press("Explain")

    def set(self, name, value):
        control = self.page.locator(f"[name={name}]")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
        self.settle()

    def shows(self, dialect, dialect_source, zone, zone_source):
        expect(self.page.locator("#dialect option:checked")).to_contain_text(dialect)
        expect(self.page.locator("#dialect-source")).to_have_text(dialect_source)
        expect(self.page.locator("#next-runs thead th").first).to_have_text(zone)
        expect(self.page.locator("#timezone-source")).to_have_text(zone_source)
        assert self.page.locator("#timezone").input_value() in ("", zone)

    def field(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def choose(self, field, mode):
        self.field(field).get_by_role("combobox", name=field, exact=True).select_option(label=mode)

    def tick(self, field, value):
        self.field(field).get_by_role("checkbox", name=value, exact=True).check()


@pytest.fixture(scope="session")
def kept_tabs(browser):
    """A tab with JavaScript and one without. A new profile costs more than most tests do."""
    plain = {"timezone_id": "UTC", "locale": "en"}
    tabs = {on: browser.new_page(java_script_enabled=on, **plain) for on in (True, False)}
    yield tabs
    for tab in tabs.values():
        tab.close()


@pytest.fixture
def screen(new_page, kept_tabs, server):
    """Opens the browser as a new user; takes Playwright's options."""
    free, borrowers = dict(kept_tabs), []

    def open_screen(java_script_enabled=True, viewport=None, **options):
        is_kept = not options and java_script_enabled in free
        if is_kept:
            page = free.pop(java_script_enabled)
        else:
            page = new_page(java_script_enabled=java_script_enabled, **options)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        if "timezone_id" not in options:  # as after a first visit, which saves a request
            page.context.add_cookies([{"name": "browser_timezone", "value": "UTC", "url": server}])
        user = Screen(page, server, java_script_enabled)
        if is_kept:
            borrowers.append(user)
        return user

    yield open_screen
    for user in borrowers:
        user.leave()


@pytest.fixture
def live(client):
    """Posts the form as htmx does, and gives the reply's HTML."""

    def post(**form):
        response = client.post("/", data=form, headers={"HX-Request": "true"})
        assert response.status_code == 200
        return response.text

    return post
