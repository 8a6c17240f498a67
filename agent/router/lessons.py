"""What the classifier learns from: the built-in examples, and those that this desk has added."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet, Value
from django.utils.functional import cached_property
from rapidfuzz import fuzz, process

from agent.models import Example
from infrastructure.prepared import prepared
from infrastructure.text import fold

MOST_LEARNED, LONGEST_EXAMPLE = 5000, 1000
MOST_RECALLED, LONGEST_RECALLED, ALMOST_THE_SAME = 500, 400, 88
BACKGROUND = "other/story"
"""The label of what sets the scene and asks nothing."""
_HERE = Path(__file__).parent
_TRAINING_CODE = (
    "cues.py",
    "cues.toml",
    "spelling.py",
    "features.py",
    "classifier.py",
    "training.py",
)


class Lesson(NamedTuple):
    text: str
    label: str
    """An intent's key, and perhaps a slash and a topic."""
    pk: int | None = None
    """Its Example, unless it is built in."""


@dataclass(frozen=True)
class Syllabus:
    taught: tuple[Lesson, ...] = ()
    """The desk's own, newest first."""

    @cached_property
    def lessons(self) -> tuple[Lesson, ...]:
        return built_in() + self.taught

    @cached_property
    def digest(self) -> str:
        """Covers the code too, so that an upgrade never reads an older version's weights."""
        code = b"".join((_HERE / name).read_bytes() for name in _TRAINING_CODE)
        return hashlib.sha256(code + ascii(self.lessons).encode()).hexdigest()[:24]

    def recall(self, text: str) -> tuple[Lesson, float] | None:
        """The desk's example with almost these words. It needs no training, so it holds at once."""
        if not self.taught or not (gist := _gist(text)):
            return None
        near = process.extractOne(
            gist, self._gists, scorer=fuzz.ratio, score_cutoff=ALMOST_THE_SAME
        )
        return (self.taught[near[2]], near[1] / 100) if near else None

    @cached_property
    def _gists(self) -> list[str]:
        return [_gist(lesson.text) for lesson in self.taught[:MOST_RECALLED]]


def current() -> Syllabus:
    return _syllabus(*_extent()[0])


@prepared
def _extent() -> QuerySet[Any, tuple[int, object]]:
    """One row, since it is grouped by a constant."""
    whole = Example.objects.order_by().values(every=Value(1))
    return whole.values_list(Count("pk"), Max("created_at"))


@cache
def built_in() -> tuple[Lesson, ...]:
    return tuple(lesson for path in sorted(_HERE.glob("examples/*.txt")) for lesson in _read(path))


def intent_of(label: str) -> str:
    return label.partition("/")[0]


@lru_cache(maxsize=1)
def _syllabus(count: int, newest: object) -> Syllabus:
    """The arguments are only the cache's key."""
    rows = Example.objects.order_by("-pk").values_list("text", "intent__key", "pk")
    return Syllabus(tuple(Lesson(*row) for row in rows[:MOST_LEARNED]))


def _read(path: Path) -> Iterator[Lesson]:
    label = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and label:
            yield Lesson(line, label)


def _gist(text: str) -> str:
    words = re.findall(r"\w+", fold(text[:LONGEST_EXAMPLE]))
    return re.sub(r"\d+", "0", " ".join(words))[:LONGEST_RECALLED]
