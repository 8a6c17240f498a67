"""Products and their variants: recording them, and finding the one that is meant."""

import operator
from functools import reduce
from typing import Any

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from infrastructure.money import rounded
from infrastructure.prepared import Argument, prepared
from infrastructure.refusals import Conflict, Refusal
from infrastructure.text import fold, terms
from tickets.models import Order, OrderLine, Product, Variant
from tickets.orders.operations import Offer
from tickets.orders.state import LineState

MOST_TERMS = 12


def record(actor: User | None, facts: dict[str, Any]) -> tuple[Product, bool]:
    """Create or update a product with all its variants. Says whether it is new."""
    if actor:
        audit.require(actor, Ability.WRITE_ORDERS)
    variants = {variant["sku"]: variant for variant in facts["variants"]}
    text = [facts["code"], facts["name"], *variants]
    text += [value for each in variants.values() for value in each.get("options", {}).values()]
    fields = {"name": facts["name"], "currency": facts["currency"], "words": _words(" ".join(text))}
    with transaction.atomic():
        product, is_new = Product.objects.update_or_create(code=facts["code"], defaults=fields)
        if taken := Variant.objects.filter(sku__in=variants).exclude(product=product).first():
            raise sku_taken(taken.sku, taken.product.code)
        product.variants.exclude(sku__in=variants).delete()
        Variant.objects.bulk_create(
            [Variant(product=product, **variant) for variant in variants.values()],
            update_conflicts=True,
            unique_fields=["sku"],
            update_fields=["options", "price", "stock"],
        )
        audit.record(actor, "product.created" if is_new else "product.updated", product)
    return product, is_new


def sku_taken(sku: str, code: str) -> Conflict:
    cause = _("The SKU %(sku)s belongs to another product, %(code)s.")
    return Conflict("sku_taken", cause % {"sku": sku, "code": code})


def find(query: str) -> QuerySet[Product]:
    """Those with the most of the query's terms first."""
    products = Product.objects.prefetch_related("variants")
    hits = [
        Case(When(words__contains=f" {term}", then=1), default=0)
        for term in _words(query).split()[:MOST_TERMS]
    ]
    if not hits:
        return products.order_by("name")
    ranked = products.annotate(hits=reduce(operator.add, hits))
    return ranked.filter(hits__gt=0).order_by("-hits", "name")


def siblings(sku: str) -> list[Variant]:
    """Every variant of the product that this SKU belongs to."""
    return list(Variant.objects.filter(product__variants__sku=sku).select_related("product"))


def stock_of(skus: list[str]) -> dict[str, int | None]:
    return dict(Variant.objects.filter(sku__in=skus).values_list("sku", "stock"))


def labels_in(order: Order) -> dict[str, str]:
    return {variant.sku: variant.label for variant in _ordered_in(order.pk)}


@prepared
def _ordered_in(order: Argument) -> QuerySet[Variant]:
    return Variant.objects.filter(sku__in=OrderLine.objects.filter(order=order).values("sku"))


def offer_for(line: LineState, wanted: str, currency: str) -> Offer:
    """The variant of the line's product that a SKU, or options such as "blue, L", mean."""
    variants = siblings(line.sku)
    if not variants or variants[0].product.currency != currency:
        cause = _("“%(name)s” is not in the catalogue in %(currency)s, so it cannot be exchanged.")
        raise Refusal("not_in_catalogue", cause % {"name": line.name, "currency": currency})
    words = set(terms(wanted))
    skus = (fold(wanted), fold(wanted).partition(" | ")[0])  # Or a whole row of find_products.
    found = [variant for variant in variants if fold(variant.sku) in skus] or [
        variant for variant in variants if words and words <= set(terms(str(variant)))
    ]
    if len(found) != 1:
        choices = "; ".join(f"{v.sku} ({v.label})" for v in (found or variants)[:30])
        cause = _("“%(wanted)s” does not name one variant of %(product)s: %(choices)s.")
        values = {"wanted": wanted, "product": variants[0].product, "choices": choices}
        raise Refusal("ambiguous_variant" if found else "variant_not_found", cause % values)
    return Offer(found[0].sku, str(found[0]), rounded(found[0].price, currency), found[0].stock)


def _words(text: str) -> str:
    singular = (term.removesuffix("s") or term for term in terms(text))
    return "".join(f" {term}" for term in dict.fromkeys(singular))
