from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from infrastructure.prepared import OnlyRow


class AssistantSettings(models.Model):
    """How admins want the loop to behave. There is one row."""

    policy = models.TextField(blank=True, max_length=20_000)
    tone = models.TextField(blank=True, max_length=1000)
    most_steps = models.PositiveSmallIntegerField(
        default=15, validators=[MinValueValidator(3), MaxValueValidator(25)]
    )
    planned_intents = models.JSONField(default=list)
    reflected_intents = models.JSONField(default=list)
    has_ticket_specialist = models.BooleanField(default=False)

    objects = OnlyRow["AssistantSettings"]()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_assistant")]
