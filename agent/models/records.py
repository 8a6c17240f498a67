from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from agent.models.runs import Run
from infrastructure.writes import OftenSaved


class RunRecord(OftenSaved):
    """What a run found when it began, and what it proposed before anyone edited that."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="record")
    began_at = models.DateTimeField()
    facts = models.JSONField(encoder=DjangoJSONEncoder)
    """Rows by kind. `agent.whatif.noting` writes them, and `agent.whatif.past` reads them."""
    reply = models.TextField(blank=True)
    action_ids = models.JSONField(null=True)
    """None if it handed over instead."""
