"""Traces expire. Runs, cards and the audit log stay, and reports read only those."""

import time
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts import audit
from accounts.models import Ability, User
from agent.models import Proposal, Rerun, Retention, Run, RunRecord, Step, WhatIf
from agent.replay import texts

BATCH, SECONDS_A_SWEEP = 100, 20
PAUSE = 0.1
"""Between batches, as long as the longest nap of a writer that is waiting for SQLite."""


def set_days(actor: User, days: int | None) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        Retention(pk=1, trace_days=days).save()
        audit.record(actor, "retention.changed", days=days)


def sweep() -> None:
    if (days := Retention.current().trace_days) is None:
        return
    before, ends_at = timezone.now() - timedelta(days), time.monotonic() + SECONDS_A_SWEEP
    while _expire_some(before) == BATCH and time.monotonic() < ends_at:
        time.sleep(PAUSE)
    oldest = _kept().values_list("created_at", flat=True).first()
    texts.forget_unused(since=oldest or timezone.now())


def remove_traces(runs: Collection[int], why: Run.TraceGone) -> None:
    Run.objects.filter(pk__in=runs).update(trace_gone=why)
    Step.objects.filter(run__in=runs).delete()
    RunRecord.objects.filter(run__in=runs).delete()


def _kept() -> QuerySet[Run]:
    runs: QuerySet[Run] = Run.objects.filter(trace_gone="").order_by("created_at")
    return runs


def _expire_some(before: datetime) -> int:
    due = _kept().filter(~_is_needed(), created_at__lt=before, ended_at__lt=before)
    if not (ids := list(due.values_list("pk", flat=True)[:BATCH])):
        return 0
    with transaction.atomic():
        # Asked again under the lock. It waits for no run, so that it can deadlock with nothing.
        held = due.filter(pk__in=ids).select_for_update(no_key=True, skip_locked=True)
        ids = list(held.values_list("pk", flat=True))
        remove_traces(ids, Run.TraceGone.EXPIRED)
    return len(ids)


def _is_needed() -> Q:
    """A reply is checked against what all of its inquiry's runs have looked up."""
    cards = Proposal.objects.filter(status__in=[Proposal.Status.PENDING, Proposal.Status.EXECUTING])
    reruns = Rerun.objects.filter(what_if__in=WhatIf.objects.live(), verdict=None)
    # Cases of their own, since each then starts from an index.
    return Q(
        Exists(Run.objects.live().filter(inquiry=OuterRef("inquiry"))),
        Exists(cards.filter(inquiry=OuterRef("inquiry"))),
        Exists(cards.filter(run=OuterRef("pk"))),
        Exists(cards.filter(review__run=OuterRef("pk"))),
        Exists(reruns.filter(run=OuterRef("pk"))),
        Q(status__in=Run.LIVE),
        _connector=Q.OR,
    )
