"""Someone at a browser, who finds things as a person would: by role and by text."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "a kettle of one's own"


class Visitor:
    def __init__(self, page, address):
        self.page, self.errors, self._loads = page, [], 0
        page.on("console", self._hear)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("domcontentloaded", self._count_load)
        page.goto(address)

    def become(self, role):
        bar = self.page.get_by_role("form", name="Demo roles")
        with self.page.expect_navigation():
            bar.get_by_text(role, exact=True).click()

    def follow(self, name, within=None):
        with self.page.expect_navigation():
            (within or self.page).get_by_role("link", name=name).click()

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def submit(self, name, within=None):
        """Presses a button that leads to another page."""
        with self.page.expect_navigation():
            self.press(name, within)

    def goes_by_keys(self, *keys):
        """The last one leads to another page."""
        with self.page.expect_navigation():
            for key in keys:
                self.page.keyboard.press(key)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def finds_it_accessible(self):
        found = Axe().run(self.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], self.page.url

    def send_sample(self, label):
        self.become("Customer")
        self.press(label)
        self.press("Send")
        self.sees("We have your message")

    def choose_password(self):
        for field in self.page.get_by_label("New password").all():
            field.fill(PASSWORD)
        self.submit("Change Password")

    def card(self, text):
        from_a_run = self.page.get_by_role("link", name="Trace")
        return self.page.get_by_role("article").filter(has=from_a_run, has_text=text)

    def reply(self, text):
        from_a_run = self.page.get_by_role("link", name="Trace")
        return self.page.get_by_role("article").filter(has_not=from_a_run, has_text=text)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def notice(self):
        return self.page.get_by_role("status")

    @contextmanager
    def without_a_reload(self):
        loads = self._loads
        yield
        assert self._loads == loads

    def was_refused_once(self, status):
        """Chromium and htmx both log a refusal as an error."""
        refusals = [error for error in self.errors if f" {status} " in error]
        assert len(refusals) == 2, self.errors
        self.errors = [error for error in self.errors if error not in refusals]

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def _count_load(self, page):
        self._loads += 1
