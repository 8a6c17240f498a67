"""What one message asks for: the classifier proposes, part by part, and the wording guards."""

import re
from dataclasses import dataclass, field
from operator import attrgetter

from agent.router import cues, features, spelling, wording
from agent.router.intents import (
    CANCEL_ORDER,
    CHANGE_ADDRESS,
    COMPLAINT,
    ORDER_CHANGES,
    ORDER_STATUS,
    OTHER,
    QUESTION,
    REFUND,
    RETURN_OR_EXCHANGE,
    TECHNICAL_FAULT,
    WANTS_HUMAN,
)
from agent.router.learning import Learned
from agent.router.lessons import BACKGROUND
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
SURE_BESIDE = 0.75
"""The share that it needs when the rest of the message does not bear it out."""
SURE_IF_IMPLIED = 0.9
"""The share at which a request without the usual words outweighs the rest of the message."""
RIVAL = 0.25
"""The share at which a cancellation casts doubt on a status question."""
MOST_PARTS, MOST_INTENTS = 24, 3

_ASKED_FOR = ORDER_CHANGES | {WANTS_HUMAN}
_ANOTHER_MATTER = (
    r"\b(?:also|separately|secondly|second(?=[,:])|additionally|in addition|by the way|btw"
    r"|(?:another|other|one more|second) (?:thing|question|issue)|plus(?=,)"
    r"|while (?:you|i)\S* (?:\w+ )?(?:at it|here|have you)"
    r"|on (?:another|a separate|a different) note|unrelated|meanwhile|p\.?s)\b"
    r"|另外|还有|顺便|此外|同时|第二"
)
_SEAM = re.compile(
    rf"(?:,|\band\b|\bbut\b) ?(?={_ANOTHER_MATTER})"
    r"|,? \b(?:and|but|then) (?=(?:please|pls|can|could|would|i(?:'d)? (?:want|need|like|would)"
    r"|cancel|refund|return|exchange|change|update|tell me|let me know|where|when|what|how"
    r"|do you|scrap|stop|send|is|has)\b)|, (?=(?:i )?(?:just|only) )|,(?=我?只|就想)"
    r"|(?<=\d), (?=cancel|refund|return|exchange|change|where)|,(?=再帮|并且|然后|订单)"
    r"| (?=另外|还有|顺便|[2-3]\) )"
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
        return bool(re.match(f"{opening}(?:{_ANOTHER_MATTER})|and .*\\?", self.words))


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


@dataclass(frozen=True)
class _Part:
    words: str
    place: int
    shares: dict[str, float]
    stances: dict[str, set[Stance]]

    def finding(self, intent: str, confidence: float) -> Finding:
        return Finding(intent, confidence, self.words, self.place)

    def asks_for(self, intent: str) -> bool:
        return Stance.MEANT in self.stances.get(intent, ())


def understand(text: str, learned: Learned, leaning: Leaning) -> Understanding:
    parts = [_read(words, place, learned, leaning) for place, words in enumerate(_parts(text))]
    result = _what_is_not_meant(parts)
    telling = [part for part in parts if part.shares.get(BACKGROUND, 0) < SURE]
    gist = " ".join(part.words for part in telling or parts)
    whole = telling[0].shares if len(telling) == 1 else leaning.applied_to(learned.shares(gist))
    ruled_out = result.denied | {BACKGROUND}
    each = [one for part in telling if (one := _best(part, whole, ruled_out))]
    main = _requests(each, parts) or _main_matter(telling, whole, ruled_out, leaning)
    if not telling and leaning.names_awaited_order and not result.unmeant:
        main = [Finding(ORDER_STATUS, SURE, gist)]
    if not (main or leaning.names_awaited_order or any(map(_asks_for_a_change, parts))):
        result.if_answered = _possible_question(gist, whole.get(QUESTION, 0))
    besides = [one for one in each if main and all(_is_beside(one, other) for other in main)]
    firsts: dict[str, Finding] = {}
    for one in sorted(main + besides, key=attrgetter("place")):
        firsts.setdefault(one.intent, one)
    if COMPLAINT in firsts:
        firsts.pop(WANTS_HUMAN, None)  # A complaint goes to a supervisor anyway.
    if len(firsts) > 1:
        firsts.pop(OTHER, None)
    result.findings = list(firsts.values())[:MOST_INTENTS]
    return result


def _parts(text: str) -> list[str]:
    sentences = map(spelling.mended, wording.sentences(text))
    parts = [part.strip() for sentence in sentences for part in _split(sentence)]
    parts = [part for part in parts if re.search(r"\w", part)] or [""]
    # Many short lines cost no more than a few long ones.
    return parts if len(parts) <= MOST_PARTS else _most_telling(parts)


def _split(sentence: str) -> list[str]:
    # A condition governs its whole sentence.
    return [sentence] if wording.supposes(sentence) else _SEAM.split(sentence)


def _most_telling(parts: list[str]) -> list[str]:
    ranked = sorted(range(len(parts)), key=lambda at: not cues.asks_anything(parts[at]))
    return [parts[at] for at in sorted(ranked[:MOST_PARTS])]


def _read(words: str, place: int, learned: Learned, leaning: Leaning) -> _Part:
    """The classifier cannot see denials or conditions, so what they govern is kept from it."""
    stances = {
        intent: found
        for intent, pattern in cues.ASKING.items()
        if (found := wording.stances(pattern, words))
    }
    for intent, found in stances.items():
        if Stance.DENIED in found:
            words = wording.without_denied(cues.ASKING[intent], words)
    letters = re.findall(r"[^\W\d_]", features.NUMBER.sub("", words))
    if len(letters) < 2 or wording.only_calls(words):
        return _Part(words, place, {BACKGROUND: 1}, stances)
    asked = [intent for intent, found in stances.items() if Stance.MEANT in found]
    shares = leaning.applied_to(learned.shares(words), asked)
    is_supposed = wording.supposes(words)
    for intent in _ASKED_FOR:
        is_unmeant = Stance.MEANT not in stances[intent] if intent in stances else is_supposed
        if is_unmeant or cues.only_looks_like(intent, words):
            share = shares.pop(intent, 0)
            if _asks_what_if(words):
                shares[QUESTION] += share
    return _Part(words, place, shares, stances)


def _what_is_not_meant(parts: list[_Part]) -> Understanding:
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


def _asks_what_if(words: str) -> bool:
    asks = re.search(r"\?|吗|\b(?:can|could|will|would|do) (?:i|you|we)\b|\bwhat", words)
    return bool(asks) and wording.supposes(words)


def _best(part: _Part, whole: dict[str, float], ruled_out: set[str]) -> Finding | None:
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


def _requests(found: list[Finding], parts: list[_Part]) -> list[Finding]:
    """Those in plain words, or failing them the clearest that is implied."""
    asked = [one for one in found if one.intent in _ASKED_FOR]
    if plain := [one for one in asked if parts[one.place].asks_for(one.intent)]:
        return _distinct(plain)
    implied = [one for one in asked if one.confidence >= SURE_IF_IMPLIED]
    return sorted(implied, key=attrgetter("confidence"))[-1:]


def _main_matter(
    parts: list[_Part], whole: dict[str, float], ruled_out: set[str], leaning: Leaning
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
    if any(map(_asks_for_a_change, parts)) and best.intent in (ORDER_STATUS, TECHNICAL_FAULT):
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


def _asks_for_a_change(part: _Part) -> bool:
    return any(map(part.asks_for, ORDER_CHANGES & {*part.shares}))


def _distinct(requests: list[Finding]) -> list[Finding]:
    """Cancelling and returning bring the money back, so asking for that too is no new request."""
    ways_out = [one for one in requests if one.intent in (CANCEL_ORDER, RETURN_OR_EXCHANGE)]
    return [
        one
        for one in requests
        if one.intent != REFUND or all(_is_another_order(one, other) for other in ways_out)
    ]


def _is_beside(one: Finding, main: Finding) -> bool:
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
