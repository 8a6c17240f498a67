"""Mail to people other than the customer. Only a person can ask for it, never the assistant."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure.refusals import Refusal
from tickets.attachments.uploads import MB
from tickets.inquiries import conversation
from tickets.mail import outbox, unsent
from tickets.mail.sending import addresses, senders, threads
from tickets.models import Inquiry, Mailbox, Message, OutgoingMail

FORWARDED_MB = 50


def copy(actor: User, reply: Message, cc: Sequence[str]) -> None:
    """In the transaction that adds the reply, so before it can leave."""
    if cc := [each for each in cc if each != reply.mail.to]:
        if not reply.mail.to:
            raise Refusal("no_address", _("This inquiry has no email address to send it to."))
        _require_outsiders(cc)
        reply.mail.cc = cc
        reply.mail.save(update_fields=["cc"])
        audit.record(actor, "mail.cc_added", reply.mail, message=reply.pk, count=len(cc))


def offered(inquiry: Inquiry) -> list[str]:
    """Whom else the customer wrote to last time."""
    last = threads.last_from_customer(inquiry) if inquiry.channel == Inquiry.Channel.EMAIL else None
    others = [each for each in (*last.to, *last.cc) if each != inquiry.address] if last else []
    if inquiry.mailbox:
        others = [each for each in others if each not in inquiry.mailbox.own_addresses]
    own = _own_addresses() if others else set()
    wanted = (each for each in dict.fromkeys(others) if each not in own)
    return list(filter(addresses.is_valid, wanted))[: addresses.MOST]


@transaction.atomic
def forward(actor: User, message: Message, to: Sequence[str], comment: str) -> Message:
    """It is kept as a note, so it is no reply, and neither the customer nor a model sees it."""
    if message.kind == Message.Kind.NOTE:
        raise Refusal("note", _("Internal notes are never sent."))
    if (message.attachments.aggregate(size=Sum("size"))["size"] or 0) > FORWARDED_MB * MB:
        cause = _("Together the files are over the limit of %s MB.") % FORWARDED_MB
        raise Refusal("too_large", cause)
    note = conversation.add_note(actor, message.inquiry, comment)
    inquiry = note.inquiry
    unsent.require_a_way(to[0], inquiry)
    _require_outsiders(to)
    if inquiry.address in to:
        raise Refusal("customer", _("That is the customer's address. Write a reply instead."))
    subject = threads.forwarding(message.subject or outbox.subject_of(inquiry))
    content = {"reply": note, "forwarded": message, "cc": list(to[1:])}
    mail = outbox.queue(OutgoingMail.Kind.FORWARD, to[0], subject, inquiry, actor, **content)
    audit.record(actor, "mail.forwarded", mail, message=message.pk, count=len(to))
    return note


def _require_outsiders(listed: Sequence[str]) -> None:
    if own := sorted(_own_addresses().intersection(listed)):
        cause = _("%(address)s is one of the desk's own addresses.") % {"address": own[0]}
        raise Refusal("own_address", cause)


def _own_addresses() -> set[str]:
    mailboxes = Mailbox.objects.only("address", "aliases")
    operators = senders.operator().address.lower()
    return {operators}.union(*(mailbox.own_addresses for mailbox in mailboxes))
