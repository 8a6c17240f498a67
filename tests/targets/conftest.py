from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from tests.mail.conftest import mailbox  # noqa: F401
from tickets.targets import warnings

LONDON = ZoneInfo("Europe/London")
URL = "/settings/targets/"
OFFICE = {
    "time_zone": "Europe/London",
    **{f"day_{number}": "9-17" for number in range(5)},
    "first_reply_normal": "4",
    "first_reply_urgent": "1",
    "resolution_normal": "16",
    "warn_at_percent": "75",
}


def london(text):
    """In 2031, when the 7th of March is a Friday and the clocks go forward on the 30th."""
    return datetime.fromisoformat(f"2031-{text}").replace(tzinfo=LONDON)


class Time:
    def __init__(self):
        self.now = london("03-03 09:00")

    def is_now(self, text):
        self.now = london(text)

    def passes_until(self, text):
        self.is_now(text)
        warnings.send_due()


@pytest.fixture(autouse=True)
def _replies_leave(mailbox):  # noqa: F811
    """A reply that cannot be sent meets no target."""


@pytest.fixture
def time(monkeypatch):
    time = Time()

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return time.now.astimezone(tz)

    # Not `timezone.now` itself, which the defaults of model fields already hold.
    monkeypatch.setattr(timezone, "datetime", Stopped)
    return time


@pytest.fixture
def set_targets(desk, time):
    def set_targets(**changes):
        desk.admin.browser.force_login(desk.admin.user)  # Weeks may have passed.
        assert desk.admin.browser.post(URL, OFFICE | changes).status_code == 302

    set_targets()
    return set_targets
