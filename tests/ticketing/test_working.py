import pytest

from accounts.models import Team, ToolRight
from agent.models import Proposal
from tests.support.model import call, say
from tests.support.queries import queries_of
from tickets.models import Inquiry, Notification, Ticket


def typed_into(person, url):
    """A dialog's form as a browser would send it back untouched."""
    form = person.browser.get(url).context["form"]
    values = {field.name: field.value() for field in form}
    return {name: str(value or "").replace("\n", "\r\n") for name, value in values.items()}


def updates(person, ticket, **data):
    return person.clicks(f"/tickets/{ticket.pk}/update/", data)


def news_for(person):
    return list(Notification.objects.filter(user=person.pk).values_list("text", flat=True))


def listed(person, query):
    page = person.browser.get(f"/tickets/?{query}").context["page"]
    return [ticket.title for ticket in page]


def test_a_ticket_is_opened_for_an_inquiry_in_one_step_and_its_owner_is_told(desk):
    chat = desk.asks_for_refund(desk.order())
    url = f"/inquiries/{chat.pk}/tickets/new/"
    typed = typed_into(desk.agent, url) | {"kind": "task", "priority": "normal"}

    with desk.paused():
        desk.agent.clicks(url, typed | {"owner": desk.supervisor.pk})
        ticket = chat.inquiry.tickets.get()

    assert (ticket.kind, ticket.owner_id) == ("task", desk.supervisor.pk)
    assert "arrived broken" in ticket.description
    assert f"agent@shop.example gave you ticket #{ticket.pk}" in news_for(desk.supervisor)
    assert [facts["tool"] for facts in desk.audited("action.done")] == ["create_ticket"]
    assert chat.proposal.is_pending
    assert ticket.get_absolute_url() in desk.agent.sees(chat.inquiry.get_absolute_url())


def test_a_new_ticket_that_is_refused_keeps_what_was_typed(desk):
    typed = {"description": "My long story", "kind": "fault", "priority": "normal"}
    typed["team"] = Team.objects.get().pk
    assert "My long story" in desk.agent.clicks("/tickets/new/", typed).text

    ToolRight.objects.filter(tool="create_ticket").update(can_ask=False)
    page = desk.agent.clicks("/tickets/new/", typed | {"title": "Lid"}).text
    assert "My long story" in page
    assert "may not ask" in page
    assert not Ticket.objects.exists()


def test_a_customers_run_cannot_choose_a_tickets_team(desk, model):
    legal = Team.objects.create(name="Legal")
    model.will(call("create_ticket", title="Lid", description="-", team_id=legal.pk), say("Ok."))
    desk.agent.approve(desk.receive("The lid", route="agent").proposal)

    assert Ticket.objects.get().team.is_default


def test_a_comment_is_there_at_once_and_those_involved_hear_of_it(desk, ticket):
    Ticket.objects.update(owner=desk.admin.user)
    updates(desk.supervisor, ticket, comment="Asked the maker")
    with desk.paused():
        updates(desk.agent, ticket, comment="Any news?")
        assert "Any news?" in desk.agent.sees(ticket.get_absolute_url())

    assert ticket.comments.count() == 2
    heard = [f"agent@shop.example commented on ticket #{ticket.pk}"]
    assert [news_for(p) for p in (desk.admin, desk.supervisor, desk.agent)] == [heard, heard, []]


def test_without_the_right_to_approve_a_change_waits_on_a_card(desk, ticket):
    ToolRight.objects.filter(role__key="agent", tool="update_ticket").update(can_approve=False)

    response = updates(desk.agent, ticket, status="resolved", seen="open")
    assert "approval queue" in response["HX-Trigger"]
    assert Ticket.objects.get().status == "open"

    desk.supervisor.approve(Proposal.objects.get())
    assert Ticket.objects.get().status == "resolved"


@pytest.mark.parametrize("comment", ["", " ", "x" * 10_001, "a\0b"], ids=len)
def test_a_comment_that_cannot_be_saved_is_refused(desk, ticket, comment):
    assert updates(desk.agent, ticket, comment=comment).status_code == 400
    assert not ticket.comments.exists()


def test_a_click_on_an_outdated_page_does_not_undo_a_colleagues_state(desk, ticket):
    updates(desk.supervisor, ticket, status="resolved", seen="open")

    assert updates(desk.agent, ticket, status="in_progress", seen="open").status_code == 409
    assert updates(desk.agent, ticket, status="resolved", seen="open").status_code == 204
    updates(desk.agent, ticket, comment="Late thought")

    assert Ticket.objects.get().status == "resolved"
    assert [each.status for each in ticket.comments.all()] == ["resolved", ""]


def test_edits_to_different_fields_both_stand(desk, ticket):
    url = f"/tickets/{ticket.pk}/edit/"
    mine, theirs = typed_into(desk.agent, url), typed_into(desk.supervisor, url)

    desk.supervisor.clicks(url, theirs | {"priority": "urgent", "description": "New"})
    desk.agent.clicks(url, mine | {"title": "Gaskets split"})

    ticket.refresh_from_db()
    assert (ticket.priority, ticket.description, ticket.title) == ("urgent", "New", "Gaskets split")
    assert listed(desk.agent, "words=gasket") == ["Gaskets split"]


def test_edits_to_one_field_are_shown_side_by_side_before_one_replaces_the_other(desk, ticket):
    url = f"/tickets/{ticket.pk}/edit/"
    mine = typed_into(desk.agent, url) | {"title": "Mine"}
    desk.supervisor.clicks(url, mine | {"title": "Theirs", "priority": "urgent"})

    shown = desk.agent.clicks(url, mine)
    assert "It is now “Theirs”" in shown.text
    assert 'value="Mine"' in shown.text
    assert Ticket.objects.get().title == "Theirs"

    desk.agent.clicks(url, mine | {"seen": shown.context["form"]["seen"].value()})
    assert Ticket.objects.values_list("title", "priority").get() == ("Mine", "urgent")


def test_of_two_who_take_a_ticket_the_second_is_told(desk, ticket):
    seen = {"seen": desk.agent.browser.get(ticket.get_absolute_url()).context["seen_owner"]}
    url = f"/tickets/{ticket.pk}/take/"

    assert [p.clicks(url, seen).status_code for p in (desk.admin, desk.agent)] == [204, 409]
    assert Ticket.objects.get().owner_id == desk.admin.pk
    assert desk.agent.clicks(url, {"seen": "[1]"}).status_code == 400


def test_handing_a_ticket_to_another_team_leads_back_to_the_list(desk, ticket):
    url, legal = f"/tickets/{ticket.pk}/edit/", Team.objects.create(name="Legal")

    response = desk.agent.clicks(url, typed_into(desk.agent, url) | {"team": legal.pk})

    assert response["HX-Redirect"] == "/tickets/"
    assert listed(desk.agent, "") == []


def test_tabs_and_filters_narrow_the_list_and_urgent_work_is_first(desk, ticket):
    made = {"description": "-", "team": ticket.team}
    Ticket.objects.create(title="Down", kind="incident", priority="urgent", **made)
    Ticket.objects.create(title="Mine", owner=desk.agent.user, status="in_progress", **made)
    Ticket.objects.create(title="Done", owner=desk.agent.user, status="resolved", **made)

    assert listed(desk.agent, "tab=x&kind=x") == ["Down", "Mine", "Lids crack"]
    assert listed(desk.agent, "tab=unassigned") == ["Down", "Lids crack"]
    assert listed(desk.agent, "tab=mine") == listed(desk.agent, "status=in_progress") == ["Mine"]
    assert listed(desk.agent, "tab=resolved") == ["Done"]
    assert listed(desk.agent, "kind=incident") == ["Down"]


def test_inquiries_are_linked_all_or_none_and_unlinked(desk, ticket):
    first, second, hidden = (desk.receive("Hi", route="none").pk for _ in range(3))
    Inquiry.objects.filter(pk=hidden).update(team=Team.objects.create(name="Legal"))
    url = ticket.get_absolute_url()

    for numbers, cause in [(f"{first} {hidden}", f"not found: #{hidden}"), ("1 x", "“x” is not")]:
        assert cause in desk.agent.clicks(f"{url}link/", {"numbers": numbers}).text
    assert desk.agent.clicks(f"{url}link/{hidden}/").status_code == 404
    assert not ticket.inquiries.exists()

    desk.agent.clicks(f"{url}link/", {"numbers": f"#{first}，{second}"})
    desk.agent.clicks(f"{url}unlink/{first}/")
    assert ticket.inquiries.get().pk == second
    assert "Lids crack" in desk.agent.sees(f"/inquiries/{first}/tickets/?words=lid")
    assert "Lids crack" not in desk.agent.sees(f"/inquiries/{second}/tickets/")


def test_pages_make_no_more_queries_as_they_fill(desk, ticket):
    def grow():
        ticket.inquiries.add(desk.receive("Hi", route="none").pk)
        ticket.comments.create(author=desk.admin.user, body="More")
        Ticket.objects.create(title="More", team=ticket.team, owner=desk.admin.user)

    urls = ["/tickets/", ticket.get_absolute_url(), f"/tickets/{ticket.pk}/announce/"]
    grow()
    few = [queries_of(desk.agent, url) for url in urls]
    grow()
    grow()
    assert [queries_of(desk.agent, url) for url in urls] == few


def test_a_ticket_whose_owner_has_left_is_edited_and_keeps_its_owner(desk, ticket):
    owner, url = desk.hire("agent", "leaver").user, f"/tickets/{ticket.pk}/edit/"
    Ticket.objects.update(owner=owner, status="resolved")
    owner.is_active = False
    owner.save()

    desk.supervisor.clicks(url, typed_into(desk.supervisor, url) | {"title": "Lids split"})

    ticket.refresh_from_db()
    assert (ticket.title, ticket.owner) == ("Lids split", owner)
