"""What staff read of a run's tool results. A model reads the results themselves."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agent.models import Step
from agent.tools import TOOLS, knowledge, orders, steering, tickets
from infrastructure.languages import retold
from infrastructure.money import Money
from infrastructure.text import one_line
from tickets.models import Order, Ticket

Result = dict[str, Any]

MOST_LINES, MOST_A_CALL, MOST_VALUES, LONGEST = 8, 3, 6, 200
MALFORMED = ("invalid_arguments", "invalid_json")
LISTED_ORDER = re.compile(
    r"(?P<number>.+?) \| (?P<status>\w+) \| [\d-]+ \| paid (?P<paid>[\d.]+) (?P<currency>\w+)"
    r"(?: \| refunded (?P<refunded>[\d.]+))?"
)
"""As `orders.one_line` writes it for a customer's run."""


def of(calls: Sequence[Step]) -> list[str]:
    """The last few things that these calls found, each once."""
    found = [(step.name, _lines(step)[:MOST_A_CALL]) for step in calls]
    fruitful = {name for name, lines in found if lines}
    told = [
        Truncator(one_line(line[: 10 * LONGEST])).chars(LONGEST)
        for name, lines in found
        for line in lines or ([str(NOTHING[name])] if name in NOTHING.keys() - fruitful else [])
    ]
    return list(dict.fromkeys(told))[-MOST_LINES:]


def _lines(step: Step) -> list[str]:
    result = step.answered
    if step.failed and result["code"] in MALFORMED:
        return [_("The assistant made a mistake in asking for “%s”.") % TOOLS.label(step.name)]
    if step.failed:
        return [retold(result["cause"])]
    if step.name in READERS:
        return list(READERS[step.name](result))
    if step.name in steering.NAMES or result.get("status") == "STAGED":
        return []
    return [_of_another_tool(step.name, result.get("result", result))]


def _order(facts: Result) -> str:
    values = {"number": facts["number"], "status": Order.Status(facts["status"]).label.lower()}
    for name in ("paid", "refunded"):
        values[name] = Money(Decimal(facts.get(name) or 0), facts["currency"])
    if values["refunded"]:
        return (
            _("Order %(number)s is %(status)s, with %(paid)s paid and %(refunded)s refunded.")
            % values
        )
    return _("Order %(number)s is %(status)s, with %(paid)s paid.") % values


def _listed_orders(result: Result) -> Iterator[str]:
    for line in result["orders"]:
        if facts := LISTED_ORDER.match(line):
            yield _order(facts.groupdict())


def _order_in_full(result: Result) -> Iterator[str]:
    yield _order(result)
    if result.get("chargeback"):
        yield _("Order %s is under a chargeback.") % result["number"]
    for parcel in result.get("parcels", []):
        known = filter(None, map(parcel.get, ("carrier", "tracking_number", "status")))
        if details := ", ".join(known):
            values = {"number": result["number"], "details": details}
            yield _("Order %(number)s has a parcel (%(details)s).") % values


def _products(result: Result) -> Iterator[str]:
    for product in result["products"]:
        if product.get("in_stock") and product.get("out_of_stock"):
            values = {"name": product["name"], "variants": ", ".join(product["out_of_stock"])}
            yield _("%(name)s is in stock, except for %(variants)s.") % values
        elif product.get("in_stock"):
            yield _("%(name)s is in stock.") % product
        else:
            yield _("%(name)s is out of stock.") % product


def _articles(result: Result) -> Iterator[str]:
    for article in result["articles"]:
        if article["answers"]:
            yield _("The article “%s” may answer this.") % article["title"]


def _tickets(result: Result) -> Iterator[str]:
    for ticket in result["tickets"]:
        name = f"#{ticket['ticket_id']} {ticket['title']}".strip()
        values = {"ticket": name, "status": Ticket.Status(ticket["status"]).label.lower()}
        yield _("Ticket %(ticket)s (%(status)s)") % values


def _of_another_tool(name: str, answer: Any) -> str:
    """Its shape is unknown, so only what is simple is told."""
    if isinstance(answer, dict):
        simple = [(key, value) for key, value in answer.items() if _is_simple(value)]
        answer = ", ".join(f"{k.replace('_', ' ')} {value}" for k, value in simple[:MOST_VALUES])
    values = {"tool": TOOLS.label(name), "answer": answer}
    if _is_simple(answer):
        return _("“%(tool)s” answered: %(answer)s") % values
    return _("The answer of “%(tool)s” is in the trace.") % values


def _is_simple(value: Any) -> bool:
    return isinstance(value, str | int | float) and value != ""


READERS: dict[str, Callable[[Result], Iterator[str]]] = {
    orders.find_orders.name: _listed_orders,
    orders.get_order.name: _order_in_full,
    orders.find_products.name: _products,
    knowledge.search_knowledge.name: _articles,
    tickets.find_tickets.name: _tickets,
    steering.finish_subtask.name: lambda result: iter([result["conclusion"]]),
}
NOTHING = {
    orders.find_orders.name: gettext_lazy("No order was found."),
    orders.find_products.name: gettext_lazy("No product was found."),
    knowledge.search_knowledge.name: gettext_lazy("No article answers this."),
    tickets.find_tickets.name: gettext_lazy("No ticket was found."),
}
