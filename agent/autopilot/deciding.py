"""Approves a card under a rule, or leaves it to people. One transaction, so never half of it."""

from secrets import randbelow

from django.db import transaction
from django.utils import timezone

from accounts import audit
from agent.autopilot import bars, ceilings, health, offering
from agent.models import AutopilotRule, Proposal
from agent.models.autopilot import Stance
from agent.proposals import cards, decisions
from agent.rights import staff
from agent.truth import cards as truth
from infrastructure.languages import in_english
from infrastructure.refusals import cause_of
from tickets.models import Inquiry


@in_english()
@transaction.atomic
def consider(card_id: int) -> None:
    """Safe to call at any time, any number of times, from any number of workers."""
    waiting = Proposal.objects.pending().filter(pk=card_id, autopilot=Stance.WAITING)
    if (card := waiting.first()) is None:
        return
    card.lock()
    if not (card.inquiry and waiting.exists()) or _is_being_checked(card):
        return
    rule = next((rule for rule in hold_rules() if rule.kind == card.kind), None)
    if rule is None or not health.review(rule) or card.basis != rule.basis:
        card.move(autopilot=Stance.STOPPED)
    elif obstacle := _obstacle(rule, card, card.inquiry):
        _leave(rule, card, obstacle)
    elif _is_drawn(rule, card.inquiry):
        card.move(autopilot=Stance.SAMPLED, sampled_by=rule)
        audit.record(rule.actor(), "proposal.sampled", card, card.run_id)
    elif cause_of(decisions.approve, rule.actor(), card, card.version):
        card.refresh_from_db()  # It may have been found stale.
        _leave(rule, card, Stance.REFUSED)


def hold_rules() -> list[AutopilotRule]:
    """One decision at a time, so that each counts all those before it against the ceilings.

    All the rules, as a customer's ceiling spans them. Turning one off waits for this lock too.
    """
    return list(AutopilotRule.objects.on().select_for_update(no_key=True).order_by("pk"))


def _is_being_checked(card: Proposal) -> bool:
    """If so, the sweeper comes back to it."""
    check = truth.check_of(card)
    return bool(
        check and check.status == check.Status.WAITING and check.waits_until > timezone.now()
    )


def _obstacle(rule: AutopilotRule, card: Proposal, inquiry: Inquiry) -> Stance | None:
    if not Proposal.objects.filter(offering.is_in_hand(), pk=card.pk).exists():
        return Stance.LATE
    admin = rule.actor()
    if not staff.can_see(admin, card):
        return Stance.REFUSED
    [shown] = cards.in_order(admin, [card.pk])
    use = ceilings.Use(timezone.now(), card.kind, inquiry.customer_id, card.amount)
    return bars.now(shown, inquiry) or ceilings.exceeded_now(rule, use, card.stake)


def _is_drawn(rule: AutopilotRule, inquiry: Inquiry) -> bool:
    """Nothing in the message bears on the draw, and a customer who is drawn stays so until a
    person has decided a sample, so that withdrawing and asking again is no second chance."""
    samples = Proposal.objects.filter(
        inquiry__customer=inquiry.customer_id,
        sampled_by__isnull=False,
        created_at__gt=timezone.now() - Proposal.LIFETIME,
    )
    latest = samples.order_by("-pk").first()
    is_unjudged = latest is not None and (not latest.decided_by_id or latest.is_decided_by_key)
    return is_unjudged or randbelow(100) < rule.sample_percent


def _leave(rule: AutopilotRule, card: Proposal, why: Stance) -> None:
    card.move(autopilot=why)
    audit.record(rule.actor(), "proposal.left_to_people", card, card.run_id, stance=why)
