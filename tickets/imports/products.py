"""Products from a file. It may hold only some of a product's variants, so it removes none."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from accounts.models import User
from infrastructure.refusals import Refusal
from tickets.imports.sheets.layouts import Facts
from tickets.models import Product, Variant
from tickets.orders import catalogue
from tickets.outcomes import Outcome


def foresee(batch: Sequence[Facts]) -> list[Outcome | Refusal]:
    return [outcome for outcome, _facts in _planned(batch)]


def apply(
    actor: User | None, batch: Sequence[Facts], imported_at: datetime
) -> list[Outcome | Refusal]:
    outcomes = []
    for outcome, facts in _planned(batch):
        try:
            if outcome in (Outcome.NEW, Outcome.CHANGED):
                catalogue.record(actor, facts)
        except Refusal as refusal:
            outcome = refusal
        outcomes.append(outcome)
    return outcomes


def _planned(batch: Sequence[Facts]) -> list[tuple[Outcome | Refusal, Facts]]:
    rows = Product.objects.filter(code__in=[facts["code"] for facts in batch])
    known = {product.code: _facts_of(product) for product in rows.prefetch_related("variants")}
    skus = [variant["sku"] for facts in batch for variant in facts["variants"]]
    owners = dict(Variant.objects.filter(sku__in=skus).values_list("sku", "product__code"))
    return [_plan(facts, known.get(facts["code"]), owners) for facts in batch]


def _plan(
    facts: Facts, known: Facts | None, owners: dict[str, str]
) -> tuple[Outcome | Refusal, Facts]:
    variants = {variant["sku"]: variant for variant in known["variants"]} if known else {}
    for variant in facts["variants"]:
        sku = variant["sku"]
        if owners.get(sku, facts["code"]) != facts["code"]:
            return catalogue.sku_taken(sku, owners[sku]), facts
        said = {name: value for name, value in variant.items() if value not in (None, {})}
        variants[sku] = variants.get(sku, {}) | said
    if known and known["currency"] != facts["currency"] and len(variants) > len(facts["variants"]):
        cause = _("To change a product's currency, give the price of each of its variants.")
        return Refusal("prices_missing", cause), facts
    whole = facts | {"variants": list(variants.values())}
    return Outcome.of(is_new=not known, is_changed=whole != known), whole


def _facts_of(product: Product) -> Facts:
    variants = [
        {"sku": each.sku, "options": each.options, "price": each.price, "stock": each.stock}
        for each in product.variants.all()
    ]
    fields = {"code": product.code, "name": product.name, "currency": product.currency}
    return fields | {"variants": variants}
