"""Customers as the shop knows them: found, made and named, any number at once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone

from infrastructure import bulk
from tickets.models import Contact, Customer
from tickets.search import index

Way = tuple[str, str]
"""A contact's kind and value."""


@dataclass(slots=True)
class Person:
    name: str
    ways: list[Way]
    pk: int = 0
    """Zero until they are saved."""
    status: str = Customer.AccountStatus.ACTIVE.value


def holders(ways: Iterable[Way]) -> dict[Way, Person]:
    """Whoever is known in one of these ways. Their `ways` are those that were asked for."""
    ways = set(ways)
    people: dict[int, Person] = {}
    for kind in {kind for kind, _value in ways}:
        values = [value for each, value in ways if each == kind]
        contacts = Contact.objects.filter(kind=kind, value__in=values).order_by()
        for value, pk, name in contacts.values_list("value", "customer", "customer__name"):
            people.setdefault(pk, Person(name, [], pk)).ways.append((kind, value))
    return {way: person for person in people.values() for way in person.ways}


def create(people: Sequence[Person]) -> None:
    now = timezone.now()
    rows = [{"name": p.name, "account_status": p.status, "created_at": now} for p in people]
    ids = bulk.insert_for_ids(Customer, rows)
    for person, pk in zip(people, ids, strict=True):
        person.pk = pk
    add_contacts({way: person.pk for person in people for way in person.ways})
    texts = {p.pk: index.customer_texts(p.name, [value for _, value in p.ways]) for p in people}
    index.create_all(Customer, texts)


def add_contacts(owners: Mapping[Way, int]) -> None:
    # In one order, so that two writers of the same contacts cannot wait for each other.
    rows = [
        {"kind": kind, "value": value, "customer_id": pk}
        for (kind, value), pk in sorted(owners.items())
    ]
    bulk.insert(Contact, rows)


def rename(names: Mapping[int, str]) -> None:
    if names:
        bulk.update(Customer, [{"id": pk, "name": names[pk]} for pk in sorted(names)], ["name"])
        index.follow_names(list(names))
