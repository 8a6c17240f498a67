from typing import Any, NoReturn

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models.functions import Left, StrIndex
from django.utils import timezone

from accounts.models.users import User
from infrastructure.writes import OftenSaved


class AppendOnly(Exception):
    pass


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def update(self, **fields: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly

    def mark_sealed(self, seal: "AuditSeal") -> int:
        return super(AuditQuerySet, self.filter(seal=None)).update(seal=seal)


class AuditSeal(models.Model):
    """One link of the hash chain. Links are numbered from 1, so that the chain cannot fork."""

    number = models.PositiveBigIntegerField(primary_key=True)
    digest = models.CharField(max_length=64)


class AuditEntry(OftenSaved):
    """Holds ids, codes and amounts, never free text, so that it can outlive a customer's data."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    event = models.CharField(max_length=50)
    topic = models.GeneratedField(
        expression=Left("event", StrIndex("event", models.Value(".")) - 1),
        output_field=models.CharField(max_length=50),
        db_persist=True,
    )
    """The event up to its dot, so that one index gives all of a topic in order of time."""
    subject = models.CharField(max_length=50, blank=True, db_index=True)
    run_id = models.BigIntegerField(null=True, db_index=True)
    facts = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    seal = models.ForeignKey(AuditSeal, models.PROTECT, null=True, related_name="entries")

    objects = AuditQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["at", "id"], name="audit_by_time"),
            models.Index(fields=["actor", "at", "id"], name="audit_by_actor"),
            models.Index(fields=["topic", "at", "id"], name="audit_by_topic"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly
