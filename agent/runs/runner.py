"""Takes a run from the router to a card or a person. Whatever fails, it ends in one of them."""

import logging
import traceback
from collections.abc import Callable
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Exists, QuerySet
from django.utils import timezone

from agent.high_risk import review
from agent.loop import react
from agent.models import Proposal, Run, RunRecord, Step
from agent.proposals import upkeep
from agent.proposals.drafts import Reply
from agent.providers import client, exchanges
from agent.replay import recording
from agent.router import intents, routing
from agent.runs import lifecycle
from agent.runs.work import Stop, Work
from agent.truth import denials
from agent.whatif import noting
from agent.workflows import declines, running
from agent.workflows.case import Declined
from infrastructure import leases, logs, turns
from infrastructure.prepared import Argument, prepared
from infrastructure.refusals import cause_of
from tickets.connections import refresh
from tickets.models import Connection, Inquiry

logger = logging.getLogger(__name__)

MOST_STARTS = 10


def with_fresh_orders(run: Any, lease: leases.Lease) -> Work:
    blind = run.has_shops and run.inquiry and cause_of(refresh.for_inquiry, run.inquiry)
    work = Work(run, lease)
    work.scope.blind = blind or ""
    return work


def work_on(run_id: int, take_up: Callable[[Run, leases.Lease], Work] = with_fresh_orders) -> None:
    if (run := _free.first(run_id, timezone.now())) is None:
        return
    with logs.about(run_id=run_id), leases.claim_loaded(run, status=Run.Status.RUNNING) as lease:
        if lease is None:
            return
        record = None
        try:
            if lease.epoch > MOST_STARTS:
                raise Stop(Run.Stop.CRASHED, f"Its worker stopped {MOST_STARTS} times.")
            work = take_up(run, lease)
            record = noting.begin(work)
            _carry_out(work, record)
        except Stop as stop:
            _hand_over(run, lease, stop)
        except refresh.Unreachable as refusal:
            _hand_over(run, lease, Stop(Run.Stop.SHOP_UNREACHABLE, refusal.cause))
        except (leases.LeaseLost, OperationalError, InterfaceError):
            raise  # Not this run's fault: its lease lapses, and the sweeper starts it again.
        except Exception as error:
            logger.exception("Run %s failed", run_id)
            detail = "".join(traceback.format_exception_only(error)).replace("\0", "")
            _hand_over(run, lease, Stop(Run.Stop.CRASHED, detail[:1000]))
        if record:  # Last, so that nobody waits for it.
            record.save()


def sweep() -> None:
    for run_id in Run.objects.working().unheld().take_due():
        if not turns.is_in_line(work_on, run_id):
            lifecycle.ring(run_id)


@prepared
def _free(run: Argument, now: Argument) -> QuerySet[Run]:
    row = Run.objects.working().filter(pk=run, held_until__lte=now)
    # Asked along with the run, so that a desk with no connection pays nothing.
    row = row.annotate(has_shops=Exists(Connection.objects.all()))
    return row.select_related("inquiry__customer", "actor__role")


def _carry_out(work: Work, record: RunRecord | None) -> None:
    if work.run.trigger == Run.Trigger.REVIEW:
        review.finish(work.run, work.lease, react.run(work).text)
        return
    reply = _reply(work)
    work.draft.propose(work.lease, reply)
    if record:
        record.reply, record.action_ids = reply.text, [action.pk for action in work.draft.actions]


def _reply(work: Work) -> Reply:
    inquiry = work.scope.inquiry
    route = _route(work, inquiry) if inquiry else None
    if work.scope.blind and _is_about_orders(work):
        raise Stop(Run.Stop.SHOP_UNREACHABLE, work.scope.blind)
    if work.run.path == Run.Path.WORKFLOW:
        try:
            if inquiry and route:
                return running.run(work, inquiry, route.intents)
            return Reply(running.FOR_EVENTS[work.run.intent](work))
        except Declined as declined:
            why = declines.in_general(declined.cause)
            if not (client.has_model() and inquiry):
                work.note("declined", declined.cause, path=Run.Path.PERSON, declined=why)
                raise Stop(Run.Stop.DECLINED, declined.cause) from None
            work.note("declined", declined.cause, path=Run.Path.AGENT, declined=why)
    if route and route.takes_back and work.draft.card and not client.has_model():
        raise Stop(Run.Stop.TAKEN_BACK)
    if not client.has_model():
        raise Stop(Run.Stop.NO_MODEL)
    if work.run.path == Run.Path.PERSON:
        raise Stop(Run.Stop.FOR_A_PERSON)
    reply = react.run(work)
    if work.scope.blind and denials.speaks_of_missing_orders(reply.text):
        raise Stop(Run.Stop.SHOP_UNREACHABLE, work.scope.blind)
    return reply


def _is_about_orders(work: Work) -> bool:
    """Any other run goes on without them, and stops if it does reach for one."""
    is_asked = intents.ABOUT_ORDERS.intersection(work.intents)
    return bool(is_asked) or any(action.order_id for action in work.draft.actions)


def _route(work: Work, inquiry: Inquiry) -> routing.Route:
    if work.steps:
        return routing.Route(**work.steps[0].answered)
    with exchanges.overheard() as heard:
        route = routing.route(work.draft.new_words(), inquiry, wanted=work.run.path)
    route = running.in_context(work, inquiry, route)
    step = Step(kind=Step.Kind.ROUTE, answered=asdict(route), cost=Decimal(route.cost))
    step.prompt_tokens, step.completion_tokens = route.prompt_tokens, route.completion_tokens
    recording.keep(step, heard)
    with transaction.atomic():
        inquiry.lock()
        routing.label(inquiry, route)
        work.save(step, path=route.path, intent=route.intent)
    return route


@transaction.atomic
def _hand_over(run: Run, lease: leases.Lease, stop: Stop) -> None:
    if run.trigger == Run.Trigger.REVIEW:
        review.finish(run, lease, "", f"{stop.reason.label} {stop.detail}")
        return
    if run.inquiry:
        run.inquiry.lock()
    lease.save(path=run.path or Run.Path.PERSON)
    if stop.reason == Run.Stop.TAKEN_BACK:
        for card in Proposal.objects.pending().filter(inquiry=run.inquiry):
            upkeep.close(card, Proposal.Status.STALE, reason=str(stop.reason.label))
    lifecycle.hand_over(run.inquiry, Run.objects.filter(pk=run.pk), stop.reason, stop.detail)
