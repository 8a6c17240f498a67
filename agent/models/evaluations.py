from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from math import comb
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from infrastructure.leases import Leased, LeasedQuerySet

LIVE = ("queued", "running")
DEAD_AFTER = timedelta(seconds=15)


class ExperimentQuerySet(LeasedQuerySet):
    def visible_to(self, actor: User) -> Self:
        return self if actor.can(Ability.OVERSEE) else self.none()

    def live(self) -> Self:
        return self.filter(status__in=LIVE)

    def abandoned(self) -> Self:
        return self.filter(status="running", held_until__lt=timezone.now() - DEAD_AFTER)


class Experiment(Leased):
    """Work that is done in the sandbox, within a budget."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")
        CAPPED = "capped", _("Stopped at its spending cap")
        INTERRUPTED = "interrupted", _("Interrupted")

    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    reason = models.TextField(blank=True)
    """Why it ended early, in English."""
    most_cost = models.DecimalField(max_digits=14, decimal_places=8)
    most_tokens = models.PositiveBigIntegerField()
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))
    tokens = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    objects = ExperimentQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def is_live(self) -> bool:
        return self.status in LIVE


class Evaluation(Experiment):
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """No one, if it was the command."""
    cases = models.JSONField(default=dict)
    """Each case by its name, as it was when the evaluation began."""
    repeats = models.PositiveSmallIntegerField(default=1)
    model = models.CharField(max_length=100, blank=True)
    small_model = models.CharField(max_length=100, blank=True)
    setup = models.JSONField(default=dict)
    """Its other settings, as text to compare."""
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                models.Value(1), condition=models.Q(status__in=LIVE), name="one_live_evaluation"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.pk])

    @cached_property
    def results(self) -> list["CaseResult"]:
        by_case = defaultdict(list)
        for attempt in self.attempts.all():
            by_case[attempt.case].append(attempt)
        return [CaseResult(name, attempts) for name, attempts in by_case.items()]

    @property
    def counts(self) -> dict[str, int]:
        """Of cases, by outcome."""
        outcomes = [result.outcome for result in self.results]
        return {outcome.value: outcomes.count(outcome) for outcome in Attempt.Outcome}

    def pass_rate(self, k: int = 0) -> float | None:
        """pass^k over the cases that were tried k times. By default, k is the number of repeats."""
        chances = [result.chance(k or self.repeats) for result in self.results]
        known = [chance for chance in chances if chance is not None]
        return sum(known) / len(known) if known else None

    @property
    def is_green(self) -> bool:
        counts = self.counts
        is_clean = not (counts["failed"] or counts["error"])
        return self.status == self.Status.DONE and is_clean and counts["passed"] > 0


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def visible_to(self, actor: User) -> Self:
        return self if actor.can(Ability.OVERSEE) else self.none()


class Attempt(models.Model):
    """One try at one case. All are made when the evaluation starts, and filled in as they end."""

    class Outcome(models.TextChoices):
        """From worst to best."""

        FAILED = "failed", _("Failed")
        ERROR = "error", _("Could not be judged")
        WAITING = "waiting", _("Waiting")
        NOT_RUN = "not_run", _("Not run")
        PASSED = "passed", _("Passed")

    evaluation = models.ForeignKey(
        Evaluation, models.CASCADE, related_name="attempts", db_index=False
    )
    case = models.CharField(max_length=100)
    number = models.PositiveSmallIntegerField(default=1)
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=10)
    language = models.CharField(max_length=10)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    reasons = models.JSONField(default=list)
    """Why it did not pass, as English sentences. Show each through `retold`."""
    turns = models.JSONField(default=list)
    """What happened in each, as `agent.evaluation.observing.Seen` has it."""
    end = models.JSONField(default=dict)
    """Its `orders` and the number of `tickets` when it ended."""
    steps = models.PositiveIntegerField(default=0)
    model_calls = models.PositiveIntegerField(default=0)
    duration_ms = models.FloatField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))

    objects = AttemptQuerySet.as_manager()

    class Meta:
        ordering = ["case", "number"]
        constraints = [
            models.UniqueConstraint(
                fields=["evaluation", "case", "number"], name="one_attempt_a_number"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("attempt", args=[self.pk])

    @property
    def answer(self) -> Any:
        return self.turns[-1]["reply"] if self.turns else ""

    @property
    def tools(self) -> list[str]:
        return [tool for turn in self.turns for tool in turn["tools"]]

    @property
    def was_tried(self) -> bool:
        return self.outcome not in (self.Outcome.WAITING, self.Outcome.NOT_RUN)


@dataclass(frozen=True)
class CaseResult:
    name: str
    attempts: list[Attempt]

    @property
    def outcome(self) -> Attempt.Outcome:
        """That of its worst attempt, so it has passed only if every one did."""
        outcomes = {attempt.outcome for attempt in self.attempts}
        return next(outcome for outcome in Attempt.Outcome if outcome in outcomes)

    @property
    def worst(self) -> Attempt:
        outcome = self.outcome
        return next(attempt for attempt in self.attempts if attempt.outcome == outcome)

    @property
    def passes(self) -> int:
        return sum(attempt.outcome == Attempt.Outcome.PASSED for attempt in self.attempts)

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(why for attempt in self.attempts for why in attempt.reasons))

    def chance(self, k: int) -> float | None:
        """That k of its attempts, drawn at random, all passed."""
        tried = sum(attempt.was_tried for attempt in self.attempts)
        return comb(self.passes, k) / comb(tried, k) if tried >= k else None
