from datetime import timedelta
from decimal import Decimal
from typing import Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from agent.models.events import Alert, Schedule
from infrastructure.leases import Leased, LeasedQuerySet
from infrastructure.writes import OftenSaved
from tickets.models import Inquiry
from tickets.models.teamwork import in_teams_of

WORKING = ("queued", "running")
LIVE = (*WORKING, "waiting")
STALLED_AFTER = timedelta(seconds=30)
ORIGINS = ("inquiry", "alert", "schedule")


def in_reach_of(actor: User, asker: str) -> models.Q:
    """Runs and cards are seen with their inquiry, and by whoever asked for them."""
    if actor.can(Ability.ALL_TEAMS):
        return models.Q()
    return in_teams_of(actor, "inquiry__") | models.Q(inquiry=None, **{asker: actor})


class RunQuerySet(LeasedQuerySet):
    def visible_to(self, actor: User) -> Self:
        return self.filter(in_reach_of(actor, "actor"))

    def working(self) -> Self:
        return self.filter(status__in=WORKING)

    def live(self) -> Self:
        return self.filter(status__in=LIVE)


class Run(Leased, OftenSaved):
    LIVE = LIVE

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        WAITING = "waiting", _("Waiting on its card")
        DONE = "done", _("Done")
        HANDED_OVER = "handed_over", _("Handed over")
        SUPERSEDED = "superseded", _("Superseded")

    class Path(models.TextChoices):
        WORKFLOW = "workflow", _("Workflow")
        AGENT = "agent", _("Model loop")
        PERSON = "person", _("A person")

    class Trigger(models.TextChoices):
        MESSAGE = "message", _("The customer wrote")
        REQUEST = "request", _("A person asked")
        REVIEW = "review", _("A high-risk card needed a review")
        ALERT = "alert", _("An alert came in")
        SCHEDULE = "schedule", _("It was scheduled")
        STALE = "stale", _("Its card went stale")
        REJECTION = "rejection", _("Its card was rejected")

    class Stop(models.TextChoices):
        NO_MODEL = "no_model", _("No workflow fits, and no model is connected.")
        FOR_A_PERSON = "for_a_person", _("Messages of this kind go to a person.")
        DECLINED = "declined", _("The workflow could not handle this.")
        HANDED_OVER = "hand_over", _("This needs a person.")
        STEP_LIMIT = "step_limit", _("The assistant used all its steps without finishing.")
        TOKEN_BUDGET = "token_budget", _("The assistant used all its tokens without finishing.")
        REPEATING = "repeating", _("The assistant kept making the same calls:")
        NOTHING_NEW = "nothing_new", _("The assistant found nothing new in three steps.")
        TOOL_FAILURES = "tool_failures", _("The assistant's calls failed twice in a row.")
        MODEL_FAILED = "model_failed", _("The model gave no usable answer.")
        FALSE_CLAIM = "false_claim", _("The draft claimed something that is not so.")
        CRASHED = "crashed", _("The assistant ran into an error.")
        REJECTED = "rejected", _("Its card was rejected.")
        EXPIRED = "expired", _("Nobody decided its card in seven days.")
        ACTION_FAILED = "action_failed", _("An approved action could not be carried out.")
        SHOP_UNREACHABLE = "shop_unreachable", _("The assistant could not see the orders.")
        DEACTIVATED = "deactivated", _("The person whose rights it used has been deactivated.")
        STALE = "stale", _("What its card showed has changed.")
        TAKEN_BACK = "taken_back", _("The customer seems to have taken their request back.")
        NEW_MESSAGE = "new_message", _("The customer wrote again.")
        NEWER_EVENT = "newer_event", _("A newer alert or scheduled run took its place.")
        PERSON = "person", _("A person stepped in.")

    class TraceGone(models.TextChoices):
        EXPIRED = "expired", _("This run's trace has expired, so its steps are no longer kept.")
        ERASED = "erased", _("This run's steps were removed when a customer was erased.")

    inquiry = models.ForeignKey(Inquiry, models.CASCADE, null=True, related_name="runs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    """For a review, the run whose card it is. They share a budget and a trace."""
    alert = models.ForeignKey(Alert, models.PROTECT, null=True, related_name="runs")
    schedule = models.ForeignKey(Schedule, models.PROTECT, null=True, related_name="runs")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    """Whose rights the run uses."""
    trigger = models.CharField(max_length=10, choices=Trigger)
    instruction = models.TextField(blank=True)
    """What staff have told this run, such as why its last card was rejected."""
    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    path = models.CharField(max_length=10, choices=Path, blank=True)
    """Blank until routed, unless the sender asked for the loop."""
    intent = models.CharField(max_length=50, blank=True)
    stop_reason = models.CharField(max_length=20, choices=Stop, blank=True)
    stop_detail = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    """For the staff who asked, where the run has no customer to reply to."""
    progress = models.JSONField(null=True)
    """What its workflows said and asked, so that the next run can carry on from there."""
    withdrawn = models.JSONField(default=list)
    """Actions of the waiting card that this run will take off it, if it gets to propose."""
    declined = models.CharField(max_length=200, blank=True)
    """Why its workflow declined. Like the next two, it spares reports from reading steps."""
    tools_called = models.TextField(blank=True)
    """The names of those that the loop's model called, in order, with spaces between."""
    worked_ms = models.PositiveIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    trace_gone = models.CharField(max_length=10, choices=TraceGone, blank=True)
    """Why it no longer has its steps and its record."""

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[origin], condition=models.Q(status__in=LIVE), name=f"one_live_run_{origin}"
            )
            for origin in ORIGINS
        ]
        indexes = [
            models.Index(fields=["status", "due_at"], name="runs_due"),
            models.Index(
                fields=["created_at"], condition=models.Q(trace_gone=""), name="kept_traces"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.status in WORKING

    @property
    def is_stalled(self) -> bool:
        """No worker has held it for far longer than the sweeper takes."""
        return self.is_working and timezone.now() - self.held_until > STALLED_AFTER

    @property
    def path_to_keep(self) -> str:
        """What the loop began, the loop goes on with. Anything else is routed afresh."""
        return self.path if self.path == self.Path.AGENT or not self.inquiry_id else ""

    @property
    def origin(self) -> dict[str, int]:
        """Its inquiry, alert or schedule. A request in plain words has none."""
        return {f"{name}_id": pk for name in ORIGINS if (pk := getattr(self, f"{name}_id"))}

    def siblings(self) -> RunQuerySet:
        """This run and the others of its origin, of which only one is live at a time."""
        return Run.objects.filter(**self.origin or {"pk": self.pk})


class Step(OftenSaved):
    """One saved thing that a run did. Unlike the audit log, it may hold the customer's words."""

    class Kind(models.TextChoices):
        ROUTE = "route", _("Routing")
        CONTEXT = "context", _("Context")
        MODEL = "model", _("Model")
        TOOL = "tool", _("Tool")
        CHECK = "check", _("Reply check")
        NOTE = "note", _("Note")
        MEMORY = "memory", _("Memory")
        SUMMARY = "summary", _("Summary")
        PLAN = "plan", _("Plan")
        REFLECTION = "reflection", _("Reflection")
        OPINION = "opinion", _("Small model")

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    lane = models.PositiveIntegerField(default=0)
    """For a specialist's step, the number of the step that handed the work to it."""
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100, blank=True)
    sent = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    answered = models.JSONField(default=dict)
    calls = models.TextField(blank=True)
    """Its requests to a model, as JSON. In text, since PostgreSQL's JSON would reorder keys."""
    texts = models.TextField(blank=True)
    """As a JSON list, the long texts in them that no earlier step has."""
    failed = models.BooleanField(default=False)
    traceback = models.TextField(blank=True)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))
    cached_tokens = models.PositiveBigIntegerField(default=0)
    started_at = models.DateTimeField()
    duration_ms = models.FloatField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_step_a_number")]

    @property
    def result_id(self) -> str:
        return f"r{self.number}"
