"""The events that can be subscribed to, and the audit entries that each is derived from."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from accounts.models import AuditEntry

TEST = "webhook.test"
MESSAGES = ("message.customer", "message.reply", "message.note")
INQUIRY_CHANGES = (
    *("status_set", "status_followed", "snoozed", "woken", "merged", "undone"),
    *("assigned", "taken_over", "moved", "priority_set", "routing_corrected"),
)


@dataclass(frozen=True)
class Event:
    label: StrOrPromise
    sources: tuple[str, ...]


def _event(label: StrOrPromise, *sources: str) -> Event:
    return Event(label, sources)


TOPICS = {
    "inquiry": _("Inquiries"),
    "message": _("Messages"),
    "proposal": _("Cards"),
    "action": _("Actions"),
    "order": _("Orders"),
    "ticket": _("Tickets"),
    "run": pgettext_lazy("not a count", "Runs"),
}
EVENTS = {
    "inquiry.created": _event(_("An inquiry is opened"), *MESSAGES),
    "inquiry.updated": _event(
        _("Its status, owner, team or priority is set"),
        *(f"inquiry.{change}" for change in INQUIRY_CHANGES),
        *MESSAGES,
    ),
    "inquiry.closed": _event(
        _("It is closed"), "inquiry.status_set", "inquiry.undone", "inquiry.merged", "message.reply"
    ),
    "inquiry.rated": _event(_("The customer rates it"), "inquiry.rated"),
    "message.received": _event(_("A customer writes"), "message.customer"),
    "message.replied": _event(_("A reply is added"), "message.reply"),
    "message.noted": _event(_("A note is added (without its text)"), "message.note"),
    "message.bounced": _event(_("A reply bounces"), "mail.bounced"),
    "proposal.created": _event(_("A card is proposed"), "proposal.made"),
    "proposal.approved": _event(_("It is approved"), "proposal.approved"),
    "proposal.rejected": _event(_("It is rejected"), "proposal.rejected"),
    "proposal.executed": _event(_("Everything on it is done"), "proposal.executed"),
    "proposal.failed": _event(_("It fails"), "proposal.failed"),
    "proposal.withdrawn": _event(
        _("It goes out of date or expires"), "proposal.stale", "proposal.expired"
    ),
    "action.done": _event(_("An action, such as a refund, is done"), "action.done"),
    "action.to_do": _event(_("It becomes a to-do"), "action.to_do"),
    "action.unknown": _event(_("Its outcome is unknown"), "action.unknown"),
    "action.failed": _event(_("It fails"), "action.failed", "action.refused", "action.not_done"),
    "order.created": _event(_("An order comes in"), "order.created"),
    "order.updated": _event(_("It changes, here or in the shop"), "order.updated", "action.done"),
    "ticket.created": _event(_("A ticket is opened"), "action.done"),
    "ticket.updated": _event(_("It changes, or gets a comment"), "ticket.edited", "action.done"),
    "run.done": _event(_("The assistant finishes"), "run.done"),
    "run.handed_over": _event(_("It hands over to a person"), "run.handed_over"),
}


def events_of(entry: AuditEntry, *, opens_inquiry: bool) -> Iterator[tuple[str, int]]:
    """Each event that the entry stands for, with the id of what it is about."""
    for name, event in EVENTS.items():
        if entry.event in event.sources and (pk := _about(name, entry, opens_inquiry)):
            yield name, pk


def _about(name: str, entry: AuditEntry, opens_inquiry: bool) -> int | None:
    topic, facts = name.partition(".")[0], entry.facts
    if name == "inquiry.closed" and "merged" in facts:
        return int(facts["merged"])
    is_ruled_out = {
        "inquiry.created": not opens_inquiry,
        "inquiry.updated": entry.event in MESSAGES and "status" not in facts,
        "inquiry.closed": facts.get("status") != "closed",
        "ticket.created": facts.get("tool") != "create_ticket",
        "ticket.updated": facts.get("tool") == "create_ticket",
    }
    if is_ruled_out.get(name):
        return None
    for named in (entry.subject, facts.get("changed", "")):
        if named.startswith(f"{topic}:"):
            return int(named.partition(":")[2])
    pk: int | None = facts.get(topic)
    return pk
