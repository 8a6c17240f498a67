"""The first records of a file as a table, so that a person can see how it was read."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils import formats, timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from infrastructure.money import Money
from tickets.imports.sheets.layouts import Facts
from tickets.imports.sheets.results import Kind
from tickets.models import Article, Import, Order
from tickets.orders.facts import KNOWN_BY
from tickets.outcomes import Outcome

OUTCOMES = {
    Outcome.NEW: _("New"),
    Outcome.CHANGED: pgettext_lazy("of a record", "Changed"),
    Outcome.SAME: _("Unchanged"),
    Outcome.OLDER: _("Out of date"),
}


def _money(amount: str | None, facts: Facts) -> str:
    return str(Money(Decimal(amount), facts["currency"])) if amount else ""


def _customer(facts: Facts) -> str:
    contact = next(filter(None, map(facts.get, KNOWN_BY)), "")
    return " · ".join(filter(None, [facts.get("customer_name"), contact]))


def _placed(facts: Facts) -> str:
    """With the month in words, which shows whether it was taken for the day."""
    if at := facts.get("placed_at"):
        return formats.date_format(timezone.localtime(datetime.fromisoformat(at)))
    return ""


def _items(facts: Facts) -> str:
    return ", ".join(f"{line['quantity']} × {line['name']}" for line in facts["lines"])


def _variants(facts: Facts) -> str:
    return ", ".join(f"{v['sku']} {_money(v['price'], facts)}" for v in facts["variants"])


COLUMNS: dict[str, list[tuple[Any, Callable[[Facts], Any]]]] = {
    Kind.ORDERS: [
        (_("Order"), lambda facts: facts["number"]),
        (_("Customer"), _customer),
        (_("Placed"), _placed),
        (_("Status"), lambda facts: Order.Status(facts["status"]).label),
        (_("Items"), _items),
        (_("Total"), lambda facts: _money(facts["total"], facts)),
        (_("Refunded"), lambda facts: _money(facts.get("refunded"), facts)),
    ],
    Kind.CUSTOMERS: [
        (pgettext_lazy("of a person", "Name"), lambda facts: facts.get("name", "")),
        (_("Contacts"), lambda facts: ", ".join(each["value"] for each in facts["contacts"])),
    ],
    Kind.PRODUCTS: [
        (pgettext_lazy("of a product", "Code"), lambda facts: facts["code"]),
        (_("Product"), lambda facts: facts["name"]),
        (_("Variants"), _variants),
    ],
    Kind.ARTICLES: [
        (_("Title"), lambda facts: facts["title"]),
        (_("Language"), lambda facts: Article.Language(facts["language"]).label),
        (_("Public"), lambda facts: _("Yes") if facts.get("is_public") else ""),
        (_("Text"), lambda facts: facts["body"]),
    ],
}


def table(job: Import) -> dict[str, Any]:
    columns = COLUMNS[job.kind]
    rows = [
        (OUTCOMES[facts["outcome"]], [Truncator(cell(facts)).chars(90) for _name, cell in columns])
        for facts in job.shown.get("first", [])
    ]
    return {"header": [name for name, _cell in columns], "rows": rows}


def totals(job: Import) -> list[Money]:
    return [Money(Decimal(total), currency) for currency, total in job.shown.get("totals", [])]
