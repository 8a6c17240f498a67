"""What a row of the outbox looks like as mail. The thread is never quoted, so no note can leave."""

import re
from email.utils import formataddr
from typing import Any

from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from infrastructure.files import Unreachable
from infrastructure.text import one_line
from tickets.mail.sending import ours, threads
from tickets.mail.sending.addresses import on_the_wire
from tickets.mail.sending.outcomes import NotSent
from tickets.mail.sending.senders import Sender
from tickets.models import Inquiry, Message, OutgoingMail
from tickets.portal import links

Kind = OutgoingMail.Kind
AUTOMATIC: dict[str, str] = {Kind.RECEIPT: "auto-replied", Kind.NOTICE: "auto-generated"}
# The signature of a link to the customer's page or to a confirmation, as their mail quotes it:
# perhaps inside a scanner's own link, perhaps broken across lines.
_BREAK, _ESCAPE = r"(?:\n[> ]{0,20})?", r"(?:%(?:25){0,4}|-)"
_COLON = rf"{_BREAK}(?::|{_ESCAPE}3A)"
_SIGNATURE = re.compile(
    rf"(?ai)(key(?:=|{_ESCAPE}3D)|{_COLON}(?:{_BREAK}\w){{6}}{_COLON})(?:{_BREAK}[\w-]){{43}}"
)


def language_of(inquiry: Inquiry) -> str:
    return translation.get_supported_language_variant(inquiry.language)


def write(mail: OutgoingMail, sender: Sender) -> EmailMultiAlternatives:
    letter = EmailMultiAlternatives(
        mail.subject,
        mail.notice,
        formataddr((one_line(sender.name), on_the_wire(sender.address))),
        to=[on_the_wire(mail.to)],
        cc=[on_the_wire(each) for each in mail.cc],
        reply_to=[on_the_wire(sender.reply_to)] if sender.reply_to else [],
        headers=_headers(mail),
    )
    if inquiry := mail.inquiry:
        with translation.override(language_of(inquiry)):
            context = _context(mail, inquiry)
            letter.body = render_to_string("mail/letter.txt", context).strip() + "\n"
            letter.attach_alternative(render_to_string("mail/letter.html", context), "text/html")
    for message in filter(None, [mail.reply, mail.forwarded]):
        _attach(letter, message)
    return letter


def _headers(mail: OutgoingMail) -> dict[str, str]:
    headers = {"Message-ID": mail.message_id, ours.HEADER: mail.message_id, **threads.headers(mail)}
    if how := "auto-replied" if mail.is_unattended else AUTOMATIC.get(mail.kind):
        # RFC 3834's header, and the one that Exchange heeds instead.
        headers |= {"Auto-Submitted": how, "X-Auto-Response-Suppress": "All"}
    return headers


def _context(mail: OutgoingMail, inquiry: Inquiry) -> dict[str, Any]:
    """The link signs the customer in, so it is in no mail that anyone else reads."""
    text = mail.reply.body if mail.reply else mail.notice
    context = {"mail": mail, "inquiry": inquiry, "text": text}
    if not (mail.cc or mail.is_forward):
        return {**context, "link": links.url(inquiry.pk, mail.to)}
    quoted = (mail.forwarded.whole_body or mail.forwarded.body) if mail.forwarded else ""
    return {**context, "text": _without_links(text), "quoted": _without_links(quoted)}


def _without_links(text: str) -> str:
    return _SIGNATURE.sub(r"\1…", text)


def _attach(letter: EmailMultiAlternatives, message: Message) -> None:
    for file in message.attachments.all():
        try:
            letter.attach(file.name, file.read(), _sent_as(file.media_type))
        except Unreachable as error:
            raise NotSent(error.cause, is_final=False) from error
        except OSError as error:
            cause = _("The attached file %(name)s is missing.") % {"name": file.name}
            raise NotSent(cause, is_final=True) from error


def _sent_as(media_type: str) -> str:
    """Django would rewrite text and mail, and a file must arrive byte for byte."""
    is_rewritten = media_type.startswith(("text/", "message/", "multipart/"))
    return "application/octet-stream" if is_rewritten else media_type
