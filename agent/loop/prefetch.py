"""Reads what the model would otherwise spend its first calls asking for."""

import re
from typing import Any

from agent.providers import privacy
from agent.router import intents
from agent.runs import results
from agent.runs.work import Work
from agent.tools import Tool, knowledge, orders
from agent.workflows import mentions
from infrastructure.prepared import prefetch
from infrastructure.text import fold
from tickets.models import Order, OrderLine
from tickets.orders import references

LISTED, IN_FULL, PRODUCTS, ARTICLES = 8, 3, 3, 2
MESSAGES_READ, LINES_READ, LONGEST_READ = 3, 30, 4000
UNSEEN = "The shop is not answering. Say nothing about orders; hand over if they matter."
_OTHER_VARIANT = re.compile(r"exchang|swap|switch|instead|upgrade|variant|\b(?:size|colou?r)\b|换")


def for_inquiry(work: Work, words: list[str]) -> dict[str, list[str]]:
    """`words` are the conversation's messages, newest first."""
    if work.scope.blind:
        return {
            "details": [],
            "orders": [UNSEEN],
            "products": [],
            "articles": _articles(work, words),
        }
    listed = _read(work, orders.find_orders).get("orders", [])
    latest = "\n".join(words[:MESSAGES_READ])
    spoken_of = _spoken_of(work, latest) if listed else []
    numbers = [work.scope.shortest(order) for order in spoken_of]
    others = [line for line in listed if line.partition(" | ")[0] not in map(str, spoken_of)]
    articles = _articles(work, words)
    return {
        "details": [
            *filter(None, (_shown(work, orders.get_order, order_number=n) for n in numbers))
        ],
        "orders": others[:LISTED] + ["… find_orders has more."] * (len(others) > LISTED),
        "products": _products(work, spoken_of, latest),
        "articles": articles,
    }


def _articles(work: Work, words: list[str]) -> list[str]:
    query = privacy.masked(words[0])[:2000]
    articles = _read(work, knowledge.search_knowledge, query=query).get("articles", [])
    return [
        f"{article['title']} ({article['url']}): {article['excerpt']}"
        for article in articles[:ARTICLES]
        if article["answers"] or intents.QUESTION in work.intents or article is articles[0]
    ]


def _spoken_of(work: Work, text: str) -> list[Order]:
    numbers = references.numbers_in(text)
    if named := work.scope.orders_keyed(numbers):
        return sorted(named, key=lambda order: numbers.index(order.key))[:IN_FULL]
    recent = prefetch(work.scope.newest_orders(LISTED), "lines")
    return [order for order in recent if len(recent) == 1 or _lines_named(order, text)][:IN_FULL]


def _products(work: Work, spoken_of: list[Order], text: str) -> list[str]:
    if not _OTHER_VARIANT.search(fold(text)):
        return []
    skus = {line.name: line.sku for order in spoken_of for line in _lines_named(order, text)}
    shown = (_shown(work, orders.find_products, query=sku) for sku in [*skus.values()][:PRODUCTS])
    return list(filter(None, shown))


def _lines_named(order: Order, text: str) -> list[OrderLine]:
    lines = list(order.lines.all())[:LINES_READ]
    named = mentions.roles([line.name for line in lines], text[:LONGEST_READ])
    return [line for line in lines if line.name in named]


def _shown(work: Work, tool: Tool, **arguments: Any) -> str:
    result = _read(work, tool, **arguments)
    return results.shown(result, work.steps[-1].result_id) if any(result.values()) else ""


def _read(work: Work, tool: Tool, **arguments: Any) -> dict[str, Any]:
    if not (work.scope.actor.role.may_ask(tool.name) and all(arguments.values())):
        return {}
    result = work.call(tool.name, arguments, prefetched=True)
    return {} if work.steps[-1].failed else result
