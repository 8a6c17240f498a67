"""Facts about orders come in by their own right. They never undo what was done here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from infrastructure.refusals import Refusal
from tickets.customers import of_the_shop
from tickets.customers.of_the_shop import Person, Way
from tickets.models import Contact, Customer, Order, OrderLine, OrderSource, Shipment
from tickets.models.orders import order_key
from tickets.orders import saving
from tickets.orders.revisions import BLANK_LINE, BLANK_PARCEL, Facts, Revision, revise
from tickets.outcomes import Outcome, atomically

# A phone number comes last, because it is often that of whoever takes the parcel.
KNOWN_BY = {
    "customer_email": Contact.Kind.EMAIL.value,
    "customer_marketplace_name": Contact.Kind.MARKETPLACE.value,
    "customer_phone": Contact.Kind.PHONE.value,
}


def record(actor: User, facts: Facts) -> tuple[Order, bool]:
    """Create or update an order from the fields of `POST orders/`. Says whether it is new."""
    [result] = record_each(actor, [facts])
    if isinstance(result, Refusal):
        raise result
    return result.order, result.is_new


def record_each(actor: User, batch: Sequence[Facts]) -> list[Revision | Refusal]:
    audit.require(actor, Ability.WRITE_ORDERS)
    return atomically(partial(_record, actor, batch, None))


def record_fetched(batch: Sequence[Facts]) -> list[Revision | Refusal]:
    """What a connected shop answered. That is the shop's word, whoever caused it to be asked."""
    return atomically(partial(_record, None, batch, None))


def record_history(
    actor: User | None, batch: Sequence[Facts], imported_at: datetime
) -> list[Outcome | Refusal]:
    """The same for some of a file's orders. One that is refused leaves the others alone."""
    return [_outcome(each) for each in atomically(partial(_record, actor, batch, imported_at))]


def foresee(batch: Sequence[Facts]) -> list[Outcome | Refusal]:
    """What `record_history` would answer."""
    found = _found(Order.objects.all(), batch)
    known = [facts for facts, each in zip(batch, found, strict=True) if isinstance(each, Revision)]
    people = of_the_shop.holders(filter(None, map(_way, known)))
    outcomes: list[Outcome | Refusal] = []
    for facts, each in zip(batch, found, strict=True):
        if isinstance(each, Revision):
            each = _revised(each, facts, is_history=True)
        if isinstance(each, Revision) and (way := _new_way(each, facts)):
            each.set(customer_id=people[way].pk if way in people else 0)
        outcomes.append(Outcome.NEW if isinstance(each, str) else _outcome(each))
    return outcomes


def _record(
    actor: User | None, batch: Sequence[Facts], imported_at: datetime | None
) -> list[Revision | Refusal]:
    is_history = imported_at is not None
    people = _named(batch, is_history=is_history)  # Customers are locked before orders.
    results: list[Revision | Refusal] = []
    ties: list[tuple[Revision, Person]] = []
    locked = Order.objects.select_for_update(no_key=True)
    for facts, found in zip(batch, _found(locked, batch), strict=True):
        each = _new(found, facts["number"]) if isinstance(found, str) else found
        if isinstance(each, Revision):
            each = _revised(each, facts, is_history=is_history)
        if isinstance(each, Revision) and (way := _new_way(each, facts)):
            person = people.setdefault(way, Person("", [way]))
            person.name = person.name or facts.get("customer_name", "")
            ties.append((each, person))
        results.append(each)
    of_the_shop.create([person for person in people.values() if not person.pk])
    for revision, person in ties:
        revision.set(customer_id=person.pk)
    revisions = [each for each in results if isinstance(each, Revision)]
    names = {person.pk: person.name for person in people.values()}
    saving.save_all(actor, revisions, names, imported_at)
    return results


def _revised(revision: Revision, facts: Facts, *, is_history: bool) -> Revision | Refusal:
    try:
        revise(revision, facts, is_history=is_history)
    except Refusal as refusal:
        return refusal
    if facts.get("customer_email") == "" and not is_history:
        revision.set(customer_id=None)
    return revision


def _outcome(result: Revision | Refusal) -> Outcome | Refusal:
    if isinstance(result, Refusal):
        return result
    if result.is_older:
        return Outcome.OLDER
    return Outcome.of(is_new=result.is_new, is_changed=bool(result.changed))


def _way(facts: Facts) -> Way | None:
    for name, kind in KNOWN_BY.items():
        if value := facts.get(name):
            return kind, value.lower() if name == "customer_email" else value
    return None


def _new_way(revision: Revision, facts: Facts) -> Way | None:
    """Only an email address moves an order that has a customer."""
    if Order.ERASED in revision.order.done_here:
        return None
    may_move = facts.get("customer_email") and not revision.is_older
    return _way(facts) if may_move or not revision.order.customer_id else None


def _named(batch: Sequence[Facts], *, is_history: bool) -> dict[Way, Person]:
    """The known customers of these orders, under the names that the shop gives them.

    The shop's word outranks a name that anyone could have typed into the contact form. History
    does not outrank the shop's earlier word, since it may be older.
    """
    said = [(way, facts.get("customer_name")) for facts in batch if (way := _way(facts))]
    people = of_the_shop.holders(way for way, _name in said)
    names = {people[way].pk: name for way, name in reversed(said) if name and way in people}
    renamed = [each for each in people.values() if names.get(each.pk, each.name) != each.name]
    if is_history and renamed:
        named = Customer.objects.filter(pk__in=[each.pk for each in renamed if each.name])
        has_orders = Exists(Order.objects.filter(customer=OuterRef("pk")))
        buyers = set(named.filter(has_orders).values_list("pk", flat=True))
        renamed = [each for each in renamed if each.pk not in buyers]
    for person in renamed:
        person.name = names[person.pk]
    of_the_shop.rename({person.pk: person.name for person in renamed})
    return people


def _new(source: str, number: str) -> Revision:
    return Revision(Order(source_id=source, number=number, key=order_key(number)), is_new=True)


def _found(orders: QuerySet[Order], batch: Sequence[Facts]) -> list[Revision | Refusal | str]:
    """For each, the order as it stands or, where there is none, the source that it belongs in."""
    known: dict[str, dict[str, Revision]] = defaultdict(dict)
    sources = set(OrderSource.objects.values_list("pk", flat=True))
    same = orders.filter(source__in=sources, number__in=[facts["number"] for facts in batch])
    for revision in _with_parts(list(same.order_by("pk"))):
        known[revision.order.number][revision.order.source_id] = revision
    found: list[Revision | Refusal | str] = []
    seen = set()
    for facts in batch:
        number, by_source = facts["number"], known[facts["number"]]
        usual = next(iter(by_source)) if len(by_source) == 1 else OrderSource.MANUAL
        source = str(facts.get("source") or usual)
        if source not in sources:
            cause = _("There is no source “%(source)s”. The desk has: %(sources)s.")
            values = {"source": source, "sources": ", ".join(sorted(sources))}
            found.append(Refusal("unknown_source", cause % values))
        elif (source, number) in seen:
            found.append(Refusal("number_repeated", _("This order is in the file twice.")))
        else:
            found.append(by_source.get(source, source))
        seen.add((source, number))
    return found


def _with_parts(orders: list[Order]) -> list[Revision]:
    revisions = {order.pk: Revision(order, is_new=False) for order in orders}
    for line in OrderLine.objects.filter(order__in=revisions).values("order", *BLANK_LINE):
        revisions[line.pop("order")].lines.append(line)
    parcels = Shipment.objects.filter(order__in=revisions)
    for parcel in parcels.values("order", "pk", "key", *BLANK_PARCEL):
        revision, pk = revisions[parcel.pop("order")], parcel.pop("pk")
        if parcel.pop("key"):
            revision.promised[pk] = parcel["contents"]
        else:
            revision.parcels.append(parcel)
            revision.outdated.append(pk)
    return list(revisions.values())
