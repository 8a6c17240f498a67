"""What a part of a message asks for, and whether two such findings are separate matters."""

import re
from dataclasses import dataclass
from operator import attrgetter

from agent.router import cues, wording
from agent.router.intents import (
    CANCEL_ORDER,
    CHANGE_ADDRESS,
    COMPLAINT,
    ORDER_CHANGES,
    ORDER_STATUS,
    QUESTION,
    REFUND,
    RETURN_OR_EXCHANGE,
    TECHNICAL_FAULT,
)
from tickets.orders import references

SURE_BESIDE = 0.75
"""The share that it needs when the rest of the message does not bear it out."""
ANOTHER_MATTER = (
    r"\b(?:also|separately|secondly|second(?=[,:])|additionally|in addition|by the way|btw"
    r"|(?:another|other|one more|second) (?:thing|question|issue)|plus(?=,)"
    r"|while (?:you|i)\S* (?:\w+ )?(?:at it|here|have you)"
    r"|on (?:another|a separate|a different) note|unrelated|meanwhile|p\.?s)\b"
    r"|另外|还有|顺便|此外|同时|第二"
)


@dataclass(frozen=True)
class Finding:
    intent: str
    confidence: float
    words: str = ""
    """The part of the message that it rests on."""
    place: int = 0

    @property
    def stands_apart(self) -> bool:
        # "It also leaks" goes on with the same matter.
        opening = r"(?:(?:oh|and|but|i|i'd|can you|could you|please)\W{1,2}){0,3}"
        return bool(re.match(f"{opening}(?:{ANOTHER_MATTER})|and .*\\?", self.words))


def distinct(requests: list[Finding]) -> list[Finding]:
    """Cancelling and returning bring the money back, so asking for that too is no new request."""
    ways_out = [one for one in requests if one.intent in (CANCEL_ORDER, RETURN_OR_EXCHANGE)]
    return [
        one
        for one in requests
        if one.intent != REFUND or all(_is_another_order(one, other) for other in ways_out)
    ]


def is_beside(one: Finding, main: Finding) -> bool:
    """Whether this is a matter of its own, and not the reason for the main one."""
    if one.intent == main.intent:
        return False
    if one.intent == COMPLAINT and any(wording.requests(cues.ASKING[COMPLAINT], one.words)):
        return True
    if one.intent == REFUND and not _is_another_order(one, main) and main.intent in ORDER_CHANGES:
        return False
    if max(one, main, key=attrgetter("place")).stands_apart or _is_another_order(one, main):
        return one.intent != COMPLAINT or one.stands_apart
    if one.confidence < SURE_BESIDE:
        return False
    if one.intent == QUESTION:
        return one.place > main.place and cues.speaks_of(one.words, "offers")
    # Neither a late parcel nor a fault is a reason to change an address.
    is_asked = bool(re.search(r"\?|吗|\b(?:when|where) (?:is|will|are)", one.words))
    is_unrelated = main.intent == CHANGE_ADDRESS and one.intent in (ORDER_STATUS, TECHNICAL_FAULT)
    return is_unrelated and is_asked


def _is_another_order(one: Finding, other: Finding) -> bool:
    ours, theirs = (set(references.numbers_in(finding.words)) for finding in (one, other))
    return bool(ours and theirs and ours != theirs)
