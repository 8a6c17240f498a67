import pytest

from accounts.models import Team
from tests.support.model import call, refund, say, together
from tickets.models import Inquiry, Ticket


@pytest.fixture
def elsewhere(desk, model):
    """A conversation with a ticket, a to-do and a waiting card, in a team without the agent."""
    order = desk.order(source="manual")
    ticket = call("create_ticket", title="Hushaby ticket", description="Hushaby")
    model.will(together(ticket, refund(order, 5)), say("Hushaby."), say("Hushaby again."))
    chat = desk.receive("Hushaby", route="agent")
    Inquiry.objects.update(team=Team.objects.create(name="Legal"))
    desk.supervisor.approve(chat.proposal)
    chat.writes("Hushaby more", route="agent")
    return chat


def test_lists_and_counts_leave_out_other_teams_work(desk, elsewhere):
    order = elsewhere.inquiry.customer.orders.get()
    own = desk.receive("Same customer, my team", route="none").inquiry
    lists = ["/inbox/", "/approvals/?all", "/to-dos/?all", "/tickets/"]

    for url in [*lists, order.get_absolute_url(), own.get_absolute_url()]:
        assert "Hushaby" in desk.supervisor.sees(url), url
        assert "Hushaby" not in desk.agent.sees(url), url
    assert 'class="count"' not in desk.agent.sees("/approvals/count/")
    for kind, visible in [("inquiries", 1), ("proposals", 0), ("runs", 0), ("tickets", 0)]:
        assert len(desk.agent.api().get(f"/api/v1/{kind}/").json()["results"]) == visible


def test_other_teams_work_can_be_neither_opened_nor_changed(desk, elsewhere):
    inquiry, card, run = elsewhere.pk, elsewhere.proposal.pk, elsewhere.run.pk
    ticket, to_do = (
        Ticket.objects.get().pk,
        elsewhere.inquiry.proposals.earliest("pk").actions.last().pk,
    )
    pages = [f"/inquiries/{inquiry}/{part}" for part in ("", "thread/", "sidebar/", "compose/")]
    pages += [f"/inquiries/{inquiry}/{part}/" for part in ("status", "take-over", "ask")]
    pages += [f"/cards/{card}/{part}" for part in ("", "live/", "approve/", "reject/", "edit/")]
    pages += [f"/tickets/{ticket}/{part}" for part in ("", "live/", "edit/", "update/")]
    pages += [f"/runs/{run}/", f"/runs/{run}/live/", f"/to-dos/{to_do}/done/"]
    api = desk.agent.api()

    for url in pages:
        assert desk.agent.clicks(url, {"version": 1}).status_code == 404, url
    for path in (f"inquiries/{inquiry}", f"proposals/{card}", f"runs/{run}", f"tickets/{ticket}"):
        assert api.get(f"/api/v1/{path}/").status_code == 404, path
    for path in (
        f"inquiries/{inquiry}/messages",
        f"proposals/{card}/approve",
        f"actions/{to_do}/complete",
    ):
        assert api.post(f"/api/v1/{path}/", {"version": 1}).status_code == 404, path
