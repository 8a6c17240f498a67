"""Customers from a file. It adds to what is known, and never merges two who are known already."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from accounts import audit
from accounts.models import AuditEntry, User
from tickets.customers import of_the_shop
from tickets.customers.of_the_shop import Person, Way
from tickets.imports.sheets.layouts import Facts
from tickets.models import Contact, Customer
from tickets.outcomes import Outcome, atomically
from tickets.search import index

EMAIL, ACTIVE = Contact.Kind.EMAIL, Customer.AccountStatus.ACTIVE
CORRECTIONS = ("customer.renamed", "customer.contact_removed")


def foresee(batch: Sequence[Facts]) -> list[Outcome]:
    return _planned(batch).outcomes


def apply(actor: User | None, batch: Sequence[Facts], imported_at: datetime) -> list[Outcome]:
    def write() -> list[Outcome]:
        plan = _planned(batch)
        of_the_shop.rename(plan.names)
        of_the_shop.create(plan.new)
        of_the_shop.add_contacts(plan.contacts)
        index.refresh(Customer, set(plan.contacts.values()))
        for event, ids in (
            ("customer.created", [person.pk for person in plan.new]),
            ("customer.updated", {*plan.names, *plan.contacts.values()}),
        ):
            audit.record_each(actor, event, Customer, {pk: {} for pk in ids})
        return plan.outcomes

    return atomically(write)


@dataclass
class Plan:
    people: dict[Way, Person]
    with_email: set[int]
    corrected: set[int]
    """Those whose name or contacts staff have put right, which a file must not undo."""
    outcomes: list[Outcome] = field(default_factory=list)
    new: list[Person] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    contacts: dict[Way, int] = field(default_factory=dict)

    def take(self, facts: Facts) -> None:
        ways, name = _ways(facts), facts.get("name", "")
        known = self._meant_by(ways)
        if known and known.pk in self.corrected:
            self.outcomes.append(Outcome.SAME)
            return
        person = known or Person(name, [], status=facts.get("account_status", ACTIVE))
        # A phone is shared more often than an address, so it does not rename whoever has one.
        may_name = not person.name or _has_email(ways) or not self._has_email(person)
        is_renamed = bool(name) and name != person.name and may_name
        added = [way for way in ways if way not in self.people]
        person.ways += added
        person.name = name if is_renamed else person.name
        self.people |= dict.fromkeys(added, person)
        if not known:
            self.new.append(person)
        elif person.pk:
            self.contacts |= dict.fromkeys(added, person.pk)
            self.names |= {person.pk: name} if is_renamed else {}
        self.outcomes.append(Outcome.of(is_new=not known, is_changed=is_renamed or bool(added)))

    def _meant_by(self, ways: list[Way]) -> Person | None:
        """Two email addresses with one phone are two people, until someone merges them."""
        for way in ways:
            person = self.people.get(way)
            if person and (way[0] == EMAIL or not (_has_email(ways) and self._has_email(person))):
                return person
        return None

    def _has_email(self, person: Person) -> bool:
        return person.pk in self.with_email or _has_email(person.ways)


def _planned(batch: Sequence[Facts]) -> Plan:
    people = of_the_shop.holders(way for facts in batch for way in _ways(facts))
    subjects = {audit.name_of(Customer(pk=each.pk)): each.pk for each in people.values()}
    contacts = Contact.objects.filter(customer__in=subjects.values())
    corrections = AuditEntry.objects.filter(subject__in=subjects, event__in=CORRECTIONS)
    plan = Plan(
        people,
        with_email={pk for pk, kind in contacts.values_list("customer", "kind") if kind == EMAIL},
        corrected={subjects[name] for name in corrections.values_list("subject", flat=True)},
    )
    for facts in batch:
        plan.take(facts)
    return plan


def _ways(facts: Facts) -> list[Way]:
    """Email addresses first."""
    ways = dict.fromkeys((str(each["kind"]), each["value"]) for each in facts["contacts"])
    return sorted(ways, key=lambda way: way[0] != EMAIL)


def _has_email(ways: list[Way]) -> bool:
    return any(kind == EMAIL for kind, _value in ways)
