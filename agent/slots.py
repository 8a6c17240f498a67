"""The assistant's parts of the desk's pages."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from accounts.models import ToolRight, User
from agent.high_risk import grants
from agent.loop import planning, summaries
from agent.models import Action, CustomTool, Grant, Intent, Proposal, Run, Step
from agent.models.runs import STALLED_AFTER, WORKING
from agent.proposals import buttons, cards
from agent.tools import TOOLS, Tool, findings
from agent.tools.customers import set_account_status
from agent.tools.order_changes import bulk_refund
from infrastructure.pages import Fragment
from infrastructure.prepared import Argument, listed, prepared
from tickets import signals
from tickets.models import Inquiry, Order

SHOWN = 30
UNSETTLED = (Proposal.Status.PENDING, Proposal.Status.EXECUTING)


@receiver(signals.inquiry_badges)
def badges(inquiries: list[Inquiry], **kwargs: Any) -> list[tuple[int, Fragment]]:
    ids, stalled = [inquiry.pk for inquiry in inquiries], timezone.now() - STALLED_AFTER
    states = {
        pk: Run.Status.HANDED_OVER if status in WORKING and held_until < stalled else status
        for pk, status, held_until in _runs_of(*ids)
    }
    states |= {pk: to_do or status for pk, status, to_do in _unsettled_cards_of(*ids)}
    is_open = {inquiry.pk: inquiry.status == Inquiry.Status.OPEN for inquiry in inquiries}
    return [
        (pk, Fragment("runs/_badge.html", {"state": state}))
        for pk, state in states.items()
        if state in (*UNSETTLED, *WORKING, *Action.FOR_A_PERSON)
        or (state == Run.Status.HANDED_OVER and is_open[pk])
    ]


@receiver(signals.inquiry_pulse)
def pulse(inquiry: Inquiry, **kwargs: Any) -> list[Any]:
    return [*_steps_under_way(inquiry.pk), *_unsettled_actions(inquiry.pk)]


@receiver(signals.intents)
def intents(**kwargs: Any) -> list[tuple[str, str]]:
    return [(intent.key, str(intent)) for intent in Intent.objects.all()]


@receiver(signals.inquiry_timeline)
def timeline(actor: User, inquiry: Inquiry, **kwargs: Any) -> list[tuple[datetime, Fragment]]:
    now = timezone.now()
    shown = cards.in_order(actor, _newest_cards(inquiry.pk))
    entries = [
        (
            now
            if card.proposal.is_pending
            else card.proposal.decided_at or card.proposal.created_at,
            Fragment("cards/_card.html", {"card": card, "is_newest": card is shown[0]}),
        )
        for card in shown
    ]
    run = _last_run.first(inquiry.pk)
    has_card = run and any(card.proposal.run_id == run.pk for card in shown)
    if run and run.is_working:
        entries.append((now, Fragment("runs/_progress.html", _progress(run))))
    elif run and run.ended_at and run.status == Run.Status.HANDED_OVER and not has_card:
        entries.append((run.ended_at, Fragment("runs/_handover.html", _findings(run))))
    return entries


@receiver(signals.order_notices)
def order_notices(order: Order, **kwargs: Any) -> list[Fragment]:
    """For all staff, whoever's card it is: the order's figures may be wrong meanwhile."""
    return [Fragment("cards/_unanswered.html", {"actions": order.actions.outside()})]


@receiver(signals.order_panel)
def order_panel(actor: User, order: Order, **kwargs: Any) -> list[Fragment]:
    visible = Proposal.objects.visible_to(actor).filter(pk__in=order.actions.values("proposal"))
    context = {
        "tools": buttons.for_order(actor, order),
        "cards": cards.for_viewer(actor, visible.order_by("-pk")[:SHOWN]),
        "returns": order.returns.prefetch_related("items__line"),
        "stands_alone": True,
    }
    return [Fragment("cards/_order_panel.html", context)]


@receiver(signals.orders_panel)
def orders_panel(actor: User, **kwargs: Any) -> list[Fragment]:
    return _granted_button(grants.tools_of(actor), bulk_refund, reverse("bulk_button"))


@receiver(signals.customer_panel)
def customer_panel(actor: User, inquiry: Inquiry, **kwargs: Any) -> list[Fragment]:
    [(has_grant, has_right)] = _extra_tools_of(actor.pk, timezone.now())
    granted = grants.tools_of(actor) if has_grant else set()
    has_own = has_right or any(name not in TOOLS.built_in for name in granted)
    url = reverse("customer_button", args=[inquiry.pk])
    own = [Fragment("tools/_button.html", {"inquiry": inquiry})] * has_own
    return own + _granted_button(granted, set_account_status, url)


def _granted_button(granted: set[str], tool: Tool, url: str) -> list[Fragment]:
    button = Fragment("cards/_button.html", {"tool": tool, "url": url})
    return [button] if tool.name in granted else []


def _progress(run: Run) -> dict[str, Any]:
    steps = list(run.steps.filter(kind__in=[Step.Kind.TOOL, Step.Kind.PLAN]).defer("sent"))
    tool = TOOLS.get(steps[-1].name) if steps else None
    doing = tool.label if tool else ""
    return {"run": run, "doing": doing, "plan": planning.as_it_stands(steps)}


def _findings(run: Run) -> dict[str, Any]:
    everything = _calls_and_summaries(run.pk)
    summary = next((s for s in reversed(everything) if s.kind == Step.Kind.NOTE), None)
    calls = (s for s in everything if s.kind == Step.Kind.TOOL)
    # The refusal that stopped the run is shown as its reason.
    others = [s for s in calls if not (s.failed and s.answered["cause"] == run.stop_detail)]
    return {
        "run": run,
        "summary": summary and summary.answered["text"],
        "found": findings.of(others),
        "staged": _never_proposed(run.pk),
    }


@prepared
def _extra_tools_of(person: Argument, now: Argument) -> QuerySet[Any, Any]:
    """Whether they hold a grant, and whether they may ask for a tool in a row, in one query."""
    in_rows = CustomTool.objects.filter(is_on=True).values("name")
    rights = ToolRight.objects.filter(role=OuterRef("role"), can_ask=True, tool__in=in_rows)
    held = Grant.objects.in_force(now).filter(holder=OuterRef("pk"))
    return User.objects.filter(pk=person).values_list(Exists(held), Exists(rights))


@prepared
def _steps_under_way(inquiry: Argument) -> QuerySet[Any, Any]:
    return Run.objects.working().filter(inquiry=inquiry).values_list("pk", "steps")


@prepared
def _unsettled_actions(inquiry: Argument) -> QuerySet[Any, Any]:
    unsettled = Proposal.objects.filter(inquiry=inquiry, status__in=UNSETTLED)
    return unsettled.values_list("pk", "version", "status", "actions__status")


@prepared
def _runs_of(*inquiries: Argument) -> QuerySet[Any, Any]:
    runs = Run.objects.filter(inquiry__in=listed(inquiries)).order_by("pk")
    return runs.values_list("inquiry", "status", "held_until")


@prepared
def _unsettled_cards_of(*inquiries: Argument) -> QuerySet[Any, Any]:
    unsettled = Proposal.objects.filter(inquiry__in=listed(inquiries), status__in=UNSETTLED)
    # In this order, an unknown outcome comes before a plain to-do.
    to_dos = Action.objects.filter(proposal=OuterRef("pk")).to_do().order_by("-status")
    to_do = Subquery(to_dos.values("status")[:1])
    return unsettled.order_by("pk").values_list("inquiry", "status", to_do)


@prepared
def _newest_cards(inquiry: Argument) -> QuerySet[Any, int]:
    newest = Proposal.objects.filter(inquiry=inquiry).order_by("-pk")
    return newest.values_list("pk", flat=True)[:SHOWN]


@prepared
def _last_run(inquiry: Argument) -> QuerySet[Run]:
    return Run.objects.filter(inquiry=inquiry).order_by("-pk")[:1]


@prepared
def _calls_and_summaries(run: Argument) -> QuerySet[Step]:
    is_summary = Q(kind=Step.Kind.NOTE, name=summaries.FOR_A_PERSON, failed=False)
    return Step.objects.filter(Q(kind=Step.Kind.TOOL) | is_summary, run=run)


@prepared
def _never_proposed(run: Argument) -> QuerySet[Action]:
    return Action.objects.filter(run=run, proposal=None, status=Action.Status.SKIPPED)
