"""Cards, outcomes and cost, from stories played through the desk."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import F

from agent.models import Proposal, Run
from tests.reports.reading import MARCH, approved, at, counted, exported, figures
from tickets.inquiries import conversation
from tickets.models import Rating

RESOLVED, SILENT = "Resolved: the customer said so", "The customer went silent"


def outcomes(desk):
    return counted(desk.supervisor, "resolved-by-assistant")


def test_a_customer_who_went_silent_is_not_resolved_even_when_it_is_closed(desk):
    chat = approved(desk)
    assert outcomes(desk) == {SILENT: 1}
    desk.agent.does(conversation.set_status, chat.inquiry, "closed")
    assert outcomes(desk) == {SILENT: 1}
    assert figures(desk.supervisor, "assistant/")["Resolved by the assistant"] == "0.0%"


def test_only_thanks_or_a_good_rating_with_no_reply_by_a_person_is_resolved(desk):
    thanked, pleased, unhappy, asked_more, helped = (approved(desk) for _ in range(5))
    thanked.writes("Thank you!")
    Rating.objects.create(inquiry=pleased.inquiry, score=4)
    unhappy.writes("Thank you!")
    Rating.objects.create(inquiry=unhappy.inquiry, score=3)
    asked_more.writes("And the lid?", route="none")
    asked_more.writes("Thank you!")
    desk.agent.does(conversation.set_status, asked_more.inquiry, "closed")
    desk.agent.reply(helped, "I have looked into it myself.")
    conversation.give_back(helped.inquiry)
    helped.writes("Thank you!")
    desk.receive("Hello?", route="none")

    assert outcomes(desk) == {
        RESOLVED: 2,
        "Rated 3 or lower": 1,
        "Not finished": 1,
        "A person replied or took over": 1,
        "No reply yet": 1,
    }
    assert figures(desk.supervisor, "assistant/")["Resolved by the assistant"] == "33.3%"


def test_praise_for_an_earlier_reply_says_nothing_of_the_last(desk):
    chat = approved(desk)
    chat.writes("Thank you!")
    Rating.objects.create(inquiry=chat.inquiry, score=5)
    chat.writes(f"Where is my order {desk.order(status='shipped')}?")
    desk.supervisor.approve(chat.proposal)
    assert outcomes(desk) == {SILENT: 1}


def test_cards_are_counted_by_decision_and_waits_by_who_decided(desk):
    first, second, edited, rejected, _waiting = (
        desk.asks_for_refund(desk.order()) for _ in range(5)
    )
    desk.supervisor.approve(first.proposal)
    desk.supervisor.approve(second.proposal)
    desk.supervisor.edit(edited.proposal, reply="We are sorry about the kettle.")
    desk.supervisor.approve(edited.proposal)
    desk.admin.reject(rejected.proposal)
    desk.supervisor.refund(desk.order(), "5.00")  # Their own, which is no judgement and no wait.
    desk.admin.approve(
        desk.agent.ask(
            "cancel_order", order_number=desk.order(status="pending").number, reason="Asked"
        )
    )
    decided = Proposal.objects.exclude(decided_at=None).order_by("pk")
    for card, minutes in zip(decided, (10, 30, 20, 60, 0, 90), strict=True):
        decided.filter(pk=card.pk).update(created_at=F("decided_at") - timedelta(minutes=minutes))

    assert exported(desk.supervisor, "decisions") == [
        ["Approved unchanged", "2", "50.0"],
        ["Approved after an edit", "1", "25.0"],
        ["Rejected", "1", "25.0"],
    ]
    assert exported(desk.supervisor, "approval-waits") == [
        ["supervisor@shop.example", "3", "1200", "1800"],
        ["admin@shop.example", "2", "3600", "5400"],
    ]
    shown = figures(desk.supervisor, "approvals/")
    assert (shown["Approval wait"], shown["Awaiting approval"]) == ("30 min", "1")
    assert exported(desk.supervisor, "decisions", **MARCH) == []


def test_tokens_and_cost_are_summed_by_the_day_on_which_a_run_began(desk):
    for began, read, cost in [("03-01", 1000, "0.1"), ("03-01", 500, "0.2"), ("04-01", 9, "9")]:
        spent = {"prompt_tokens": read, "completion_tokens": 50, "cost": Decimal(cost)}
        Run.objects.create(actor=desk.admin.user, created_at=at(f"{began} 12:00"), **spent)

    first_day = exported(desk.supervisor, "tokens", **MARCH)[0]
    assert first_day == ["2026-03-01", "2", "1500", "100", "0.30000000"]
    shown = figures(desk.supervisor, "assistant/", **MARCH)
    assert (shown["Tokens"], shown["Cost"]) == ("1,600", "$0.30")
