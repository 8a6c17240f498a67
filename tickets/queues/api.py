"""The inbox's actions, as one change to an inquiry."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers

from accounts.models import Team, User
from infrastructure.api.bodies import MomentField, RowField, Strict
from infrastructure.api.constraints import SPACE
from infrastructure.text import one_line
from tickets.inquiries import conversation
from tickets.models import Inquiry
from tickets.models.teamwork import Priority
from tickets.queues import assignment, batches, labels, snoozing
from tickets.queues.fields import LONGEST_TAG

GUARDED = {
    "status": batches.STATUS,
    "owner": ("owner", "team"),
    "team": ("owner", "team"),
    "priority": ("priority",),
    "tags": ("tags",),
}


class TagField(serializers.CharField):
    keywords = {"pattern": rf"[^\x00{SPACE}]"}

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_TAG, **options)

    def to_internal_value(self, data: Any) -> str:
        return one_line(super().to_internal_value(data)).lower() or self.fail("blank")


def _tags(about: str) -> serializers.ListField:
    most = labels.MOST_TAGS
    return serializers.ListField(child=TagField(), max_length=most, required=False, help_text=about)


class InquiryChangeSerializer(Strict):
    revision = serializers.IntegerField(
        min_value=0, required=False, help_text="Refuse if what you change has changed since this."
    )
    status = serializers.ChoiceField(Inquiry.Status.choices, required=False)
    snoozed_until = MomentField(required=False, help_text="Goes with the status `snoozed`.")
    team = RowField(queryset=Team.objects.all(), required=False)
    owner = RowField(queryset=User.objects.active(), required=False, allow_null=True)
    priority = serializers.ChoiceField(Priority.choices, required=False)
    tags = _tags("In place of all that it has.")
    add_tags = _tags("Leaves its other tags alone.")
    remove_tags = _tags("Leaves its other tags alone.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        until, now = attrs.get("snoozed_until"), timezone.now()
        if (attrs.get("status") == Inquiry.Status.SNOOZED) != bool(until):
            cause = "Give this together with the status snoozed."
        elif until and not now < until < now + snoozing.LONGEST:
            cause = "Give a time in the future, within a year."
        else:
            return attrs
        raise serializers.ValidationError({"snoozed_until": cause})


def change(actor: User, inquiry: Inquiry, fields: dict[str, Any]) -> None:
    """All of it or none."""
    guarded = [each for name in fields for each in GUARDED.get(name, ())]
    seen = {inquiry.pk: fields.get("revision", 0)}
    guarded = guarded if "revision" in fields else []
    batches.apply(actor, seen, lambda held: _change(actor, held, fields), guarded)


def _change(actor: User, inquiry: Inquiry, fields: dict[str, Any]) -> None:
    if "team" in fields:  # Before the owner, whom a move may drop.
        assignment.move(actor, inquiry, fields["team"])
    if "owner" in fields:
        assignment.assign(actor, inquiry, fields["owner"])
    if "priority" in fields:
        labels.prioritise(actor, inquiry, fields["priority"])
    if fields.keys() & {"tags", "add_tags", "remove_tags"}:
        had, unwanted = inquiry.tags.all(), fields.get("remove_tags", [])
        added = {*fields.get("tags", []), *fields.get("add_tags", [])} - {*unwanted}
        labels.tag(
            actor, inquiry, added, had if "tags" in fields else had.filter(name__in=unwanted)
        )
    if "snoozed_until" in fields:
        snoozing.snooze(actor, inquiry, fields["snoozed_until"])
    elif fields.get("status", inquiry.status) != inquiry.status:
        conversation.set_status(actor, inquiry, fields["status"])
