"""What one message asks for: the classifier proposes, part by part, and the wording guards."""

from dataclasses import dataclass, field
from operator import attrgetter

from agent.router import cues
from agent.router.findings import Finding, distinct, is_beside
from agent.router.intents import (
    CANCEL_ORDER,
    COMPLAINT,
    ORDER_CHANGES,
    ORDER_STATUS,
    OTHER,
    QUESTION,
    REFUND,
    TECHNICAL_FAULT,
    WANTS_HUMAN,
)
from agent.router.learning import Learned
from agent.router.lessons import BACKGROUND
from agent.router.parts import ASKED_FOR, Part, parts_of
from agent.router.sender import Leaning
from agent.router.wording import Stance
from tickets.orders import references

SURE = 0.55
"""The share that an intent needs when nothing but the classifier speaks for it."""
SURE_OF = {
    **dict.fromkeys((COMPLAINT, TECHNICAL_FAULT, WANTS_HUMAN), 0.6),
    **dict.fromkeys(ORDER_CHANGES, 0.7),
}
"""A needless ticket or change to an order costs more than a needless link, so these need more."""
SURE_IF_BORNE_OUT = 0.35
"""The share that it needs when the customer uses the words for it, or names an awaited order."""
SURE_IF_ANSWERED, SURE_IF_UNANSWERED = 0.15, 0.9
"""Anything can be put as a question, so the share that one needs depends on the articles."""
SURE_IF_IMPLIED = 0.9
"""The share at which a request without the usual words outweighs the rest of the message."""
RIVAL = 0.25
"""The share at which a cancellation casts doubt on a status question."""
MOST_INTENTS = 3


@dataclass
class Understanding:
    findings: list[Finding] = field(default_factory=list)
    """In the order they were said. Empty if the classifier is unsure."""
    denied: set[str] = field(default_factory=set)
    """What the customer says that they do not want."""
    unmeant: set[str] = field(default_factory=set)
    """What they mention only to deny it or suppose it."""
    if_answered: Finding | None = None
    """A question too unsure to stand, unless an article answers it."""


def understand(text: str, learned: Learned, leaning: Leaning) -> Understanding:
    parts = parts_of(text, learned, leaning)
    result = _what_is_not_meant(parts)
    telling = [part for part in parts if part.shares.get(BACKGROUND, 0) < SURE]
    gist = " ".join(part.words for part in telling or parts)
    whole = telling[0].shares if len(telling) == 1 else leaning.applied_to(learned.shares(gist))
    ruled_out = result.denied | {BACKGROUND}
    each = [one for part in telling if (one := _best(part, whole, ruled_out))]
    main = _requests(each, parts) or _main_matter(telling, whole, ruled_out, leaning)
    if not telling and leaning.names_awaited_order and not result.unmeant:
        main = [Finding(ORDER_STATUS, SURE, gist)]
    if not (main or leaning.names_awaited_order or any(p.asks_for_a_change for p in parts)):
        result.if_answered = _possible_question(gist, whole.get(QUESTION, 0))
    besides = [one for one in each if main and all(is_beside(one, other) for other in main)]
    firsts: dict[str, Finding] = {}
    for one in sorted(main + besides, key=attrgetter("place")):
        firsts.setdefault(one.intent, one)
    if COMPLAINT in firsts:
        firsts.pop(WANTS_HUMAN, None)  # A complaint goes to a supervisor anyway.
    if len(firsts) > 1:
        firsts.pop(OTHER, None)
    result.findings = list(firsts.values())[:MOST_INTENTS]
    return result


def _what_is_not_meant(parts: list[Part]) -> Understanding:
    result, meant = Understanding(), set()
    for part in parts:
        for intent, stances in part.stances.items():
            if Stance.MEANT in stances:
                meant.add(intent)
                result.denied.discard(intent)
            elif intent in ORDER_CHANGES:
                result.unmeant.add(intent)
                if Stance.DENIED in stances:
                    result.denied.add(intent)
    result.unmeant = result.unmeant - meant | result.denied
    return result


def _best(part: Part, whole: dict[str, float], ruled_out: set[str]) -> Finding | None:
    """What the part says alone. A message that as a whole is about something else weakens it."""
    shares = {key: share for key, share in part.shares.items() if key not in ruled_out}
    if REFUND in shares and part.asks_for(REFUND) and cues.speaks_of(part.words, "not_here"):
        # That the parcel is missing is their reason, and no rival to what they ask for.
        shares[REFUND] += shares.pop(ORDER_STATUS, 0)
    intent = max(shares, key=shares.__getitem__)
    confidence = shares[intent]
    if intent in ORDER_CHANGES and part.asks_for(intent):
        # "Refund or replace it" divides the vote, and leaves no doubt that something is asked.
        confidence = sum(shares.get(key, 0) for key in ORDER_CHANGES)
    if whole is not part.shares and whole.get(OTHER, 0) >= SURE:
        confidence *= 1 - whole[OTHER]
    needed = SURE_IF_BORNE_OUT if part.asks_for(intent) else SURE_OF.get(intent, SURE)
    return part.finding(intent, confidence) if intent != OTHER and confidence >= needed else None


def _requests(found: list[Finding], parts: list[Part]) -> list[Finding]:
    """Those in plain words, or failing them the clearest that is implied."""
    asked = [one for one in found if one.intent in ASKED_FOR]
    if plain := [one for one in asked if parts[one.place].asks_for(one.intent)]:
        return distinct(plain)
    implied = [one for one in asked if one.confidence >= SURE_IF_IMPLIED]
    return sorted(implied, key=attrgetter("confidence"))[-1:]


def _main_matter(
    parts: list[Part], whole: dict[str, float], ruled_out: set[str], leaning: Leaning
) -> list[Finding]:
    """With no request, the clearest part and the whole message have a vote each."""
    votes = (
        part.finding(intent, (share + whole.get(intent, 0)) / 2)
        for part in parts
        for intent, share in part.shares.items()
        if intent not in ruled_out
    )
    best = max(votes, key=attrgetter("confidence"), default=Finding(OTHER, 0))
    words = " ".join(part.words for part in parts)
    if any(p.asks_for_a_change for p in parts) and best.intent in (ORDER_STATUS, TECHNICAL_FAULT):
        return []  # That is only the reason for a request, which the classifier is unsure of.
    if best.intent == QUESTION:
        is_sure = best.confidence >= SURE_IF_UNANSWERED and cues.speaks_of(words, "the_shop")
        return [best] if is_sure else []
    if best.intent == ORDER_STATUS and not cues.speaks_of(words, "whereabouts", "not_here"):
        # An awaited order is also the one that people amend or call off, in endless ways.
        rival = max(part.shares.get(CANCEL_ORDER, 0) for part in parts)
        is_sure = best.confidence >= SURE and rival < RIVAL and not cues.speaks_of(words, "regret")
        return [best] if is_sure else []
    is_awaited = best.intent == ORDER_STATUS and leaning.names_awaited_order
    needed = SURE_IF_BORNE_OUT if is_awaited else SURE_OF.get(best.intent, SURE)
    return [best] if best.confidence >= needed else []


def _possible_question(words: str, share: float) -> Finding | None:
    """No article settles a matter of one order."""
    needed = SURE_IF_ANSWERED if cues.speaks_of(words, "the_shop") else SURE
    is_possible = share >= needed and not references.numbers_in(words)
    return Finding(QUESTION, share, words) if is_possible else None
