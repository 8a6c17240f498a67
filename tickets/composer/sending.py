from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from infrastructure.refusals import Conflict, Refusal
from tickets.attachments import uploads
from tickets.composer import drafts, placeholders
from tickets.composer.drafts import Writing
from tickets.inquiries import conversation
from tickets.mail.sending import others
from tickets.models import Inquiry, Message

Kind = Message.Kind


class Overtaken(Conflict):
    """Since the reply was begun, something was said or its recipient changed."""

    def __init__(self, causes: list[str], now: dict[str, object]) -> None:
        advice = _("Nothing was sent. Read what is new, then send again.")
        super().__init__("overtaken", " ".join([*causes, advice]))
        self.now = now
        """What the composer shows and sends back from here on, so that the reply may then go."""


def send(actor: User, inquiry: Inquiry, writing: Writing, *, close: bool = False) -> Message:
    """Add the reply or note. The same one submitted again gets the first one's message."""
    with uploads.stored(writing.attachments) as files:
        return _send(actor, inquiry, replace(writing, attachments=files), close=close)


@transaction.atomic
def _send(actor: User, inquiry: Inquiry, writing: Writing, *, close: bool) -> Message:
    draft, body = drafts.held(actor, inquiry, writing.kind), writing.body.strip()
    if draft.sent_key == writing.key and draft.sent and draft.sent.body == body:
        return draft.sent
    if not body and not writing.attachments:
        raise Refusal("empty", _("Write something, or attach a file."))
    if writing.kind == Kind.NOTE:
        message = conversation.add_note(actor, inquiry, body, writing.attachments)
    else:
        placeholders.require_filled(body)
        _require_as_shown(actor, inquiry, writing)
        message = conversation.reply(actor, inquiry, body, writing.attachments)
        others.copy(actor, message, writing.cc)
    if close:
        conversation.set_status(actor, inquiry, Inquiry.Status.CLOSED)
    drafts.mark_sent(draft, writing.key, message)
    return message


def _require_as_shown(actor: User, inquiry: Inquiry, writing: Writing) -> None:
    news = list(inquiry.messages.filter(pk__gt=writing.seen).exclude(kind=Kind.NOTE))
    causes = list(dict.fromkeys(_what_happened(actor, message) for message in news))
    now: dict[str, object] = {"seen": news[-1].pk if news else writing.seen}
    if inquiry.address and writing.to != inquiry.address:
        address = {"address": inquiry.address}
        causes.append(_("Replies now go to %(address)s.") % address)
        now |= {"to": inquiry.address, "audience": _("To %(address)s") % address}
    if causes:
        raise Overtaken(causes, now)


def _what_happened(actor: User, message: Message) -> str:
    if message.kind == Kind.CUSTOMER:
        return _("The customer wrote after you began this reply.")
    if message.author_id == actor.pk:
        return _("You sent another reply after you began this one.")
    return _("%(name)s replied after you began this reply.") % {"name": message.author}
