"""Deactivating someone ends all that acts in their name, and reactivating brings nothing back."""

from urllib.parse import urlsplit

from asgiref.sync import async_to_sync, sync_to_async
from django.core.management import call_command
from django.utils import timezone
from mcp import Client

from accounts import people
from accounts.models import Role
from agent.events import alerts, schedules
from agent.mcp_server import server
from agent.models import Run, Schedule
from agent.runs import asking
from tests.accounts.test_handing_over import deactivate
from tests.accounts.test_invitations import invite, joins, link_in
from tests.autopilot.steps import refund, status, turn_on
from tests.high_risk.test_grants import grant_to
from tests.support.outside_assistant import OutsideAssistant


def leaves_and_returns(desk, person):
    deactivate(desk.admin, person)
    desk.admin.clicks(f"/settings/people/{person.pk}/reactivate/")
    assert person.user.is_active


def test_an_outside_assistant_is_stopped_over_http_and_stdio(desk, monkeypatch):
    assistant, admin, answers = OutsideAssistant(desk.agent), desk.admin, []
    assert assistant.tools

    async def talk(built):
        async with Client(built) as client:
            answers.append(await client.call_tool("find_tickets", {}))
            await sync_to_async(deactivate)(admin, desk.agent)
            answers.append(await client.call_tool("find_tickets", {}))

    monkeypatch.setenv("COUNTERSIGN_API_KEY", assistant.key)
    monkeypatch.setattr(server, "serve_stdio", async_to_sync(talk))
    call_command("mcp")

    assert [answer.structured_content.get("code") for answer in answers] == [None, "invalid_key"]
    assert assistant.post({"jsonrpc": "2.0", "id": 1, "method": "ping"}).status_code == 401


def test_a_link_for_a_forgotten_password_ends(desk, sign_in):
    link = urlsplit(people.password_link(desk.agent.user)).path

    leaves_and_returns(desk, desk.agent)

    assert not joins(link)
    assert joins(urlsplit(people.password_link(desk.agent.user)).path)


def test_a_former_admin_cannot_join_as_someone_whom_they_invited(desk):
    leaver, demoted = desk.hire("admin", "leaver"), desk.hire("admin", "demoted")
    admins = [leaver, demoted, desk.admin]
    links = [link_in(invite(admin, f"{admin.pk}@shop.example").text) for admin in admins]

    deactivate(desk.admin, leaver)
    desk.admin.does(people.update, demoted.user, role=Role.objects.get(key="agent"))

    assert [joins(link) for link in links] == [False, False, True]


def test_grants_schedules_and_autopilot_rules_end(desk):
    leaver = desk.hire("admin", "leaver")
    grant_to(desk, leaver)
    Schedule.objects.create(owner=leaver.user, next_at=timezone.now(), at="09:00")
    turn_on(desk, by=leaver)

    leaves_and_returns(desk, leaver)
    schedules.start_due()

    assert not leaver.user.grants.in_force()
    assert not Run.objects.exists()
    assert desk.audited("autopilot.suspended") == [{"ending": "rights"}]
    assert refund(desk).proposal.status == "pending"


def test_queued_runs_never_start(desk, model):
    chat = desk.receive("Hello", route="none")
    with desk.paused():
        desk.supervisor.does(asking.request, "List every order.")
        desk.supervisor.does(asking.ask_assistant, chat.inquiry, "Offer a refund.")
        desk.supervisor.does(alerts.receive, "checkout", title="Checkout is down")
        leaves_and_returns(desk, desk.supervisor)

    runs = Run.objects.filter(actor=desk.supervisor.pk).values_list("status", "stop_reason")
    assert (list(runs), model.requests) == ([("handed_over", "deactivated")] * 3, [])


def test_what_they_approved_is_not_carried_out_or_sent(desk):
    order = desk.order()
    chats = [desk.asks_for_refund(order), status(desk, desk.order(status="shipped"))]
    with desk.paused():
        for chat in chats:
            desk.supervisor.approve(chat.proposal)
        deactivate(desk.admin, desk.supervisor)

    assert [(chat.proposal.status, chat.replies) for chat in chats] == [("failed", [])] * 2
    assert desk.refunded(order) == 0
