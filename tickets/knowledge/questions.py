"""Reads a query, which may be a customer's whole message, as weighted clues to its subject."""

import re
import tomllib
from dataclasses import dataclass
from importlib import resources

from infrastructure.text import HAN, fold, terms
from tickets.search import words

LONGEST = 4000
ASIDE = 0.25
"""The weight of a condition ("if it doesn't fit"), or of a sentence that asks nothing."""

_vocabulary = tomllib.loads((resources.files(__package__) / "vocabulary.toml").read_text("utf-8"))
_FILLERS = {words.stem(word) for word in _vocabulary["fillers"].split()}
_CHINESE_FILLERS = re.compile("|".join(_vocabulary["chinese_fillers"].split()))
_SYNONYMS = {
    term: group
    for group in (frozenset(map(words.stem, line.split())) for line in _vocabulary["synonyms"])
    for term in group
}
_POINTS_TO = {
    words.stem(word): words.stem(topic)
    for topic, pointers in _vocabulary["pointers"].items()
    for word in pointers.split()
}
_TOPICS = {words.stem(word) for word in _vocabulary["topics"].split()}
_GREETING = re.compile(r"^[^\w\n]*(?:hi|hello|hey|dear)\b[^,.!?\n]{0,20}[,!\n]", re.MULTILINE)
_SIGN_OFF = re.compile(
    r"(?:^|(?<=[.!?。\n]))[^\S\n]*"
    r"(?:(?:many |kind |best |warm )?(?:thanks|thank you|regards|wishes)"
    r"|cheers|best,|sincerely|谢谢)[^?]{0,60}\Z"
)
_SENTENCE = re.compile(r".+?(?:[!?。]+|\.(?=\s)|\n\s*\n|\Z)", re.DOTALL)
_ASKS = re.compile(
    r"\?|^\W*(?:how|what|when|where|which|who|why|can|could|do|does|is|are|will)\b|\bwonder"
    r"|\bto know\b|\b(?:can i|do you|do i|is there|what'?s)\b"
    r"|吗|请问|怎么|如何|多久|多少|什么|哪|是否|咋|啥|谁|几天|(.)[不没]\1"
)
_PAUSE = re.compile(rf",|\n(?![a-z])|(?<=[{HAN}]) ")
_DENIAL = re.compile(r"\b(?:not|never|cannot)\b|n't\b(?! know)|没|未|不了")
_CONDITION = re.compile(
    r"\b(?:if|because|in case)\b[^,;]*|(?:如果|要是|假如)[^,;]{0,100}?(?=[,;]|可以|能|怎么)"
)


@dataclass(frozen=True)
class Clue:
    forms: frozenset[str]
    """A term, its synonyms, and the topic that it points to."""
    weight: float

    @property
    def names_a_subject(self) -> bool:
        return self.forms.isdisjoint(_vocabulary["measures"])

    @property
    def topics(self) -> frozenset[str]:
        """The forms that name a usual topic of a shop's articles."""
        return frozenset(form for form in self.forms if _synonyms(form) & _TOPICS)


@dataclass(frozen=True)
class Clause:
    text: str
    weight: float
    question: int | None
    """Which of the message's questions it is the heart of, if any."""

    def candidates(self) -> set[str]:
        """Every term that could turn out to be a clue."""
        found = [*terms(self.text), *"".join(words.CHINESE.findall(self.text))]
        return {form for term in map(words.stem, found) for form in _forms(term)} - _FILLERS

    def clues(self, known: set[str]) -> list[Clue]:
        """`known` is the terms that articles have, which is how Chinese is cut into words."""
        english = map(words.stem, terms(words.CHINESE.sub(" ", self.text)))
        telling = (t for t in english if t not in _FILLERS and (t in known or not t.isdigit()))
        found = dict.fromkeys(telling, 1.0)
        for run in words.CHINESE.findall(self.text):
            found |= _chinese(run, known)
        return [Clue(_forms(term), share * self.weight) for term, share in found.items()]


def clauses(query: str) -> list[Clause]:
    text = _GREETING.sub("", fold(query[:LONGEST])).strip()
    text = _reworded(_SIGN_OFF.sub("", text) or text)
    sentences = _SENTENCE.findall(text)
    parsed = [_clauses_of(sentence, number) for number, sentence in enumerate(sentences)]
    asking = [
        bool(_ASKS.search(s) and p[0].clues(set())) for s, p in zip(sentences, parsed, strict=True)
    ]
    if not any(asking):
        # All of "My pan is rusty. What now?" is the question, but "It never came" is a report.
        return [Clause(_CHINESE_FILLERS.sub(" ", text), 1, None if _DENIAL.search(text) else 0)]
    return [
        clause if asks else Clause(clause.text, ASIDE, None)
        for asks, parts in zip(asking, parsed, strict=True)
        for clause in parts
    ]


def subject_of(heading: str) -> set[str]:
    found = words.of_text(_CHINESE_FILLERS.sub(" ", _reworded(fold(heading))))
    return found - _FILLERS - set(_vocabulary["weak_characters"])


def terms_in(text: str) -> set[str]:
    """An article's terms, both as written and as a question would be reworded."""
    return words.of_text(text) | words.of_text(_reworded(fold(text)))


def _reworded(text: str) -> str:
    for phrase, word in _vocabulary["rewordings"]:
        text = re.sub(phrase, word, text)
    return text


def _clauses_of(sentence: str, number: int) -> list[Clause]:
    """What leads up to a question is an aside, as its conditions are."""
    pieces = _PAUSE.split(_CONDITION.sub(" ", sentence))
    start = next((at for at, piece in enumerate(pieces) if _asks_something(piece)), 0)
    aside = " ".join([*pieces[:start], *_CONDITION.findall(sentence)])
    return [
        Clause(_CHINESE_FILLERS.sub(" ", " ".join(pieces[start:])), 1, number),
        Clause(_CHINESE_FILLERS.sub(" ", aside), ASIDE, None),
    ]


def _asks_something(text: str) -> bool:
    return bool(_ASKS.search(text) and Clause(_CHINESE_FILLERS.sub(" ", text), 1, 0).clues(set()))


def _chinese(run: str, known: set[str]) -> dict[str, float]:
    """Pairs that an article has count as words, and each character left over as half of one."""
    found: dict[str, float] = {}
    at = 0
    while at < len(run):
        pair = run[at : at + 2]
        if len(pair) == 2 and _forms(pair) & known:
            found[pair] = 1
            at += 2
            continue
        if run[at] not in _vocabulary["weak_characters"]:
            word = _word_around(run, at, known)
            found[word] = min(1, found.get(word, 0) + 0.5)
        at += 1
    return found


def _word_around(run: str, at: int, known: set[str]) -> str:
    """Within a longer word a character would match by chance, so a pair stands for it."""
    if len(run.strip(_vocabulary["weak_characters"])) == 1:
        return run[at]
    before = run[at - 1 : at + 1]
    return before if before in known or at == len(run) - 1 else run[at : at + 2]


def _forms(term: str) -> frozenset[str]:
    return _synonyms(term) | _synonyms(_POINTS_TO.get(term, term))


def _synonyms(term: str) -> frozenset[str]:
    return _SYNONYMS.get(term, frozenset([term]))
