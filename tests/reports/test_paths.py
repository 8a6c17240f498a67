from datetime import timedelta

from django.db.models import F

from agent.models import Proposal, Run
from agent.workflows import declines
from tests.reports.reading import approved, exported, figures
from tests.support.model import call, refund, say
from tests.support.providers import configure
from tests.support.queries import queries_of
from tickets.inquiries import conversation
from tickets.models import Rating


def successes(desk):
    """Runs, and how many of them succeeded."""
    [row] = exported(desk.supervisor, "paths")
    return int(row[2]), int(row[3])


def test_success_is_a_card_approved_unchanged_and_not_reopened(desk):
    approved(desk)
    approved(desk).writes("Thanks!")
    desk.asks_for_refund(desk.order())  # Undecided, so not counted yet.
    assert successes(desk) == (2, 2)

    approved(desk).writes("That is not what I wanted.", route="none")
    Rating.objects.create(inquiry=approved(desk).inquiry, score=2)
    edited, rejected = (desk.asks_for_refund(desk.order()) for _ in range(2))
    desk.supervisor.edit(edited.proposal, reply="Sorry about that.")
    desk.supervisor.approve(edited.proposal)
    desk.supervisor.reject(rejected.proposal)
    assert successes(desk) == (6, 2)
    assert figures(desk.supervisor, "paths/")["Workflows' success"] == "33.3%"


def test_staff_reopening_it_or_replying_instead_is_no_success(desk):
    conversation.set_status(desk.agent.user, approved(desk).inquiry, "open")
    chat = desk.asks_for_refund(desk.order())
    desk.agent.reply(chat, "Let me put that another way.")
    desk.supervisor.approve(chat.proposal)
    assert successes(desk) == (2, 0)


def test_answering_a_workflows_question_is_not_reopening(desk):
    desk.order(), desk.order()
    chat = desk.receive("I want a refund.")
    assert chat.run.progress["asking"]
    desk.supervisor.approve(chat.proposal)
    chat.writes("The first one.", route="none")
    assert successes(desk) == (1, 1)


def test_writing_again_weeks_later_is_not_reopening(desk):
    approved(desk).writes("Do you sell teapots?", route="none")
    Proposal.objects.update(decided_at=F("decided_at") - timedelta(days=8))
    assert successes(desk) == (1, 1)


def test_silence_is_not_success_for_a_card_that_no_person_approved(desk):
    chat = approved(desk)
    Proposal.objects.update(decided_by=None)
    assert successes(desk) == (1, 0)
    chat.writes("Thanks!")
    assert successes(desk) == (1, 1)


def test_a_sequence_that_the_loop_keeps_taking_is_pointed_out(desk, model):
    configure(input_price=10, output_price=0)

    def through_the_loop(*more):
        order = desk.order()
        model.will(*more, call("get_order", order_number=order.number), refund(order, "80.00"))
        model.will(say("We have refunded it."))
        chat = desk.asks_for_refund(order, route="agent")
        desk.supervisor.approve(chat.proposal)
        return chat.run

    through_the_loop(call("search_knowledge", query="refunds"))
    runs = [through_the_loop() for _ in range(4)]
    assert exported(desk.supervisor, "loop-sequences") == []
    queries = queries_of(desk.supervisor, "/reports/paths/")
    runs.append(through_the_loop(call("more_tools", names=["refund_order"])))
    workflow = approved(desk).run
    assert runs[0].worked_ms > 0
    Run.objects.update(worked_ms=2000)
    Run.objects.filter(pk=workflow.pk).update(worked_ms=100)

    [(intent, steps, *counts, cost, time, examples)] = exported(desk.supervisor, "loop-sequences")

    assert (intent, steps.count("→"), counts) == ("Refund", 1, ["5", "83.3", "100.0"])
    assert (float(cost), time) == (0.016, "9500")
    assert examples == f"{runs[-1].pk} {runs[0].pk}"
    assert f'href="/runs/{runs[0].pk}/"' in desk.supervisor.sees("/reports/paths/")
    assert [(row[1], row[2], row[6]) for row in exported(desk.supervisor, "paths")] == [
        *(("Workflow", "1", "100"), ("Model loop", "6", "2000"))
    ]
    assert queries_of(desk.supervisor, "/reports/paths/") == queries


def test_declines_are_counted_by_their_reason_whatever_the_order(desk):
    approved(desk)
    for _ in range(3):
        order = desk.order()
        desk.supervisor.refund(order, "80.00")
        desk.asks_for_refund(order)

    [row] = exported(desk.supervisor, "declines")

    assert row[:4] == ["Refund", "Order … has nothing left to refund.", "3", "75.0"]
    assert exported(desk.supervisor, "paths")[1][1:4] == ["Declined, then a person", "3", "0"]


def test_a_reason_loses_its_particulars():
    cause = "“Red mug” on #A-1001, at $1,200.50, is not theirs: 77."
    assert declines.in_general(cause) == "“…” on …, at …, is not theirs: …."
