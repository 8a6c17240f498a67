"""Inquiries that staff open themselves: a phone call, or a conversation that we start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Team, User
from infrastructure.refusals import Conflict
from tickets.attachments import uploads
from tickets.customers import contacts
from tickets.inquiries import conversation
from tickets.models import Contact, Customer, Inquiry

EMAIL, PHONE = Contact.Kind.EMAIL, Contact.Kind.PHONE


@dataclass(frozen=True)
class Party:
    """A customer who was chosen, or whatever is known of one who was not."""

    customer: Customer | None = None
    name: str = ""
    email: str = ""
    phone: str = ""

    @property
    def contacts(self) -> dict[str, str]:
        given = {EMAIL.value: self.email, PHONE.value: self.phone}
        return {kind: value for kind, value in given.items() if value}


def log_call(
    actor: User, party: Party, attachments: Sequence[uploads.Upload] = (), **message: Any
) -> Inquiry:
    known = party.customer or _recognised(actor, party)
    with uploads.stored(attachments) as files, transaction.atomic():
        fields = _fields(actor, party, known)
        fields["attachments"] = files
        inquiry = conversation.start(actor, channel=Inquiry.Channel.PHONE, **fields, **message)
        # The words are a colleague's account of the call, which the customer's page leaves out.
        inquiry.messages.update(author=actor)
    return inquiry


def start_conversation(
    actor: User, party: Party, attachments: Sequence[uploads.Upload] = (), **message: Any
) -> Inquiry:
    known = party.customer or _recognised(actor, party)
    with uploads.stored(attachments) as files, transaction.atomic():
        fields = _fields(actor, party, known)
        return conversation.reach_out(actor, attachments=files, **fields, **message)


def _recognised(actor: User, party: Party) -> Customer | None:
    """Outside the transaction, so that a refusal stays on record."""
    holders = {kind: contacts.holder_of(kind, value) for kind, value in party.contacts.items()}
    known = {holder for holder in holders.values() if holder}
    if len(known) > 1:
        cause = _("The email address and the phone number are two different customers'. Clear one.")
        raise Conflict("two_customers", cause)
    customer = next(iter(known), None)
    if customer and party.email and not holders[EMAIL]:
        contacts.require_may_add(actor, customer, EMAIL)
    return customer


def _fields(actor: User, party: Party, known: Customer | None) -> dict[str, Any]:
    if known and not party.customer:
        _add_what_is_new(actor, party, known)
    customer = known or contacts.create(actor, party.name, party.email, party.phone)
    team = actor.teams.order_by("-is_default", "pk").first() or Team.objects.get(is_default=True)
    address = party.email or next(iter(customer.addresses), "")
    return {"customer": customer, "address": address, "team": team, "owner": actor}


def _add_what_is_new(actor: User, party: Party, customer: Customer) -> None:
    if party.name and not customer.name:
        contacts.rename(actor, customer, party.name)
    for kind, value in party.contacts.items():
        if contacts.holder_of(kind, value) != customer:
            contacts.add(actor, customer, kind, value)
