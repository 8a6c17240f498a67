"""Which inquiries a query string asks for, and in what order."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Team, User
from tickets import signals
from tickets.models import Inquiry
from tickets.models.queues import Tag
from tickets.models.teamwork import Priority

Status = Inquiry.Status
ANY = ("", _("Any"))


class Queue(models.TextChoices):
    MINE = "mine", _("Mine")
    UNASSIGNED = "unassigned", _("Unassigned")
    OPEN = "open", _("All open")
    OVERDUE = "overdue", _("Overdue")
    WAITING = "waiting", pgettext_lazy("queue", "Waiting")
    SNOOZED = "snoozed", _("Snoozed")
    CLOSED = "closed", _("Closed")
    SPAM = "spam", _("Spam")

    @property
    def is_shared_work(self) -> bool:
        return self in (Queue.MINE, Queue.UNASSIGNED)

    def holds(self, me: Any, now: Any) -> Q:
        match self:
            case Queue.MINE:
                return Q(status=Status.OPEN, owner=me)
            case Queue.UNASSIGNED:
                return Q(status=Status.OPEN, owner=None)
            case Queue.OVERDUE:
                return Q(due_at__lt=now, status__in=[Status.OPEN, Status.WAITING, Status.SNOOZED])
        return Q(status=self.value)


def _intents() -> list[Any]:
    return [ANY, *signals.fill(signals.intents)]


class FilterForm(forms.Form):
    queue = forms.ChoiceField(label=_("Queue"), choices=Queue, required=False)
    team = forms.ModelChoiceField(
        Team.objects.all(), label=_("Team"), empty_label=ANY[1], required=False
    )
    owner = forms.ModelChoiceField(
        User.objects.people().order_by("name", "email"),
        label=_("Owner"),
        empty_label=ANY[1],
        required=False,
    )
    priority = forms.ChoiceField(
        label=_("Priority"), choices=[ANY, *Priority.choices], required=False
    )
    tag = forms.ModelChoiceField(
        Tag.objects.all(), label=_("Tag"), empty_label=ANY[1], to_field_name="name", required=False
    )
    intent = forms.ChoiceField(label=_("Intent"), choices=_intents, required=False)
    channel = forms.ChoiceField(
        label=_("Channel"), choices=[ANY, *Inquiry.Channel.choices], required=False
    )
    order = forms.ChoiceField(
        label=pgettext_lazy("sorting", "Order"),
        choices=[("", _("Newest first")), ("oldest", _("Longest waiting first"))],
        required=False,
    )

    def leave_out_colleagues(self) -> None:
        del self.fields["team"], self.fields["owner"]
        queues = [(queue.value, queue.label) for queue in Queue if not queue.is_shared_work]
        self.fields["queue"].choices = queues  # type: ignore[attr-defined]


@cache
def _form_of(names: frozenset[str]) -> type[FilterForm]:
    """With these fields alone, since a form copies every field that it has, on every page."""
    return type("Chosen", (FilterForm,), dict.fromkeys(FilterForm.base_fields.keys() - names))


class Selection:
    """A queue with its filters. A filter that names nothing is left out, and the page says so."""

    def __init__(self, actor: User, asked: Any) -> None:
        self.actor, self.form = actor, _form_of(frozenset(FilterForm.base_fields) & {*asked})(asked)
        self.left_out = [self.form[name].label for name in self.form.errors]
        self.chosen = {name: value for name, value in self.form.cleaned_data.items() if value}
        self.queue = Queue(self.chosen.pop("queue", Queue.OPEN))

    def inquiries(self) -> models.QuerySet[Inquiry]:
        held = self.queue.holds(self.actor.pk, timezone.now())
        return Inquiry.objects.visible_to(self.actor).filter(held, self.narrowing())

    def narrowing(self) -> Q:
        """What its filters ask for, beside the queue."""
        lookups = {
            "tags" if name == "tag" else name: value
            for name, value in self.chosen.items()
            if name != "order"
        }
        return Q(**lookups)

    @property
    def ordering(self) -> str:
        if self.queue == Queue.OVERDUE:
            return "due_at"
        return "last_message_at" if "order" in self.chosen else "-last_message_at"

    @cached_property
    def query(self) -> str:
        """The same for the same selection, however it was asked for."""
        return self._query_without("")

    def filters(self) -> list[tuple[str, str, str]]:
        """Each one's label, its value in words, and the query that is left without it."""
        return [
            (str(self.form[name].label), self._in_words(name), self._query_without(name))
            for name in self.chosen
        ]

    def _in_words(self, name: str) -> str:
        value, field = self.chosen[name], self.form.fields[name]
        return str(dict(field.choices)[value] if isinstance(value, str) else value)  # type: ignore[attr-defined]

    def _query_without(self, dropped: str) -> str:
        kept = {name: self.form.data[name] for name in self.chosen if name != dropped}
        return urlencode({"queue": self.queue, **kept})
