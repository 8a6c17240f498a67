"""Keeps what customers should not have pasted from reaching a provider."""

from functools import cache
from hashlib import sha256
from typing import Any

from django.db.models import Q

from agent.providers.answers import ChatMessage
from infrastructure import masking
from tickets.models import Order, Shipment

MOST_LOOKUPS, MOST_KNOWN = 50, 10_000

_harmless: set[bytes] = set()
"""A run sends most of its messages again at each step. Digests, so that no words linger here."""


def masked(text: str) -> str:
    """Call it before shortening a text, since a part of a secret is no longer recognised."""

    @cache
    def is_ours(written: str, groups: tuple[str, ...]) -> bool:
        return is_ours.cache_info().currsize < MOST_LOOKUPS and _is_ours(written, groups)

    return masking.masked(text, lambda number: is_ours(number.written, number.groups))


def masked_message(message: ChatMessage) -> ChatMessage:
    content: Any = message.get("content")
    if isinstance(content, list):
        parts = [p | {"text": masked(p["text"])} if "text" in p else p for p in content]
        return message | {"content": parts}
    if not content or _has_no_secret(content):
        return message
    return message | {"content": masked(content)}


def _has_no_secret(text: str) -> bool:
    digest = sha256(text.encode()).digest()
    if digest not in _harmless:
        if masking.masked(text) != text:
            return False
        if len(_harmless) >= MOST_KNOWN:
            _harmless.clear()
        _harmless.add(digest)
    return True


def _is_ours(written: str, groups: tuple[str, ...]) -> bool:
    """One long number in ten passes for a card's, and so does a list of four order numbers."""
    spellings = {written, "".join(groups)}
    keys = set(Order.objects.filter(key__in={*spellings, *groups}).values_list("key", flat=True))
    if keys & spellings or keys >= set(groups):
        return True
    # By its end, since carriers put letters before the digits.
    ends = (Q(tracking_number__endswith=spelling) for spelling in spellings)
    return Shipment.objects.filter(Q(*ends, _connector=Q.OR)).exists()
