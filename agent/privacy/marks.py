"""The words by which a customer is recognised in text that is not theirs."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from infrastructure.text import HAN, one_line
from tickets.changes import ERASED
from tickets.models import Contact, Customer
from tickets.models.orders import address_text

LATEST_ORDERS, AROUND = 50, 40
FEWEST_DIGITS, SHORTEST_STREET = 7, 8
_ANYBODYS = re.compile(r".{0,3}|[A-Za-z]{0,11}|\d{0,6}")
"""A marketplace name that could be a plain word or a sum."""
_LETTER = rf"[^\W_{HAN}]"
_SPACE = r"(?:\s+|\+|%20)"


class Marks:
    """A name counts only if it is a full one, and no other customer's: "Mark" is anybody's."""

    def __init__(self, customer: Customer) -> None:
        contacts = list(customer.contacts.values_list("kind", "value"))
        self.contacts = {value for _kind, value in contacts}
        self.emails = [value for kind, value in contacts if kind == Contact.Kind.EMAIL]
        phones = [
            value
            for kind, value in contacts
            if kind == Contact.Kind.PHONE and len(value.lstrip("+")) >= FEWEST_DIGITS
        ]
        handles = [
            value
            for kind, value in contacts
            if kind == Contact.Kind.MARKETPLACE and not _ANYBODYS.fullmatch(value)
        ]
        phrases = sorted({*handles, *_names(customer), *_streets(customer)}, key=len, reverse=True)
        self.words = [*self.emails, *phones, *phrases]
        patterns = [*map(_email, self.emails), *map(_phone, phones), *map(_phrase, phrases)]
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
        self._has_phone = re.compile("|".join(map(_phone, phones)) or "(?!)").search
        self._clues = {
            max(re.split(r"[\s@]", each.lower()), key=len) for each in (*self.emails, *phrases)
        }

    def are_in(self, value: Any) -> bool:
        """In a text, or anywhere in a value from JSON."""
        text = "\0".join(_texts(value))
        lowered = text.lower()
        # The pattern is many times slower than these two.
        may_be = any(clue in lowered for clue in self._clues) or self._has_phone(text)
        return bool(may_be and self._pattern.search(text))

    def removed_from(self, value: Any, only: Collection[str] = ()) -> Any:
        """`only` names the fields that hold free text, where others hold codes and amounts."""
        if isinstance(value, dict):
            return {k: self.removed_from(v, () if k in only else only) for k, v in value.items()}
        if isinstance(value, list):
            return [self.removed_from(item, only) for item in value]
        return self._pattern.sub(ERASED, value) if isinstance(value, str) and not only else value

    def excerpt(self, value: Any) -> str:
        text = " · ".join(filter(None, _texts(value)))
        match = self._pattern.search(text)
        return (
            one_line(text[max(0, match.start() - AROUND) : match.end() + AROUND]) if match else ""
        )


def _names(customer: Customer) -> list[str]:
    name = one_line(customer.name)
    is_full = " " in name or re.fullmatch(f"[{HAN}·]{{2,}}", name)
    namesakes = Customer.objects.filter(name__iexact=name).exclude(pk=customer.pk)
    return [name] if is_full and not namesakes.exists() else []


def _streets(customer: Customer) -> Iterator[str]:
    """The parts of their addresses that have both a number and words, unlike a town."""
    latest = customer.orders.order_by("-placed_at")[:LATEST_ORDERS]
    for address, done_here in latest.values_list("shipping_address", "done_here"):
        for text in (address_text(address), *done_here.get("old_addresses", [])):
            for part in map(one_line, re.split("[,，\n]", text)):
                has_both = re.search(r"\d", part) and re.search(r"[^\W\d]{3}", part)
                if has_both and len(part) >= SHORTEST_STREET:
                    yield part


def _email(address: str) -> str:
    """Not as the end of another's, nor as its start."""
    spelled = re.escape(address).replace("@", "(?:@|%40)")
    return rf"(?<![a-z\d._+-]){spelled}(?![a-z\d-]|\.[a-z\d])"


def _phone(number: str) -> str:
    first, *rest = list(number.lstrip("+"))
    return (
        rf"{first}(?<!\d{first})" + "".join(rf"[ ().-]{{0,2}}{each}" for each in rest) + r"(?!\d)"
    )


def _phrase(phrase: str) -> str:
    """Chinese puts no spaces between words."""
    before = f"(?<!{_LETTER})" if re.match(_LETTER, phrase[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, phrase[-1]) else ""
    return before + _SPACE.join(map(re.escape, phrase.split())) + after


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
