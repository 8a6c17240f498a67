"""Keeps each inquiry's clock and `due_at` in step with it. Every message passes through here."""

from datetime import datetime
from typing import Any

from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver
from django.utils import timezone

from infrastructure.pages import Fragment
from tickets import signals
from tickets.models import Inquiry, Message
from tickets.models.targets import Clock, Target, Targets
from tickets.targets import panel, warnings
from tickets.targets.timer import Timer

SETTLED = (Inquiry.Status.CLOSED, Inquiry.Status.SPAM)


@receiver(pre_save, sender=Inquiry)
def start_clock(instance: Inquiry, **kwargs: Any) -> None:
    """Before the row is written, so that `due_at` costs no query of its own."""
    if instance._state.adding and not _starts_later(instance):
        _started(instance, instance.created_at).work_out()


@receiver(post_save, sender=Inquiry)
def keep_clock(instance: Inquiry, created: bool, **kwargs: Any) -> None:
    if created and not _starts_later(instance):
        instance.clock.save(force_insert=True)


@receiver(signals.inquiry_changed)
def follow_change(inquiry: Inquiry, before: dict[str, Any], **kwargs: Any) -> None:
    has_moved = before.get("status", inquiry.status) != inquiry.status
    is_reranked = before.get("priority", inquiry.priority) != inquiry.priority
    if (has_moved or (is_reranked and inquiry.status not in SETTLED)) and _clock(inquiry):
        timer = _timer(inquiry)
        timer.follow_status()
        timer.save()
        if inquiry.status in SETTLED:
            warnings.withdraw(inquiry, *Target)


@receiver(signals.message_saved)
def follow_message(message: Message, **kwargs: Any) -> None:
    inquiry = message.inquiry
    if message.kind == Message.Kind.REPLY:
        if _owes_reply(inquiry) and not _is_held_back(message):
            _note_first_reply(inquiry, message.created_at)
    elif _starts_later(inquiry):
        is_request = message.kind == Message.Kind.CUSTOMER and not message.is_thanks
        if is_request and not _clock(inquiry):
            _started(inquiry, message.created_at).save()


@receiver(signals.reply_released)
def follow_release(reply: Message, **kwargs: Any) -> None:
    if _owes_reply(reply.inquiry):
        _note_first_reply(reply.inquiry, timezone.now())


@receiver(signals.inquiry_merged)
def carry_over(inquiry: Inquiry, into: Inquiry, **kwargs: Any) -> None:
    """The two become one in reports too, unless the first was closed: then its figures stand."""
    if inquiry.status in SETTLED or not _clock(inquiry):
        return
    source = _timer(inquiry)
    timer = _timer(into) if _clock(into) else _started(into, source.now)
    timer.take_in(source)
    timer.save()
    source.clock.delete()
    Inquiry.objects.filter(pk=inquiry.pk).update(due_at=None)
    inquiry.refresh_from_db(fields=["due_at", "clock"])


@receiver(signals.inquiry_panel)
def show_targets(inquiry: Inquiry, **kwargs: Any) -> list[Fragment]:
    lines = panel.lines(_timer(inquiry)) if _clock(inquiry) else []
    return [Fragment("targets/_panel.html", {"lines": lines})] if lines else []


def _owes_reply(inquiry: Inquiry) -> bool:
    return bool(_clock(inquiry) and inquiry.clock.owes_reply)


def _is_held_back(reply: Message) -> bool:
    """The link to the customer's page goes by mail too, so they cannot read it there either."""
    return hasattr(reply, "mail") and reply.mail.needs_a_person


def _note_first_reply(inquiry: Inquiry, at: datetime) -> None:
    timer = _timer(inquiry)
    timer.note_first_reply(at)
    timer.save()
    warnings.withdraw(inquiry, Target.FIRST_REPLY)


def _starts_later(inquiry: Inquiry) -> bool:
    """Where we wrote first, or it is old mail, nobody waits for us until the customer writes."""
    return inquiry.channel == Inquiry.Channel.STAFF or inquiry.is_from_archive


def _clock(inquiry: Inquiry) -> Clock | None:
    """Read once, and again after each `lock`."""
    return getattr(inquiry, "clock", None)


def _timer(inquiry: Inquiry) -> Timer:
    return Timer(inquiry, inquiry.clock, Targets.current(), timezone.now())


def _started(inquiry: Inquiry, at: datetime) -> Timer:
    # A caller has had their first answer on the phone.
    clock = Clock(inquiry=inquiry, owes_reply=inquiry.channel != Inquiry.Channel.PHONE)
    timer = Timer(inquiry, clock, Targets.current(), at)
    timer.follow_status()
    return timer
