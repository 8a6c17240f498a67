"""Puts audit entries into words, with a query for each kind of thing that they mention."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts.models import AuditEntry, User
from infrastructure.money import Money
from tickets.history.vocabulary import FACTS, KINDS, SENTENCES, Fact, Glossary, Text, plain

PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Words(NamedTuple):
    text: str
    url: str = ""
    is_actor: bool = False


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    sentence: list[Words]
    details: list[tuple[str, list[Words]]]

    @property
    def is_trouble(self) -> bool:
        return self.entry.event.endswith((".refused", ".failed", ".missed"))


def text_of(parts: Iterable[Words]) -> str:
    return "".join(part.text for part in parts)


def read(reader: User, entries: Sequence[AuditEntry]) -> list[Line]:
    wanted: dict[str, set[int]] = defaultdict(set)
    for entry in entries:
        for key, pk in _mentions(entry):
            if key in KINDS and str(pk).isdecimal():
                wanted[key].add(int(pk))
    things = {
        (key, str(pk)): thing
        for key, ids in wanted.items()
        for pk, thing in KINDS[key].seen_by(reader).in_bulk(ids).items()
    }
    looked_up = _look_up(entries)
    return [_Wording(entry, things, looked_up).line() for entry in entries]


def _look_up(entries: Sequence[AuditEntry]) -> dict[Glossary, Mapping[str, Text]]:
    wanted: dict[Glossary, set[str]] = defaultdict(set)
    for entry in entries:
        for name, value in entry.facts.items():
            if words := _fact(entry, name).words:
                wanted[words].update(map(str, _listed(value)))
    return {words: words(values) for words, values in wanted.items()}


def _mentions(entry: AuditEntry) -> Iterator[Sequence[Any]]:
    yield entry.subject.partition(":")[::2]
    for name, value in entry.facts.items():
        yield from ((_fact(entry, name).refers_to, each) for each in _listed(value))


def _fact(entry: AuditEntry, name: str) -> Fact:
    return FACTS.get(f"{entry.topic}.{name}") or FACTS.get(name) or Fact()


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


@dataclass
class _Wording:
    entry: AuditEntry
    things: dict[tuple[str, str], Any]
    looked_up: dict[Glossary, Mapping[str, Text]]

    def line(self) -> Line:
        facts, (sentence, said) = self.entry.facts, self._sentence()
        # Split, the pieces are text and placeholders by turns.
        pieces = PLACEHOLDER.split(sentence or self._makeshift())
        words = [
            part
            for place, piece in enumerate(pieces)
            for part in (self._filled(piece) if place % 2 else [Words(piece)])
        ]
        details = [
            (str(label or capfirst(plain(name))), self._filled(name))
            for name in facts
            if name not in (said, *pieces[1::2]) and facts[name] not in ([], "")
            if (label := _fact(self.entry, name).label) or not sentence
        ]
        return Line(self.entry, words, details + self._unsaid(pieces[1::2]))

    def _unsaid(self, said: list[str]) -> list[tuple[str, list[Words]]]:
        """A link to the subject, where the sentence must also suit entries that have none."""
        kind = KINDS.get(self.entry.subject.partition(":")[0])
        is_unsaid = kind and kind.label and "subject" not in said
        return [(_("About"), self._filled("subject"))] if is_unsaid else []

    def _sentence(self) -> tuple[str, str]:
        """The one that fits best, and the name of the fact that it was chosen for."""
        event, facts = self.entry.event, self.entry.facts
        keys = {f"{event}:{value}": name for name, value in facts.items()}
        keys |= {f"{event}+{name}": name for name in facts} | {event: ""}
        fitting = ((str(SENTENCES[key]), name) for key, name in keys.items() if key in SENTENCES)
        return next(fitting, ("", ""))

    def _makeshift(self) -> str:
        """For an event that has no sentence, such as one that another version wrote."""
        if self.entry.subject:
            return _("%(actor)s: %(event)s (%(subject)s).")
        return _("%(actor)s: %(event)s.")

    def _filled(self, name: str) -> list[Words]:
        entry = self.entry
        match name:
            case "actor":
                return [Words(str(entry.actor or _("The desk")), is_actor=True)]
            case "subject":
                return [self._named(*entry.subject.partition(":")[::2])]
            case "event":
                return [Words(plain(entry.event.replace(".", " ")))]
            case "amount" if {"amount", "currency"} <= entry.facts.keys():
                return [Words(str(Money(Decimal(entry.facts[name]), entry.facts["currency"])))]
        fact = _fact(entry, name)
        values = [self._value(fact, each) for each in _listed(entry.facts.get(name, []))]
        return [part for each in values for part in (Words(", "), each)][1:] or [Words("—")]

    def _value(self, fact: Fact, value: Any) -> Words:
        if isinstance(value, bool):
            return Words(_("yes") if value else _("no"))
        if fact.refers_to:
            return self._named(fact.refers_to, str(value))
        if fact.words:
            return Words(str(self.looked_up[fact.words][str(value)]))
        return Words(str(fact.word(value)))

    def _named(self, key: str, pk: str) -> Words:
        kind, thing = KINDS.get(key), self.things.get((key, pk))
        if kind is None:
            return Words(f"{key} {pk}" if key else _("someone unknown"))
        if thing is None:
            return Words(str(kind.nameless))
        return Words(str(kind.name) % {"id": pk, "name": thing}, kind.url(thing))
