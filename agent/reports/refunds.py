"""Every way in which money goes back, or is meant to, as querysets of one shape."""

from typing import Any

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, Least, Round
from django.utils.translation import gettext_lazy as _

from agent.models import Action, Proposal
from agent.models.summaries import NONE
from agent.reports.selection import Scope, Selection
from infrastructure.money import DECIMALS, ZERO, amount_field
from tickets.models import Order, Payment, Return

SHAPE = ("at", "order_pk", "action_key", "state", "money", "in_currency")


class State(models.TextChoices):
    REFUNDED = "refunded", _("Refunded")
    IN_SHOP = "in_shop", _("Reported by the shop")
    TO_DO = "to_do", _("Still to do")
    PENDING = "pending", _("Awaiting approval")
    PARCEL = "parcel", _("Awaiting a parcel")
    FAILED = "failed", _("Failed")
    IN_FLIGHT = "in_flight", _("Under way")
    UNKNOWN = "unknown", _("Outcome unknown")


def everything(selection: Selection) -> list[QuerySet[Any]]:
    payments = _payments() if selection.is_whole_desk else paid_on_cards(selection)
    made = (
        rows.filter(selection.period.holds("at")) for rows in (payments, paid_by_tools(selection))
    )
    return [*made, *not_made_here(selection)]


def not_made_here(selection: Selection) -> list[QuerySet[Any]]:
    return [_not_made(selection), _in_shop(selection)]


def paid_on_cards(scope: Scope) -> QuerySet[Any]:
    return _payments().filter(key__in=_actions(scope).values("key"))


def paid_without_cards(scope: Scope) -> QuerySet[Any]:
    """Their cards have been deleted, so they belong to no team."""
    if not scope.sees_all or (scope.only is not None and NONE not in scope.only):
        return _payments().none()
    on_card = Action.objects.filter(key=OuterRef("key"), proposal__isnull=False)
    return _payments().filter(~Exists(on_card))


def _payments() -> QuerySet[Any]:
    """Read from payments, whatever tool made them, so that the two cannot differ."""
    payments = Payment.objects.filter(kind=Payment.Kind.REFUND)
    return payments.order_by().annotate(
        at=F("created_at"),
        order_pk=F("order"),
        action_key=F("key"),
        state=Value(State.REFUNDED.value),
        money=F("amount"),
        in_currency=F("order__currency"),
    )


def paid_by_tools(scope: Scope) -> QuerySet[Any]:
    """A custom tool's money belongs to no order, so its action is its only record."""
    done = _actions(scope).filter(status=Action.Status.DONE, order=None)
    return (
        done.order_by()
        .annotate(
            at=F("proposal__decided_at"),
            order_pk=F("order"),
            action_key=F("key"),
            state=Value(State.REFUNDED.value),
            money=Round(_shown("amount"), DECIMALS),
            in_currency=F("currency"),
        )
        .filter(money__gt=ZERO)
    )


def _not_made(selection: Selection) -> QuerySet[Any]:
    """What is still open is carried into each later period. A failure stays in its own."""
    awaited = Return.objects.filter(status=Return.Status.AWAITED).values("key")
    is_done = Q(status=Action.Status.DONE)
    has_ended = Q(status__in=[Action.Status.FAILED, Action.Status.SKIPPED])
    was_approved = selection.period.holds("proposal__decided_at") & ~Q(
        proposal__status=Proposal.Status.REJECTED
    )
    actions = _actions(selection).filter(
        (~is_done & ~has_ended) | (has_ended & was_approved) | Q(key__in=awaited), is_dropped=False
    )
    refund = Coalesce(_shown("after__refunded") - _shown("before__refunded"), _shown("amount"))
    return (
        actions.order_by()
        .annotate(
            at=Coalesce("proposal__decided_at", "proposal__created_at"),
            order_pk=F("order"),
            action_key=F("key"),
            state=Case(
                When(is_done, Value(State.PARCEL.value)),
                When(has_ended, Value(State.FAILED.value)),
                When(status=Action.Status.IN_FLIGHT, then=Value(State.IN_FLIGHT.value)),
                When(status=Action.Status.UNKNOWN, then=Value(State.UNKNOWN.value)),
                When(proposal__status=Proposal.Status.PENDING, then=Value(State.PENDING.value)),
                default=Value(State.TO_DO.value),
            ),
            money=Round(Case(When(is_done, _shown("due_back")), default=refund), DECIMALS),
            in_currency=Coalesce(
                KT("preview__before__currency"), "currency", output_field=models.TextField()
            ),
        )
        .filter(money__gt=ZERO, at__lt=selection.period.end)
    )


def _in_shop(selection: Selection) -> QuerySet[Any]:
    """What the shop's figure for an order has above the refunds that were made here."""
    orders = Order.objects.visible_to(selection.actor).filter(selection.period.holds("refunded_at"))
    here = Payment.objects.filter(order=OuterRef("pk"), kind=Payment.Kind.REFUND).order_by()
    total = Subquery(here.values("order").annotate(total=Sum("amount")).values("total"))
    # A refund whose answer is still out has its own row, and may be in the figure already.
    reached = Least(OuterRef("refunded"), _shown("after__refunded")) - _shown("before__refunded")
    sent = Action.objects.outside().filter(order=OuterRef("pk")).annotate(part=reached)
    ours = Coalesce(total, ZERO) + Coalesce(Subquery(sent.values("part")[:1]), ZERO)
    reported = orders.annotate(
        at=F("refunded_at"),
        order_pk=F("pk"),
        action_key=Cast(Value(None), models.UUIDField()),
        state=Value(State.IN_SHOP.value),
        money=Round(F("refunded") - ours, DECIMALS),
        in_currency=F("currency"),
    ).filter(money__gt=ZERO)
    return reported.none() if selection.team else reported


def _actions(scope: Scope) -> QuerySet[Action]:
    return Action.objects.filter(proposal__in=scope.cards)


def _shown(path: str) -> Cast:
    return Cast(KT(f"preview__{path}"), amount_field())
