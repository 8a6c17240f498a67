"""Finds the passages that bear on a question, and says whether one very probably answers it."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from django.utils.text import Truncator

from infrastructure.text import language_of
from tickets.knowledge import markdown, questions, shelf
from tickets.knowledge.questions import Clause, Clue
from tickets.knowledge.shelf import Candidate
from tickets.models import Article
from tickets.search import words

LONGEST_EXCERPT = 600
SHORTLIST = 20
ENOUGH_ON_ITS_TOPIC, ENOUGH_UNDER_ITS_HEADING, ENOUGH_ANYWHERE = 0.2, 0.51, 0.6
"""Shares of a question's weight that a passage must hold to count as the answer."""
CLEAR_LEAD = 1.05

_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[^\d][.!?] )")


@dataclass(frozen=True)
class Hit:
    article: Article
    excerpt: str
    answers: bool


@dataclass(frozen=True)
class Passage:
    text: str
    title: set[str]
    heading: set[str]
    own: set[str]
    terms: set[str]
    """All three together."""


@dataclass(frozen=True)
class Query:
    questions: list[list[Clue]]
    asides: list[Clue]

    @property
    def clues(self) -> list[Clue]:
        """Each once, at its greatest weight, so that repeating a word adds nothing."""
        every = sorted(chain(self.asides, *self.questions), key=lambda clue: clue.weight)
        return list({clue.forms: clue for clue in every}.values())


class Match(NamedTuple):
    score: float
    article: Article
    passage: Passage


def search(text: str, *, only_public: bool, limit: int = 3) -> list[Hit]:
    """The best passage of each of the best articles. Only the first can be the answer."""
    clauses = questions.clauses(text)
    wanted = {term for clause in clauses for term in clause.candidates()}
    if not (candidates := shelf.with_any(wanted, only_public=only_public)):
        return []
    query = _weighed(clauses, candidates, shelf.count(only_public=only_public))
    shortlist = shelf.whole(_shortlist(candidates, query.clues), only_public=only_public)
    matches = _ranked(shortlist, query.clues)
    is_answered = _has_a_clear_lead(matches) and _answers(matches[0], query, language_of(text))
    return [
        Hit(match.article, match.passage.text, answers=is_answered and place == 0)
        for place, match in enumerate(matches[:limit])
    ]


def _weighed(clauses: list[Clause], candidates: list[Candidate], total: int) -> Query:
    held = [candidate.terms for candidate in candidates]
    known = set().union(*held)
    asked: dict[int | None, list[Clue]] = defaultdict(list)
    for clause in clauses:
        asked[clause.question] += [_by_rarity(clue, held, total) for clue in clause.clues(known)]
    asides, each = asked.pop(None, []), list(filter(None, asked.values()))
    if not any(clue.topics for clue in chain(*each)):
        # In "I have a gift card. Does it expire?" the topic comes before the question.
        asides = [Clue(c.forms, c.weight / questions.ASIDE) if c.topics else c for c in asides]
    return Query(each, asides)


def _ranked(articles: list[Article], clues: list[Clue]) -> list[Match]:
    best = []
    for article in articles:
        each = (Match(_score(p, clues), article, p) for p in _passages(article.title, article.body))
        best += heapq.nlargest(1, each, key=lambda match: match.score)
    return sorted((match for match in best if match.score), key=lambda match: -match.score)


def _has_a_clear_lead(matches: list[Match]) -> bool:
    return bool(matches) and all(matches[0].score >= CLEAR_LEAD * m.score for m in matches[1:])


def _by_rarity(clue: Clue, held: list[set[str]], total: int) -> Clue:
    """A word that no article has weighs most: it is the sign of a question that none answers."""
    having = sum(1 for terms in held if clue.forms & terms)
    return Clue(clue.forms, clue.weight * math.log(1 + (total + 1) / max(having, 1)))


def _shortlist(candidates: list[Candidate], clues: list[Clue]) -> list[int]:
    weights = {
        pk: _weight(clues, terms) + _weight(clues, words.of_text(title))
        for pk, title, terms in candidates
    }
    return sorted(weights, key=lambda pk: -weights[pk])[:SHORTLIST]


def _weight(clues: list[Clue], terms: set[str]) -> float:
    return sum(clue.weight for clue in clues if clue.forms & terms)


def _share(clues: list[Clue], terms: set[str]) -> float:
    return _weight(clues, terms) / sum(clue.weight for clue in clues)


def _score(passage: Passage, clues: list[Clue]) -> float:
    on_the_subject = _weight(clues, passage.title) + _weight(clues, passage.heading)
    on_the_topic = sum(clue.weight for clue in clues if clue.topics & passage.title)
    within = _weight(clues, passage.terms) + _weight(clues, passage.own) / 4
    return within + on_the_subject / 2 + on_the_topic


def _answers(match: Match, query: Query, language: str | None) -> bool:
    """It settles one of the questions, and is no stranger to any other."""
    passage, asked = match.passage, query.questions
    return (
        language in (None, language_of(passage.text) or match.article.language)
        and any(_settles(passage, question, query) for question in asked)
        and all(len(question) < 2 or _weight(question, passage.terms) for question in asked)
    )


def _settles(passage: Passage, question: list[Clue], query: Query) -> bool:
    """The more plainly a passage is on the subject, the less of the question it needs to have."""
    share = _share([*question, *(clue for clue in query.asides if clue.topics)], passage.terms)
    if any(clue.topics & passage.title for clue in query.clues):
        return share >= ENOUGH_ON_ITS_TOPIC
    subjects = [clue for clue in question if clue.names_a_subject and clue.forms & passage.terms]
    if len(subjects) < 2 and query.asides and not _weight(query.asides, passage.terms):
        return False  # "I bought the carafe. How do I clean it?" is not about the care of a pan.
    if _weight(subjects, passage.title | passage.heading):
        return share >= ENOUGH_UNDER_ITS_HEADING
    return bool(subjects) and share >= ENOUGH_ANYWHERE


@lru_cache(maxsize=256)
def _passages(title: str, body: str) -> list[Passage]:
    of_title, found = questions.subject_of(title), []
    for section in markdown.sections(body):
        of_heading = questions.subject_of(section.heading)
        # A bare "Yes." would seem to answer the customer's question rather than the heading's.
        lead = [section.heading] if section.heading.endswith(("?", "？")) else []
        first, *rest = section.paragraphs
        for text in _packed(["\n".join([*lead, first]), *rest]):
            own = questions.terms_in(text)
            found.append(Passage(text, of_title, of_heading, own, own | of_title | of_heading))
    return found


def _packed(paragraphs: list[str]) -> Iterator[str]:
    """Excerpts that end with a paragraph or, where one is too long, with a sentence."""
    excerpt = ""
    for paragraph in paragraphs:
        text = f"{paragraph}\n\n"
        for piece in [text] if len(paragraph) <= LONGEST_EXCERPT else _SENTENCE_END.split(text):
            if excerpt.strip() and len((excerpt + piece).strip()) > LONGEST_EXCERPT:
                yield Truncator(excerpt.strip()).chars(LONGEST_EXCERPT)
                excerpt = ""
            excerpt += piece
    if excerpt.strip():
        yield Truncator(excerpt.strip()).chars(LONGEST_EXCERPT)
