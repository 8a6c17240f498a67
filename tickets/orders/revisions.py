"""What the shop's facts make of one order. Nothing here reads or writes the database."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from rapidfuzz import fuzz

from infrastructure.money import ZERO
from infrastructure.refusals import Conflict
from infrastructure.text import terms
from tickets.models import Order
from tickets.models.orders import address_text
from tickets.orders import hindsight

Facts = dict[str, Any]

SAME_ADDRESS = 85
TAKEN_OVER = (
    *("customer_email", "status", "currency", "total", "discount", "tax", "shipping", "paid"),
    *("has_chargeback", "shipping_address", "placed_at", "shipped_at", "delivered_at"),
    "paid_by_hand",
)
BLANK_LINE = {"sku": "", "name": "", "quantity": 1, "unit_price": ZERO, "total": None}
BLANK_PARCEL = {"expected_at": None} | dict.fromkeys(
    ("carrier", "tracking_number", "url", "status", "contents"), ""
)


@dataclass(slots=True)
class Revision:
    """An order with its lines and parcels, and what has become different about them."""

    order: Order
    is_new: bool
    lines: list[Facts] = field(default_factory=list)
    parcels: list[Facts] = field(default_factory=list)
    """The shop's own."""
    promised: dict[int, str] = field(default_factory=dict)
    """The contents of each parcel that was asked for here."""
    outdated: list[int] = field(default_factory=list)
    """The ids of the parcels that go if the shop reports others."""
    changed: set[str] = field(default_factory=set)
    is_older: bool = False
    """Whether the facts were behind what is known, and so were only noted."""

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if getattr(self.order, name) != value:
                setattr(self.order, name, value)
                self.changed.add(name)


def revise(revision: Revision, facts: Facts, *, is_history: bool) -> None:
    """History is what a file holds: it happened at any time, and may lack any column."""
    order = revision.order
    if Order.ERASED in order.done_here:
        facts = _without_person(facts)
    if is_history and not revision.is_new:
        hindsight.drop_assumptions(facts, order)
        revision.is_older = hindsight.is_older(facts, order)
        facts = _completed(revision, facts)
    if (order.refunded or order.done_here) and order.currency != facts["currency"]:
        cause = _("An order that was acted on cannot change its currency.")
        raise Conflict("currency_changed", cause)
    if revision.is_older:
        _note_older(revision, facts)
        return
    odds = _at_odds(revision, facts)
    taken = {name: facts[name] for name in TAKEN_OVER if name in facts and name not in odds}
    paid: Decimal = facts["paid" if "paid" in facts else "total"]
    taken["paid"] = max(paid, Decimal(order.done_here.get("paid", 0)))
    if "chargeback" in facts:
        taken["has_chargeback"] = facts["chargeback"]
    if not (is_history or revision.is_new):
        taken = _milestones(order, facts["status"]) | taken
    revision.set(shop_says=odds, **taken)
    if (reported := facts.get("refunded", ZERO)) > order.refunded:
        at = _last_known_moment(order) if is_history else timezone.now()
        revision.set(refunded=reported, refunded_at=at)
    if "lines" in facts and not order.done_here.get("lines"):
        _set_lines(revision, [BLANK_LINE | line for line in facts["lines"]])
    if "shipments" in facts:
        _set_parcels(revision, [BLANK_PARCEL | parcel for parcel in facts["shipments"]])


def _without_person(facts: Facts) -> Facts:
    """The shop may still know a customer who has been erased here."""
    facts = facts | {"customer_email": "", "shipping_address": {}}
    if "shipments" in facts:
        facts["shipments"] = [p | {"tracking_number": "", "url": ""} for p in facts["shipments"]]
    return facts


def _note_older(revision: Revision, facts: Facts) -> None:
    """Only what guards against paying twice is taken, in case the file is not older after all."""
    order = revision.order
    said = {name: str(facts[name]) for name in ("status", "refunded") if name in facts}
    revision.set(shop_says=order.shop_says | {"older": said})
    revision.set(has_chargeback=order.has_chargeback or facts.get("chargeback", False))
    if facts.get("refunded", ZERO) > order.refunded:
        revision.set(refunded=facts["refunded"], refunded_at=_last_known_moment(order))


def _completed(revision: Revision, facts: Facts) -> Facts:
    """The facts, with what is known already wherever they are silent."""
    order = revision.order
    facts = {name: value for name, value in facts.items() if value not in ("", [], {})}
    awaited_payment = order.status == "pending" and not order.paid
    has_gone_ahead = facts["status"] in ("processing", "shipped", "delivered")
    if order.paid != order.total and not (awaited_payment and has_gone_ahead):
        facts.setdefault("paid", order.paid)
    # Most shops' exports have no word for it, so their silence does not undo a delivery.
    if order.status == "delivered" and facts["status"] == "shipped":
        facts["status"] = order.status
    address, old = facts.get("shipping_address"), order.shipping_address
    if isinstance(address, dict) and isinstance(old, dict) and address.items() <= old.items():
        facts["shipping_address"] = old
    if "lines" in facts:
        facts["lines"] = _fuller(facts["lines"], revision.lines, "name", "quantity", "unit_price")
    if "shipments" in facts:
        facts["shipments"] = _fuller(facts["shipments"], revision.parcels, "tracking_number")
    return facts


def _fuller(parts: list[Facts], known: list[Facts], *names: str) -> list[Facts]:
    """Each part on top of the known one that agrees with it in these fields."""
    alike: dict[tuple[Any, ...], list[Facts]] = {}
    for part in reversed(known):
        alike.setdefault(tuple(map(part.get, names)), []).append(part)
    return [
        (alike.get(tuple(map(part.get, names))) or [{}]).pop()
        | {name: value for name, value in part.items() if value not in ("", None)}
        for part in parts
    ]


def _milestones(order: Order, status: str) -> Facts:
    """Where the shop gives no date, a change of status is dated by when we heard of it."""
    name = {"shipped": "shipped_at", "delivered": "delivered_at"}.get(status)
    is_news = name and order.status != status and getattr(order, name) is None
    return {name: timezone.now()} if name and is_news else {}


def _last_known_moment(order: Order) -> datetime:
    moments = (order.placed_at, order.shipped_at, order.delivered_at, order.refunded_at)
    return max(moment for moment in moments if moment)


def _at_odds(revision: Revision, facts: Facts) -> dict[str, str]:
    """The facts that would undo something done here, in words."""
    order, odds = revision.order, {}
    if order.done_here.get("status", facts["status"]) != facts["status"]:
        odds["status"] = facts["status"]
    old = order.done_here.get("old_addresses")
    if old and (address := address_text(facts.get("shipping_address", ""))):
        as_old = max(_likeness(address, each) for each in old)
        if as_old > max(SAME_ADDRESS, _likeness(address, order.address_text)):
            odds["shipping_address"] = address
    if order.done_here.get("lines") and (lines := facts.get("lines")):
        known = {line[name] for line in revision.lines for name in ("sku", "name")} - {""}
        if new := [line["name"] for line in lines if not known & {line.get("sku"), line["name"]}]:
            odds["lines"] = ", ".join(new[:20])
    return odds


def _likeness(one: str, other: str) -> float:
    """Shops reorder an address, abbreviate it and add its country."""
    return fuzz.token_set_ratio(" ".join(terms(one)), " ".join(terms(other)))


def _set_lines(revision: Revision, lines: list[Facts]) -> None:
    if lines != revision.lines:
        revision.lines = lines
        revision.changed.add("lines")


def _set_parcels(revision: Revision, parcels: list[Facts]) -> None:
    """A parcel that was asked for here stays until the shop reports one with its contents."""
    reported = {parcel["contents"] for parcel in parcels} - {""}
    fulfilled = [pk for pk, contents in revision.promised.items() if contents in reported]
    revision.outdated += fulfilled
    if fulfilled or parcels != revision.parcels:
        revision.parcels = parcels
        revision.changed.add("shipments")
