from accounts.models import AuditEntry, Team
from agent.approvals import together
from agent.autopilot import deciding
from agent.autopilot.kinds import Kind
from agent.proposals import edits
from agent.proposals.edits import Wanted
from tests.autopilot.steps import stances, turn_on
from tests.cards.test_to_dos import approved_refund_then_ticket
from tests.support.desk import refused
from tests.support.model import call, refund, say
from tickets.models import Ticket
from tickets.ticketing import linking

FAULT = "Your app crashes whenever I open my recipes."
WARNING = "Approving opens another ticket. This inquiry already has"


def raise_by_hand(person, chat):
    typed = {"title": "Seen it myself", "description": "So it is.", "team": Team.objects.get().pk}
    typed |= {"kind": "task", "priority": "normal"}
    person.clicks(f"/inquiries/{chat.pk}/tickets/new/", typed)
    return Ticket.objects.get(title="Seen it myself")


def page_of(desk, chat):
    return desk.agent.sees(chat.inquiry.get_absolute_url())


def test_a_ticket_raised_meanwhile_must_be_seen_before_a_second_is_approved(desk):
    chat = desk.receive(FAULT)
    seen_before = chat.proposal
    assert WARNING not in page_of(desk, chat)

    ticket = raise_by_hand(desk.agent, chat)

    with refused("wrong_version"):
        desk.supervisor.approve(seen_before)
    assert Ticket.objects.count() == 1
    assert f"{WARNING} #{ticket.pk}." in page_of(desk, chat)

    desk.supervisor.approve(chat.proposal)
    assert Ticket.objects.count() == 2


def test_linking_warns_once_and_unlinking_ends_the_warning(desk):
    ticket = Ticket.objects.create(title="Recipes are down", team=Team.objects.get())
    chat = desk.receive(FAULT)

    for _ in range(2):
        desk.agent.does(linking.link, ticket, [chat.pk])
    assert chat.proposal.version == 2
    events = AuditEntry.objects.filter(topic="proposal").values_list("event", flat=True)
    assert sorted(events) == ["proposal.made", "proposal.ticket_linked"]
    assert f"{WARNING} #{ticket.pk}." in page_of(desk, chat)

    desk.agent.does(linking.unlink, ticket, chat.inquiry)
    assert WARNING not in page_of(desk, chat)


def test_a_refund_on_the_same_card_stays_and_can_be_approved_alone(desk, model):
    order = desk.order()
    model.will(refund(order, 30), call("create_ticket", title="Lid", description="It cracks."))
    model.will(say("We have refunded $30.00."))
    chat = desk.receive("The lid cracked.", route="agent")
    card = chat.proposal
    desk.agent.reply(chat, "I am looking into it.")

    ticket = raise_by_hand(desk.agent, chat)

    assert (chat.proposal, chat.proposal.status) == (card, "pending")
    assert chat.summaries == [f"Refund $30.00 on order {order}", "Open a ticket: Lid"]
    assert WARNING in page_of(desk, chat)
    kept = card.live_actions()[0]
    desk.supervisor.edit(chat.proposal, calls=[Wanted(kept.tool, kept.arguments)])
    assert WARNING not in page_of(desk, chat)
    desk.supervisor.approve(chat.proposal)
    assert (desk.refunded(order), list(Ticket.objects.all())) == (30, [ticket])


def test_a_card_that_opens_no_ticket_is_left_alone(desk):
    chat = desk.asks_for_refund(desk.order())

    raise_by_hand(desk.agent, chat)

    assert chat.proposal.version == 1
    assert WARNING not in page_of(desk, chat)


def test_autopilot_leaves_a_second_ticket_to_people(desk, monkeypatch):
    turn_on(desk, Kind("workflow", ("technical_fault",), ("create_ticket",)))
    with monkeypatch.context() as not_yet:
        not_yet.setattr(deciding, "consider", lambda card_id: None)
        chat = desk.receive(FAULT, verified=True)
        ticket = raise_by_hand(desk.agent, chat)

    deciding.consider(chat.proposal.pk)
    desk.work()

    assert (stances(chat), list(Ticket.objects.all())) == (["warning"], [ticket])


def test_a_second_ticket_is_not_approved_together_with_others(desk):
    chat = desk.receive(FAULT, verified=True)
    assert len(together.low_risk(desk.supervisor.user)) == 1

    raise_by_hand(desk.agent, chat)

    assert together.low_risk(desk.supervisor.user) == []


def test_a_program_cannot_approve_past_a_warning_that_it_never_sees(desk):
    chat = desk.receive(FAULT)
    raise_by_hand(desk.agent, chat)
    card = chat.proposal

    url = f"/api/v1/proposals/{card.pk}/approve/"
    answer = desk.supervisor.api().post(url, {"version": card.version})

    assert (answer.status_code, chat.proposal.status) == (409, "pending")
    assert "ticket_exists" in answer.text


def test_a_ticket_raised_while_a_to_do_waits_stops_the_approved_one(desk, model):
    order = desk.order(source="manual")
    chat = approved_refund_then_ticket(desk, model, order)
    ticket = raise_by_hand(desk.agent, chat)

    desk.supervisor.completes(chat.proposal)

    assert (desk.refunded(order), chat.statuses) == (30, ["done", "failed"])
    assert list(Ticket.objects.all()) == [ticket]
    assert f"Ticket #{ticket.pk} was opened for this inquiry" in chat.proposal.reason
    desk.agent.does(edits.raise_again, chat.proposal)
    assert f"{WARNING} #{ticket.pk}." in page_of(desk, chat)


def test_a_cards_own_tickets_do_not_stop_each_other(desk, model):
    model.will(call("create_ticket", title="Lid", description="It cracks."))
    model.will(call("create_ticket", title="Rude", description="The driver.", kind="complaint"))
    model.will(say("Sorry about both."))
    chat = desk.receive("The lid cracked, and your driver was rude.", route="agent")

    desk.supervisor.approve(chat.proposal)

    assert chat.statuses == ["done", "done"]
