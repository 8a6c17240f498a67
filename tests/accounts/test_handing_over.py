from django.utils import timezone

from accounts.models import Team, User
from agent.models import Intent, Schedule
from tests.accounts.signing_in import is_signed_in
from tickets.models import Inquiry, Ticket

TEAMS = "/settings/teams/"


def deactivate(admin, person, successor=""):
    return admin.clicks(f"/settings/people/{person.pk}/deactivate/", {"successor": successor})


def busy(desk, person):
    """They own an open inquiry with a to-do, a closed one and a ticket."""
    chat = desk.asks_for_refund(desk.order(source="manual"))
    person.approve(chat.proposal)
    closed = desk.receive("Thanks", route="none")
    Inquiry.objects.update(owner=person.user)
    Inquiry.objects.filter(pk=closed.pk).update(status="closed")
    ticket = Ticket.objects.create(title="Leak", team=chat.inquiry.team, owner=person.user)
    return chat, closed, ticket


def owners(chat, closed, ticket):
    ticket.refresh_from_db()
    to_do = chat.proposal.actions.to_do().get()
    return [each.owner_id for each in (chat.inquiry, ticket, to_do, closed.inquiry)]


def test_open_work_goes_to_the_successor_and_finished_work_keeps_its_owner(desk):
    work, heir = busy(desk, desk.supervisor), desk.hire("supervisor", "li")

    deactivate(desk.admin, desk.supervisor, heir.pk)

    assert owners(*work) == [heir.pk, heir.pk, heir.pk, desk.supervisor.pk]
    assert "given the open work of supervisor@" in heir.user.notifications.get().text
    heir.completes(work[0].proposal)
    assert work[0].statuses == ["done"]


def test_with_no_successor_work_returns_to_its_team_and_to_dos_go_to_the_admin(desk):
    work = busy(desk, desk.supervisor)
    Schedule.objects.create(owner=desk.supervisor.user, next_at=timezone.now(), at="09:00")
    User.objects.filter(pk=desk.agent.pk).update(deputy=desk.supervisor.user)

    deactivate(desk.admin, desk.supervisor)

    assert owners(*work) == [None, None, desk.admin.pk, desk.supervisor.pk]
    assert (Schedule.objects.get().is_active, desk.agent.user.deputy) == (False, None)


def test_sessions_and_keys_end_at_once_and_do_not_come_back(desk):
    api, browser = desk.agent.api(), desk.agent.browser
    deactivate(desk.admin, desk.agent)
    assert api.get("/api/v1/inquiries/").status_code == 401

    desk.admin.clicks(f"/settings/people/{desk.agent.pk}/reactivate/")

    assert desk.agent.user.is_active
    assert (api.get("/api/v1/inquiries/").status_code, is_signed_in(browser)) == (401, False)


def test_the_last_admin_cannot_be_deactivated_and_keeps_their_work(desk):
    work = busy(desk, desk.admin)

    assert "nobody who can manage" in deactivate(desk.admin, desk.admin, desk.agent.pk).text

    assert set(owners(*work)) == {desk.admin.pk}
    assert is_signed_in(desk.admin.browser)


def test_a_new_default_team_takes_the_next_inquiry(desk):
    team = {"name": "Billing", "members": desk.agent.pk, "is_default": "on"}

    desk.admin.clicks(f"{TEAMS}new/", team | {"assigns_in_turn": "on"})

    billing = desk.receive("Hello", route="none").inquiry.team
    assert (billing.name, billing.assigns_in_turn) == ("Billing", True)
    assert billing.members.get() == desk.agent.user
    assert "already a team" in desk.admin.clicks(f"{TEAMS}new/", {"name": "billing"}).text


def test_there_is_always_a_default_team(desk):
    support, other = Team.objects.get(), Team.objects.create(name="Billing")

    desk.admin.clicks(f"{TEAMS}{support.pk}/", {"name": "Care"})
    refusal = desk.admin.clicks(f"{TEAMS}{support.pk}/delete/", {"successor": other.pk})

    assert "another team the default" in refusal.text
    assert Team.objects.get(is_default=True).name == "Care"


def test_deleting_a_team_moves_its_work_its_routing_and_its_members(desk):
    support, billing = Team.objects.get(), Team.objects.create(name="Billing")
    chat, closed, ticket = busy(desk, desk.supervisor)
    desk.agent.user.teams.set([billing])
    for model in (Inquiry, Ticket, Intent):
        model.objects.update(team=billing)
    url, data = f"{TEAMS}{billing.pk}/delete/", {"successor": support.pk, "with_members": "on"}
    assert desk.supervisor.clicks(url, data).status_code == 403

    desk.admin.clicks(url, data)

    assert Team.objects.get() == support
    assert not Intent.objects.exclude(team=support).exists()
    for each in (chat.inquiry, closed.inquiry, ticket):
        desk.agent.sees(each.get_absolute_url())
