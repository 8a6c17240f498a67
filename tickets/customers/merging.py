"""Makes one customer of two, and two of one."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from infrastructure.refusals import Conflict, Refusal
from tickets import signals
from tickets.models import Contact, Customer, Inquiry, Order
from tickets.models.customers import CustomerNote
from tickets.search import index


def merge(actor: User, duplicate: Customer, into: Customer) -> None:
    audit.require(actor, Ability.MERGE_CUSTOMERS)
    with transaction.atomic():
        duplicate, into = held(duplicate, into)
        require_mergeable(duplicate, into)
        inquiries = _locked(Inquiry.objects.filter(customer__in=[duplicate, into]))
        # Contacts first, so that whatever arrives from now on finds the customer who stays.
        moved = {
            "contacts": _move(duplicate.contacts.all(), into),
            "notes": _move(duplicate.notes.all(), into),
        }
        theirs = [inquiry for inquiry in inquiries if inquiry.customer_id == duplicate.pk]
        _hand_over(theirs, duplicate.orders.all(), into, inquiries)
        duplicate.tickets.update(reporter=into)
        into.created_at = min(into.created_at, duplicate.created_at)
        into.save(update_fields=["created_at"])
        if duplicate.name and not into.name:
            into.name = duplicate.name
            into.save(update_fields=["name"])  # It has search read all their orders afresh.
        audit.record(actor, "customer.merged", into, None, duplicate=duplicate.pk, **moved)
        duplicate.delete()


def require_mergeable(duplicate: Customer, into: Customer) -> None:
    if duplicate == into:
        raise Refusal("same_customer", _("Choose another customer to merge with this one."))
    if duplicate.account_status != into.account_status:
        # Setting a status is high-risk, and a merge must not be a way round that.
        cause = _("One account is “%(one)s” and the other “%(other)s”. Make them agree first.")
        one, other = (each.get_account_status_display() for each in (duplicate, into))
        raise Conflict("statuses_differ", cause % {"one": one, "other": other})


def is_in_use(address: Contact) -> bool:
    return any(rows.exists() for rows in _under(address))


def split_off(actor: User, address: Contact) -> Customer:
    """Give an address, with what came under it, a customer of its own. Hold the old one first."""
    old = address.customer
    new = Customer.objects.create(account_status=old.account_status)
    inquiries = _locked(old.inquiries.all())
    theirs = [inquiry for inquiry in inquiries if inquiry.address == address.value]
    _move(old.contacts.filter(pk=address.pk), new)
    _hand_over(theirs, _under(address)[1], new, inquiries)
    index.refresh(Customer, [old.pk, new.pk])
    audit.record(actor, "customer.split", old, contact=address.pk, to=new.pk)
    return new


def held(*customers: Customer) -> list[Customer]:
    """Reloaded and locked, in one order whoever asks."""
    rows = Customer.objects.select_for_update(no_key=True).order_by("pk")
    found = {each.pk: each for each in rows.filter(pk__in=[each.pk for each in customers])}
    if any(each.pk not in found for each in customers):
        raise Conflict("customer_gone", _("This customer has just been merged into another."))
    return [found[each.pk] for each in customers]


def _under(address: Contact) -> tuple[QuerySet[Inquiry], QuerySet[Order]]:
    customer = address.customer
    return (
        customer.inquiries.filter(address=address.value),
        customer.orders.filter(customer_email__iexact=address.value),
    )


def _locked(inquiries: QuerySet[Inquiry]) -> list[Inquiry]:
    return list(inquiries.select_for_update(no_key=True).order_by("pk"))


def _hand_over(
    inquiries: list[Inquiry], orders: QuerySet[Order], to: Customer, affected: list[Inquiry]
) -> None:
    for inquiry in inquiries:
        inquiry.change(customer=to)
    _move(orders, to)
    signals.customers_changed.send(sender=Customer, inquiries=affected)


def _move(rows: QuerySet[Contact] | QuerySet[Order] | QuerySet[CustomerNote], to: Customer) -> int:
    """One by one, because search follows each save."""
    for row in rows:
        row.customer = to
        row.save(update_fields=["customer"])
    return len(rows)
