"""What these stories have in common."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from agent.autopilot import basis, rules
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.models import AutopilotRule, Proposal
from agent.runs import runner
from tests.support.desk import CUSTOMER

REFUNDS = Kind("workflow", ("refund",), ("refund_order",), "USD", 100)
SMALL_REFUNDS = REFUNDS._replace(band=25)


def earn(desk, kind=REFUNDS, times=35):
    """People approved this many before last month, so the ceilings and rehearsals ignore them."""
    then, person = timezone.now() - timedelta(days=40), desk.supervisor.user
    card = {"status": "executed", "reply": "Done.", "decided_by": person}
    card["basis"] = basis.of(kind.key)
    Proposal.objects.bulk_create(
        Proposal(kind=kind.key, requester=person, created_at=then, decided_at=then, **card)
        for _ in range(times)
    )


def terms(kind=REFUNDS, per_action=100, per_customer=1000, per_day=1000):
    ceilings = {"per_action": per_action, "per_customer": per_customer, "per_day": per_day}
    amounts = {name: Decimal(most) for name, most in ceilings.items()}
    return AutopilotRule(kind=kind.key, sample_percent=10, **amounts)


def turn_on(desk, kind=REFUNDS, by=None, **ceilings):
    if kind != STATUS_REPLY:
        earn(desk, kind)
    admin, rule = (by or desk.admin).user, terms(kind, **ceilings)
    rules.turn_on(admin, rule, rules.preview(admin, rule)[1])
    return rule


def refund(desk, total="80.00", customer=CUSTOMER, verified=True, **order):
    order = desk.order(total, customer=customer, **order)
    return desk.asks_for_refund(order, sender=customer, verified=verified)


def status(desk, order):
    return desk.receive(f"Where is my order {order}?")


def stances(*chats):
    return [chat.proposal.autopilot for chat in chats]


def proposed(desk, ask):
    """The run has made its card, and the process died before autopilot heard of it."""
    with desk.paused():
        chat = ask()
        runner.work_on(chat.run.pk)
        desk.rung.clear()
    return chat
