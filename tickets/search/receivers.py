"""Keeps the index in step with each save. Bulk writes send no signal: see `index.rebuild`."""

from typing import Any

from django.db import models
from django.db.models.signals import m2m_changed, post_delete, post_save
from django.dispatch import receiver

from tickets.models import (
    Article,
    Contact,
    Customer,
    Inquiry,
    Message,
    Order,
    Ticket,
    TicketComment,
)
from tickets.models.customers import CustomerNote
from tickets.search import index, words

Part = Message | TicketComment | Contact | CustomerNote

SEARCHED_FIELDS = {
    Inquiry: {"subject", "address", "customer", "customer_id"},
    Ticket: {"title", "description"},
    Order: {"number", "customer_email", "customer", "customer_id"},
    Article: {"title", "body"},
}


@receiver(post_save, sender=Inquiry)
@receiver(post_save, sender=Ticket)
@receiver(post_save, sender=Order)
@receiver(post_save, sender=Article)
def saved(sender: Any, instance: Any, created: bool, update_fields: Any, **kwargs: Any) -> None:
    if created:
        # A new inquiry has no messages or links yet, so the queries for them are spared.
        index.create(instance, _first_words(instance) if sender is Inquiry else None)
    elif update_fields is None or update_fields & SEARCHED_FIELDS[sender]:
        index.refresh(sender, [instance.pk])


@receiver(post_save, sender=Message)
@receiver(post_save, sender=TicketComment)
@receiver(post_save, sender=Contact)
@receiver(post_save, sender=CustomerNote)
def part_saved(instance: Part, created: bool, **kwargs: Any) -> None:
    model, pk, text = _whole_of(instance)
    if not created:
        index.refresh(model, [pk])
    elif not (isinstance(instance, Message) and instance.is_opening):
        index.extend(model, pk, text)


@receiver(post_delete, sender=Message)
@receiver(post_delete, sender=TicketComment)
@receiver(post_delete, sender=Contact)
@receiver(post_delete, sender=CustomerNote)
def part_deleted(sender: Any, instance: Any, origin: Any, **kwargs: Any) -> None:
    # In a cascade the whole is going too, and takes its entry along.
    if getattr(origin, "model", type(origin)) is sender:
        model, pk, _text = _whole_of(instance)
        index.refresh(model, [pk])


@receiver(m2m_changed, sender=Inquiry.linked_orders.through)
def order_linked(instance: Any, action: str, reverse: bool, pk_set: Any, **kwargs: Any) -> None:
    if action.startswith("post_"):
        index.refresh(Inquiry, (pk_set or ()) if reverse else [instance.pk])


@receiver(post_save, sender=Customer)
def customer_saved(instance: Customer, created: bool, update_fields: Any, **kwargs: Any) -> None:
    if created:
        index.create(instance, [instance.name])
    elif update_fields is None or "name" in update_fields:
        index.follow_names([instance.pk])


def _first_words(inquiry: Inquiry) -> list[str]:
    return [*index.heading_of(inquiry), inquiry.opening.all_words if inquiry.opening else ""]


def _whole_of(part: Part) -> tuple[type[models.Model], int, str]:
    match part:
        case Message():
            return Inquiry, part.inquiry_id, part.all_words
        case TicketComment():
            return Ticket, part.ticket_id, part.body
        case Contact():
            return Customer, part.customer_id, words.with_endings(part.value)
        case CustomerNote():
            return Customer, part.customer_id, part.body
