"""What follows when a tool's row is saved or deleted, whatever its kind."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver

from accounts.models import ToolRight
from agent.models import CustomTool, Grant, Proposal
from agent.proposals import upkeep


@receiver(pre_save, sender=CustomTool)
def start_without_rights(instance: CustomTool, **kwargs: Any) -> None:
    """Rights were given for a tool of one tier, so they do not pass to a namesake or another."""
    if not CustomTool.objects.filter(pk=instance.pk, name=instance.name, tier=instance.tier):
        _take_rights(instance.name)


@receiver(post_delete, sender=CustomTool)
def end_rights(instance: CustomTool, **kwargs: Any) -> None:
    _take_rights(instance.name)


@receiver([post_save, post_delete], sender=CustomTool)
def recheck_cards(instance: CustomTool, **kwargs: Any) -> None:
    def recheck() -> None:
        for card in Proposal.objects.pending().filter(actions__tool=instance.name).distinct():
            upkeep.recheck(card)

    transaction.on_commit(recheck)


def _take_rights(name: str) -> None:
    ToolRight.objects.filter(tool=name).delete()
    for grant in Grant.objects.in_force():
        if name in grant.tools:
            grant.tools.remove(name)
            grant.save(update_fields=["tools"])
