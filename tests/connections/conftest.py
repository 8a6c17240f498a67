from datetime import timedelta

import pytest
from django.db.models import F

from agent.models import OutsideCall
from tests.support.back_end import BackEnd


@pytest.fixture
def back_end():
    with BackEnd() as back_end:
        yield back_end


@pytest.fixture
def shop(desk, back_end):
    """Connected, as an admin would do it."""
    response = desk.admin.browser.post("/settings/connections/new/http/", back_end.form)
    assert response.status_code == 302, response.text
    back_end.requests.clear()
    return back_end


@pytest.fixture
def asked(desk, shop):
    """A conversation with a waiting card, for a refund of $30.00."""
    asked = desk.receive("Please refund $30.00 of order 1001.")
    assert asked.summaries == ["Refund $30.00 on order #1001"]
    return asked


@pytest.fixture
def later(desk):
    def later(minutes):
        OutsideCall.objects.update(sent_at=F("sent_at") - timedelta(minutes=minutes))
        desk.sweep()

    return later
