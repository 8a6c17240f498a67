"""An independent look at a high-risk card. It sees the facts, never the proposer's reasons."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel

from accounts import audit
from agent.high_risk import clearance
from agent.models import Action, Proposal, RiskReview, Run
from agent.providers import client
from agent.rights import approval
from agent.runs import lifecycle, results
from infrastructure.languages import in_english
from infrastructure.leases import Lease
from infrastructure.text import one_line
from tickets.customers.standing import AccountChange
from tickets.models import Customer, Inquiry, Order

Level = RiskReview.Level
MANY_ORDERS, OLD, SHOWN_TO_MODEL = 25, timedelta(days=90), 100
LOPSIDED = Decimal("0.5")

Finding = tuple[str, str]


class Opinion(BaseModel):
    level: Level
    reason: str


@in_english()
def request(proposal: Proposal, actions: Sequence[Action]) -> None:
    """Called with each new version of a card. The rules answer at once, and a model later."""
    if not clearance.is_high_risk(actions):
        return
    orders = list(Order.objects.filter(pk__in=[a.order_id for a in actions if a.order_id]))
    found = [*_of_orders(orders), *_of_accounts(actions), *_of_requester(proposal)]
    facts = {
        "role": proposal.requester.role,
        "count": len(actions),
        "actions": actions[:SHOWN_TO_MODEL],
        "totals": approval.given_back(actions),
        "findings": [text for _level, text in found],
    }
    lifecycle.supersede(Run.objects.filter(review__proposal=proposal), Run.Stop.STALE)
    RiskReview.objects.filter(proposal=proposal).delete()
    review = RiskReview(
        proposal=proposal, findings=facts["findings"], is_done=not client.has_model()
    )
    review.level = _highest(*(level for level, _text in found))
    if review.is_done:
        _record(review, by="rules")
    else:
        # A run of its own, so that it starts from these facts and nothing of the proposer's.
        told = render_to_string("prompts/review_facts.txt", facts).strip()
        fields: dict[str, Any] = {
            "parent": proposal.run,
            "path": Run.Path.AGENT,
            "instruction": told,
        }
        review.run = lifecycle.start(None, Run.Trigger.REVIEW, **fields)
    review.save()


@transaction.atomic
def finish(run: Run, lease: Lease, answer: str, failure: str = "") -> None:
    """The model can raise the rules' level, never lower it. If it fails, the rules stand."""
    lease.save()
    review = RiskReview.objects.select_related("proposal").get(run=run)
    if opinion := results.parsed(Opinion, answer):
        review.level = _highest(review.level, opinion.level)
        review.opinion = one_line(opinion.reason)[:1000]
    else:
        cause = failure or _("Its answer made no sense.")
        review.opinion = _("The model gave no review, so the rules stand alone. %s") % cause
    review.is_done = True
    review.save()
    _record(review, by="rules_and_model" if opinion else "rules")
    lifecycle.end(run.siblings(), Run.Status.DONE)


def _record(review: RiskReview, by: str) -> None:
    proposal = review.proposal
    audit.record(None, "proposal.reviewed", proposal, proposal.run_id, level=review.level, by=by)


def _highest(*levels: str) -> str:
    return max(levels, key=Level.values.index, default=Level.LOW)


def _of_orders(orders: list[Order]) -> Iterator[Finding]:
    if len(orders) >= MANY_ORDERS:
        yield Level.HIGH, _("It covers %s orders at once.") % len(orders)
    kinds = {
        _("Not shipped, and will still ship unless cancelled: %s."): [
            order for order in orders if order.status in ("pending", "processing")
        ],
        _("Already partly refunded: %s."): [order for order in orders if order.refunded],
        _("More than 90 days old: %s."): [o for o in orders if timezone.now() - o.placed_at > OLD],
        _("No known customer: %s."): [order for order in orders if order.customer_id is None],
    }
    for text, some in kinds.items():
        if some:
            yield Level.MEDIUM, text % (", ".join(map(str, some[:10])) + ", …" * (len(some) > 10))
    counts = Counter(order.customer_id for order in orders if order.customer_id)
    if (most := max(counts.values(), default=0)) >= 3 and most > LOPSIDED * len(orders):
        yield Level.HIGH, _("%s of the orders belong to one customer.") % most


def _of_accounts(actions: Sequence[Action]) -> Iterator[Finding]:
    for change in (action.change for action in actions):
        if not isinstance(change, AccountChange) or change.after == Customer.AccountStatus.ACTIVE:
            continue
        customer = Customer.objects.get(pk=change.customer_id)
        if count := customer.orders.filter(status__in=["pending", "processing", "shipped"]).count():
            yield Level.HIGH, _("Orders of this customer that are still under way: %s.") % count
        if customer.inquiries.filter(status=Inquiry.Status.OPEN).exists():
            yield Level.MEDIUM, _("The customer has an open inquiry.")


def _of_requester(proposal: Proposal) -> Iterator[Finding]:
    requester, since = proposal.requester, timezone.now() - timedelta(days=1)
    if proposal.actions.filter(grant__issued_by=requester).exists():
        yield Level.MEDIUM, _("The requester issued their own grant.")
    if proposal.actions.filter(order__customer_email__iexact=requester.email).exists():
        yield Level.HIGH, _("It refunds an order of the requester's own.")
    recent = Proposal.objects.filter(
        requester=requester, review__isnull=False, created_at__gt=since
    )
    if count := recent.exclude(pk=proposal.pk).count():
        yield Level.MEDIUM, _("Other high-risk cards by the requester in a day: %s.") % count
