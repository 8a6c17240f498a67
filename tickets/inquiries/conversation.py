"""Everything that changes an inquiry. Each function is one transaction with its audit entry."""

from collections.abc import Sequence
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure.refusals import Conflict
from infrastructure.text import one_line
from tickets import signals
from tickets.attachments import uploads
from tickets.customers import known
from tickets.inquiries import saving, statuses
from tickets.mail import outbox
from tickets.models import Customer, Inquiry, Message, Order

Status, Kind = Inquiry.Status, Message.Kind


class Route(models.TextChoices):
    AUTO = "auto"
    AGENT = "agent"
    NONE = "none"


def start(
    actor: User | None,
    *,
    body: str,
    address: str = "",
    customer: Customer | None = None,
    subject: str = "",
    name: str = "",
    verified: bool = False,
    route: str = Route.AUTO,
    attachments: Sequence[uploads.Upload] = (),
    **fields: Any,
) -> Inquiry:
    """An inquiry that opens with the customer's words. With `customer`, `address` may be empty."""
    with uploads.stored(attachments) as files, transaction.atomic():
        customer = customer or known.with_address(address, name)
        subject = one_line(subject)
        words = Message(kind=Kind.CUSTOMER, subject=subject, body=body, is_verified=verified)
        return open_with(actor, words, files, route, customer=customer, address=address, **fields)


@transaction.atomic(savepoint=False)
def open_with(
    actor: User | None,
    message: Message,
    attachments: Sequence[uploads.Upload],
    route: str,
    **fields: Any,
) -> Inquiry:
    """An inquiry that opens with a message that has been sent already, by either side."""
    inquiry = saving.create(message, **fields)
    saving.keep(inquiry, message, attachments, may_be_thanks=route != Route.AGENT)
    _announce(actor, message, route)
    return inquiry


@transaction.atomic
def reach_out(
    actor: User,
    *,
    customer: Customer,
    body: str,
    address: str = "",
    subject: str = "",
    attachments: Sequence[uploads.Upload] = (),
    **fields: Any,
) -> Inquiry:
    """An inquiry that opens with our own reply. It is its writer's, and starts no run."""
    fields = {"channel": Inquiry.Channel.STAFF, "owner": actor, **fields}
    heading = Message(subject=subject, body=body)
    inquiry = saving.create(heading, customer=customer, address=address, **fields)
    reply(actor, inquiry, body, attachments)
    return inquiry


def receive(
    actor: User | None,
    inquiry: Inquiry,
    body: str,
    *,
    verified: bool = False,
    route: str = Route.AUTO,
    attachments: Sequence[uploads.Upload] = (),
) -> Message:
    with uploads.stored(attachments) as files, transaction.atomic():
        message = Message(kind=Kind.CUSTOMER, body=body, is_verified=verified)
        add(actor, inquiry, message, files, route)
    return message


@transaction.atomic(savepoint=False)
def add(
    actor: User | None,
    inquiry: Inquiry,
    message: Message,
    attachments: Sequence[uploads.Upload],
    route: str,
) -> None:
    """A message that has been sent already, so it goes to no outbox. All but a reply reopen."""
    inquiry = saving.held(inquiry)
    saving.keep(inquiry, message, attachments, may_be_thanks=route != Route.AGENT)
    status = Status.WAITING if message.kind == Kind.REPLY else Status.OPEN
    stays = message.is_thanks or inquiry.status == Status.SPAM
    was = inquiry.status
    inquiry.change(status=was if stays else status, last_message_at=message.created_at)
    _announce(actor, message, route, was)


def reply(
    actor: User, inquiry: Inquiry, body: str, attachments: Sequence[uploads.Upload] = ()
) -> Message:
    """A person's own reply. From here on the inquiry is theirs."""
    with uploads.stored(attachments) as files, transaction.atomic():
        inquiry = saving.held(inquiry)
        require_live(inquiry)
        take_over(actor, inquiry)
        return send(actor, inquiry, body, files)


@transaction.atomic
def send(
    author: User,
    inquiry: Inquiry,
    body: str,
    attachments: Sequence[uploads.Upload] = (),
    status: str = Status.WAITING,
) -> Message:
    message = inquiry.messages.create(kind=Kind.REPLY, body=body, author=author)
    uploads.attach(message, attachments)
    was = inquiry.status
    inquiry.change(status=status, last_message_at=message.created_at)
    outbox.queue_reply(message)
    _announce(author, message, Route.NONE, was)
    return message


def add_note(
    actor: User, inquiry: Inquiry, body: str, attachments: Sequence[uploads.Upload] = ()
) -> Message:
    with uploads.stored(attachments) as files, transaction.atomic():
        inquiry = saving.held(inquiry)
        message = inquiry.messages.create(kind=Kind.NOTE, body=body, author=actor)
        inquiry.touch()
        uploads.attach(message, files)
        _announce(actor, message, Route.NONE)
    return message


@transaction.atomic
def take_over(actor: User, inquiry: Inquiry) -> None:
    inquiry.lock()
    if not inquiry.is_taken_over:
        inquiry.change(is_taken_over=True, owner_id=inquiry.owner_id or actor.pk)
        audit.record(actor, "inquiry.taken_over", inquiry)
    signals.taken_over.send(sender=Inquiry, inquiry=inquiry, actor=actor)


def give_back(inquiry: Inquiry) -> None:
    inquiry.change(is_taken_over=False)
    reopen(inquiry)


@transaction.atomic
def set_status(actor: User, inquiry: Inquiry, status: str) -> None:
    inquiry.lock()
    inquiry.change(status=status)
    audit.record(actor, "inquiry.status_set", inquiry, status=status)
    if status in (Status.CLOSED, Status.SPAM):
        signals.taken_over.send(sender=Inquiry, inquiry=inquiry, actor=actor)


def reopen(inquiry: Inquiry) -> None:
    """Put the inquiry in front of a person again. The caller's audit entry says why."""
    if inquiry.status not in (Status.OPEN, Status.SPAM):
        statuses.follow(inquiry, Status.OPEN)


@transaction.atomic
def link_order(actor: User, inquiry: Inquiry, order: Order) -> None:
    inquiry.linked_orders.add(order)
    audit.record(actor, "inquiry.order_linked", inquiry, order=order.pk)


def require_live(inquiry: Inquiry | None) -> None:
    if inquiry and inquiry.is_watch_only:
        cause = _("%s is only being watched, so nothing is sent or carried out here.")
        raise Conflict("watch_only", cause % inquiry.mailbox)


def _announce(actor: User | None, message: Message, route: str, was: str = "") -> None:
    """`was` is the status that the message found. Its entry has the new one, if that differs."""
    inquiry = message.inquiry
    status = inquiry.status if was and was != inquiry.status else None
    audit.record(actor, f"message.{message.kind}", inquiry, message=message.pk, status=status)
    signals.message_saved.send(sender=Message, message=message, route=route)
