from typing import Any

from rest_framework import mixins, serializers

from accounts import audit
from accounts.api import KeyedViewSet
from accounts.models import Ability, AuditEntry, Resource
from infrastructure.api.bodies import IdField, MomentField
from infrastructure.api.lists import Filters, since
from tickets.history import entries


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    run = serializers.IntegerField(source="run_id", allow_null=True)
    facts = serializers.DictField(help_text="Ids, codes and amounts.")

    class Meta:
        model = AuditEntry
        fields = ["id", "at", "actor", "event", "subject", "run", "facts"]


class AuditFilters(Filters):
    event = serializers.CharField(help_text="Such as `proposal.approved`, or `proposal` for all.")
    subject = serializers.RegexField(r"^[a-z]+:[A-Za-z0-9_-]+$", help_text="Such as `order:12`.")
    actor = IdField()
    run = IdField(source="run_id")
    until = MomentField(source="at__lt", help_text="Before this time.")
    since = since("at")

    @staticmethod
    def by_event(found: entries.Entries, event: str) -> entries.Entries:
        topic, dot, _what = event.partition(".")
        return found.filter(topic=topic, event=event) if dot else found.filter(topic=topic)


class AuditViewSet(mixins.ListModelMixin, KeyedViewSet):
    resource = Resource.AUDIT
    queryset = AuditEntry.objects.none()
    serializer_class = AuditEntrySerializer
    filters = AuditFilters

    def get_queryset(self) -> Any:
        audit.require(self.actor, Ability.OVERSEE)
        return entries.visible_to(self.actor)
