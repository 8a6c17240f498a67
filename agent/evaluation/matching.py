"""Whether what a case wants is there, however the assistant happened to write it."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from agent.evaluation.format import Action
from infrastructure.text import fold, one_line
from tickets.models.orders import order_key

_ORNAMENT = re.compile(r"(?<=\d)(?:,(?=\d{3}(?!\d))|\.0+(?!\d))|(?<=\d\.\d)0(?!\d)|\*\*")


def says(text: str, phrase: str) -> bool:
    """A number must be whole: 49 is in $49.00, and not in 149 or 49.50."""
    words = _plain(phrase) or phrase
    before = r"(?<!\d)(?<!\d\.)" if words[:1].isdecimal() else ""
    after = r"(?!\d|\.\d)" if words[-1:].isdecimal() else ""
    return bool(re.search(before + re.escape(words) + after, _plain(text)))


def _plain(text: str) -> str:
    """$1,200.00 reads as $1200, and bold words as any others."""
    return _ORNAMENT.sub("", one_line(fold(text)))


def is_like(wanted: Action, action: dict[str, Any]) -> bool:
    return wanted.tool == action["tool"] and holds(wanted.arguments, action["arguments"])


def are_just(wanted: Sequence[Action], actions: Sequence[dict[str, Any]]) -> bool:
    return _pair_off(wanted, actions, is_like, lambda action: action.optional)


def holds(wanted: Any, value: Any, name: str = "") -> bool:
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(
            value.get(key) is not None and holds(each, value[key], key)
            for key, each in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(value, list) and _pair_off(wanted, value, holds, lambda _each: False)
    if name == "order_number":
        return order_key(str(wanted)) == order_key(str(value))
    if name in ("item", "new_item"):
        sku, _space, title = str(value).partition(" (")
        return fold(str(wanted)) in (fold(sku), fold(title.removesuffix(")")))
    try:
        return Decimal(str(wanted)) == Decimal(str(value))
    except InvalidOperation:
        return says(str(value), str(wanted))


def _pair_off(
    wanted: Sequence[Any],
    found: Sequence[Any],
    fits: Callable[[Any, Any], bool],
    is_optional: Callable[[Any], bool],
) -> bool:
    """Each of `found` answers one of `wanted`, in any order."""
    if not found or len(found) > len(wanted):
        return not found and all(map(is_optional, wanted))
    return any(
        _pair_off([*wanted[:at], *wanted[at + 1 :]], found[1:], fits, is_optional)
        for at, each in enumerate(wanted)
        if fits(each, found[0]) and each not in wanted[:at]
    )
