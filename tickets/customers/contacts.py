"""How a customer is known. Whoever holds one of their email addresses may hear of all orders."""

import re

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from infrastructure.refusals import Conflict, Refusal
from infrastructure.text import fold, one_line
from tickets.customers import merging
from tickets.models import Contact, Customer, Inquiry

Kind = Contact.Kind


def spelling(kind: str, typed: str) -> str:
    """One spelling for each contact, so that it is recognised however it is typed."""
    if kind == Kind.EMAIL:
        validate_email(typed)
        return typed.lower()
    if kind == Kind.PHONE:
        number = re.sub(r"[\s().-]", "", fold(typed))
        if not re.fullmatch(r"\+?[0-9]{5,20}", number):
            raise ValidationError(_("Enter a phone number of 5 to 20 digits."))
        return number
    return one_line(typed)


def holder_of(kind: str, value: str) -> Customer | None:
    return Customer.objects.filter(contacts__kind=kind, contacts__value=value).first()


@transaction.atomic
def create(actor: User, name: str, email: str = "", phone: str = "") -> Customer:
    customer = Customer.objects.create(name=one_line(name))
    audit.record(actor, "customer.created", customer)
    for kind, value in ((Kind.EMAIL, email), (Kind.PHONE, phone)):
        if value:
            add(actor, customer, kind, value)
    return customer


@transaction.atomic
def rename(actor: User, customer: Customer, name: str) -> None:
    customer.name = one_line(name)
    customer.save(update_fields=["name"])
    audit.record(actor, "customer.renamed", customer)


def require_may_add(actor: User, customer: Customer, kind: str) -> None:
    """The first address of someone with no orders opens nothing to its holder."""
    if kind == Kind.EMAIL and (customer.addresses or customer.orders.exists()):
        audit.require(actor, Ability.MERGE_CUSTOMERS)


def add(actor: User, customer: Customer, kind: str, value: str) -> None:
    require_may_add(actor, customer, kind)
    try:
        with transaction.atomic():
            contact = customer.contacts.create(kind=kind, value=value)
            audit.record(actor, "customer.contact_added", customer, contact=contact.pk, kind=kind)
    except IntegrityError:
        cause = _("%(contact)s is already a customer's. If both are one person, merge them.")
        raise Conflict("contact_taken", cause % {"contact": value}) from None


def remove(actor: User, contact: Contact) -> Customer | None:
    """An address that has orders or inquiries takes them to a new customer, which is returned."""
    if contact.kind == Kind.EMAIL:
        audit.require(actor, Ability.MERGE_CUSTOMERS)
    with transaction.atomic():
        [customer] = merging.held(contact.customer)
        if not customer.contacts.filter(pk=contact.pk).exists():
            raise Conflict("contact_gone", _("This contact has just been removed or moved."))
        if customer.contacts.count() == 1 and not customer.name:
            raise Refusal("nameless", _("Give the customer a name first, or they cannot be found."))
        if contact.kind == Kind.EMAIL and merging.is_in_use(contact):
            return merging.split_off(actor, contact)
        facts = {"contact": contact.pk, "kind": contact.kind}
        audit.record(actor, "customer.contact_removed", customer, None, **facts)
        contact.delete()
    return None


@transaction.atomic
def send_replies_to(actor: User, inquiry: Inquiry, address: str) -> None:
    """The link that the old address was sent stops working."""
    inquiry.lock()
    contact = inquiry.customer.contacts.filter(kind=Kind.EMAIL, value=address).first()
    if contact is None:
        raise Refusal("not_their_address", _("That is not one of this customer's addresses."))
    if address != inquiry.address:
        inquiry.change(address=address)
        audit.record(actor, "inquiry.address_set", inquiry, contact=contact.pk)
