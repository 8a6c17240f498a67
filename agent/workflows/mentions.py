"""Which products a customer speaks of, and which of those their request is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz, process

from agent.router import wording
from agent.router.wording import Stance
from agent.workflows import clauses, phrases
from infrastructure.text import HAN, terms, unaccented

ALIKE, LONG_WORD = 85, 5
NAMES_KEPT = 2048

_CHINESE = re.compile(f"[{HAN}]+")
_NOUN = re.compile(rf"([{HAN}])(?=子)|(?:(?<![{HAN}])|(?<=[的个只把件台这那]))([{HAN}])")
_USUAL_WORD = {word: line.split()[0] for line in phrases.SAME_GOODS for word in line.split()}


class Role(IntEnum):
    """What a clause says of the products in it. The later, the more surely they are meant."""

    KEPT = 0
    HINTED = 1
    MENTIONED = 2
    FAULTED = 3
    REQUESTED = 4


@dataclass
class Mention:
    names: dict[str, bool]
    """Whether each is named plainly: "water" only hints at a water bottle."""
    role: Role


def roles(names: Iterable[str], text: str) -> dict[str, Role]:
    """For each of the products that the text names."""
    said: dict[str, set[Role]] = defaultdict(set)
    for mention in _mentions(_Goods(names), text):
        for name, is_plain in mention.names.items():
            is_hint = not is_plain and mention.role in (Role.MENTIONED, Role.FAULTED)
            said[name].add(Role.HINTED if is_hint else mention.role)
    return {name: _overall(each) for name, each in said.items()}


def meant(found: dict[str, Role]) -> list[str]:
    best = max(found.values(), default=Role.KEPT)
    return [name for name, role in found.items() if role == best != Role.KEPT]


def alluded_to(names: set[str], text: str) -> list[str]:
    """The products of whose names the text has any word or, as 水杯 has of 保温杯, the noun."""
    goods = _Goods(names)
    return list(goods.hits(set(_words(text))) or goods.shortened(set(_said(text))))


class _Goods:
    """The words of products' names, worked out once for all the clauses of a message."""

    def __init__(self, names: Iterable[str]) -> None:
        self.words = {name: _words_of_name(name) for name in names}
        self._every_word = set[str]().union(*self.words.values())
        self._nouns = {name: nouns for name in self.words if (nouns := _nouns_in(name))}

    def hits(self, said: set[str]) -> dict[str, set[str]]:
        """The words of each name that were said, if any were."""
        known = {word for word in self._every_word if word in said or _is_misspelt(word, said)}
        found = ((name, known.intersection(own)) for name, own in self.words.items())
        return {name: words for name, words in found if words} if known else {}

    def shortened(self, characters: set[str]) -> dict[str, set[str]]:
        return {name: said for name, own in self._nouns.items() if (said := own & characters)}


@lru_cache(NAMES_KEPT)
def _nouns_in(name: str) -> set[str]:
    """Chinese shortens a name to its last character: 杯子 for 马克杯（红色）."""
    last = (part.removesuffix("子")[-1:] for part in _CHINESE.findall(_said(name)))
    return {noun for noun in last if noun not in phrases.NO_NOUN}


def _mentions(goods: _Goods, text: str) -> list[Mention]:
    found: list[Mention] = []
    is_listing = False
    for clause in clauses.of(text):
        role, named = _role(clause), _named(goods, clause)
        goes_on = is_listing or (found and phrases.AS_WELL.search(clause))
        if named and goes_on and role == Role.MENTIONED and _is_bare(clause, named):
            found[-1].names |= named  # "Return the kettle, the mug and the apron."
        elif named:
            found.append(Mention(named, role))
        elif found and _finds_fault(found[-1], clause, role):
            found[-1].role = Role.FAULTED
        is_listing = bool(named) and not clause.endswith((".", "。", "!", "?"))
    return found


def _finds_fault(last: Mention, clause: str, role: Role) -> bool:
    """Whether a clause that names nothing is a complaint about what was named last."""
    if last.role == Role.KEPT:  # "The coat is lovely, but it swamps me."
        return bool(phrases.BUT.match(clause) and phrases.REFERS_BACK.search(clause))
    return last.role == Role.MENTIONED and role == Role.FAULTED and len(last.names) == 1


def _role(clause: str) -> Role:
    stances = wording.stances(phrases.REMEDY.pattern, clause)
    if stances - {Stance.DENIED}:
        return Role.REQUESTED
    if phrases.TROUBLE.search(clause):
        return Role.FAULTED
    is_kept = phrases.CONTENT.search(clause) or clause.startswith("not the")
    return Role.KEPT if is_kept else Role.MENTIONED


def _is_bare(clause: str, names: Iterable[str]) -> bool:
    """It names products and says next to nothing of them."""
    return len(set(_words(clause)).difference(*map(_words_of_name, names))) <= 1


def _overall(said: set[Role]) -> Role:
    return Role.KEPT if Role.KEPT in said and max(said) < Role.FAULTED else max(said)


def _named(goods: _Goods, clause: str) -> dict[str, bool]:
    nouns = {*map("".join, _NOUN.findall(_said(clause)))}  # 耳机 is not short for 手机.
    hits = goods.hits(set(_words(clause))) or goods.shortened(nouns)
    # "The mug" names neither of two mugs, and "the blue mug" only one.
    shared = Counter(word for found in hits.values() for word in found)
    return {
        name: len(found) > 1 or goods.words[name][-1] in found or bool(_CHINESE.match(min(found)))
        for name, found in hits.items()
        if any(shared[word] == 1 for word in found)
    }


def _said(text: str) -> str:
    return phrases.NAMES_NO_ITEM.sub(" ", clauses.plain(text))


def _words(text: str) -> list[str]:
    found = map(unaccented, terms(_said(text)))
    words = (w for w in found if _CHINESE.match(w) or (len(w) > 2 and not w[0].isdigit()))
    return [_USUAL_WORD.get(singular := _singular(word), singular) for word in words]


_words_of_name = lru_cache(NAMES_KEPT)(_words)


def _singular(word: str) -> str:
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _is_misspelt(word: str, said: set[str]) -> bool:
    return len(word) >= LONG_WORD and bool(
        process.extractOne(word, said, scorer=fuzz.ratio, score_cutoff=ALIKE)
    )
