"""Cuts a message where its requests may divide, and has the classifier judge each part."""

import re
from dataclasses import dataclass

from agent.router import cues, features, spelling, wording
from agent.router.findings import ANOTHER_MATTER, Finding
from agent.router.intents import (
    ORDER_CHANGES,
    QUESTION,
    WANTS_HUMAN,
)
from agent.router.learning import Learned
from agent.router.lessons import BACKGROUND
from agent.router.sender import Leaning
from agent.router.wording import Stance

MOST_PARTS = 24
ASKED_FOR = ORDER_CHANGES | {WANTS_HUMAN}

_SEAM = re.compile(
    rf"(?:,|\band\b|\bbut\b) ?(?={ANOTHER_MATTER})"
    r"|,? \b(?:and|but|then) (?=(?:please|pls|can|could|would|i(?:'d)? (?:want|need|like|would)"
    r"|cancel|refund|return|exchange|change|update|tell me|let me know|where|when|what|how"
    r"|do you|scrap|stop|send|is|has)\b)|, (?=(?:i )?(?:just|only) )|,(?=我?只|就想)"
    r"|(?<=\d), (?=cancel|refund|return|exchange|change|where)|,(?=再帮|并且|然后|订单)"
    r"| (?=另外|还有|顺便|[2-3]\) )"
)


@dataclass(frozen=True)
class Part:
    words: str
    place: int
    shares: dict[str, float]
    stances: dict[str, set[Stance]]

    def finding(self, intent: str, confidence: float) -> Finding:
        return Finding(intent, confidence, self.words, self.place)

    def asks_for(self, intent: str) -> bool:
        return Stance.MEANT in self.stances.get(intent, ())

    @property
    def asks_for_a_change(self) -> bool:
        return any(map(self.asks_for, ORDER_CHANGES & {*self.shares}))


def parts_of(text: str, learned: Learned, leaning: Leaning) -> list[Part]:
    return [_read(words, place, learned, leaning) for place, words in enumerate(_cut(text))]


def _cut(text: str) -> list[str]:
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


def _read(words: str, place: int, learned: Learned, leaning: Leaning) -> Part:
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
        return Part(words, place, {BACKGROUND: 1}, stances)
    asked = [intent for intent, found in stances.items() if Stance.MEANT in found]
    shares = leaning.applied_to(learned.shares(words), asked)
    is_supposed = wording.supposes(words)
    for intent in ASKED_FOR:
        is_unmeant = Stance.MEANT not in stances[intent] if intent in stances else is_supposed
        if is_unmeant or cues.only_looks_like(intent, words):
            share = shares.pop(intent, 0)
            if _asks_what_if(words):
                shares[QUESTION] += share
    return Part(words, place, shares, stances)


def _asks_what_if(words: str) -> bool:
    asks = re.search(r"\?|吗|\b(?:can|could|will|would|do) (?:i|you|we)\b|\bwhat", words)
    return bool(asks) and wording.supposes(words)
