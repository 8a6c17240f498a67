"""What longer passes have found, so that the short one need not find it again."""

import pytest

from agent.evaluation import library
from tests.support.desk import refused
from tickets.models import Ticket

BEYOND_PYTHON = pytest.mark.parametrize("value", ["9" * 4400, "[" * 2000], ids=["long", "deep"])


@BEYOND_PYTHON
def test_a_case_file_is_refused(value):
    with refused("malformed_case"):
        library.parse(f"title = {value}", "a.toml")


@BEYOND_PYTHON
def test_a_tampered_ticket_form_is_refused(desk, value):
    ticket = Ticket.objects.create(title="Leak", team=desk.agent.user.teams.get())

    answers = [
        desk.agent.clicks(f"/tickets/{ticket.pk}/{verb}/", {"seen": value})
        for verb in ("edit", "take")
    ]

    assert [each.status_code for each in answers] == [200, 400]
