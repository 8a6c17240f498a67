"""Keeps each process's classifier in step with the examples, through stored files."""

import json
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from django.core.files.storage import default_storage

from agent.router import lessons
from agent.router.lessons import BACKGROUND, Lesson, Syllabus, intent_of
from infrastructure import files, shutdown
from infrastructure.locks import alone

if TYPE_CHECKING:
    from agent.router.classifier import Classifier

LONGEST_TRAINING = 300
FOLDER = "router"
_SHIPPED = Path(__file__).parent / "examples"
"""Holds the built-in examples' model, so that a new desk's first message waits for no training."""


@dataclass(frozen=True)
class Learned:
    classifier: "Classifier"
    syllabus: Syllabus

    def shares(self, text: str) -> dict[str, float]:
        """By intent, and for background. The rest is the share of "none of these"."""
        shares: dict[str, float] = defaultdict(float)
        for label, share in self.classifier.shares(text).items():
            shares[label if label == BACKGROUND else intent_of(label)] += share
        return shares

    def nearest(self, text: str, intent: str) -> Lesson:
        labels = [label for label in self.classifier.labels.tolist() if intent_of(label) == intent]
        return self.syllabus.lessons[self.classifier.nearest(text, labels)]


_loading = threading.Lock()
_held: Learned | None = None


def best_for(syllabus: Syllabus) -> Learned:
    """The model of these examples if it is ready, else an earlier one."""
    global _held
    with _loading:
        if not syllabus.taught:
            _held = _out_of_the_box()
        elif _held is None or _held.syllabus.digest != syllabus.digest:
            # What staff have withdrawn must not go on deciding.
            is_sound = _held and set(_held.syllabus.taught) <= set(syllabus.taught)
            _held = _load(syllabus) or (_held if is_sound else None) or _out_of_the_box()
        return _held


def catch_up(wait: float = 0) -> None:
    """Train on the present examples, unless that is done or another process is doing it."""
    with suppress(TimeoutError):
        _train(lessons.current(), wait)


def forget_outdated() -> bool:
    """Remove what was learned from examples that have gone. False while training is under way."""
    with suppress(TimeoutError), alone("training", 0):
        _keep_only(lessons.current())
        return True
    return False


def ship() -> None:
    """For developers, after a change to the built-in examples or to the code that reads them."""
    for old in _SHIPPED.glob("*.npz"):
        old.unlink()
    _shipped(Syllabus()).write_bytes(_trained(Syllabus()))


@cache
def _out_of_the_box() -> Learned:
    syllabus = Syllabus()
    if not (learned := _load(syllabus)):
        _train(syllabus, LONGEST_TRAINING)
        learned = _load(syllabus)
    if not learned:
        raise OSError(f"The router's model cannot be read from {_name(syllabus)}.")
    return learned


def _load(syllabus: Syllabus) -> Learned | None:
    from agent.router.classifier import Classifier  # Start-up need not wait for numpy.

    if _shipped(syllabus).exists():
        return Learned(Classifier.load(_shipped(syllabus)), syllabus)
    try:
        with files.on_disk(_name(syllabus)) as path:
            return Learned(Classifier.load(path), syllabus)
    except (FileNotFoundError, files.Unreachable):
        return None
    except (ValueError, KeyError, EOFError, BadZipFile):
        default_storage.delete(_name(syllabus))  # Damaged, and only a cache.
        return None


def _train(syllabus: Syllabus, wait: float) -> None:
    name = _name(syllabus)
    if _shipped(syllabus).exists() or default_storage.exists(name):
        return
    with alone("training", wait):
        if not default_storage.exists(name):
            files.write(name, _trained(syllabus))
            _keep_only(syllabus)


def _keep_only(syllabus: Syllabus) -> None:
    for old in set(files.names(FOLDER)) - {_name(syllabus), _name(Syllabus())}:
        default_storage.delete(old)


def _trained(syllabus: Syllabus) -> bytes:
    examples = [(lesson.text, lesson.label) for lesson in syllabus.lessons]
    given = json.dumps({"examples": examples, "own": len(syllabus.taught)}).encode()
    with (
        shutdown.temporary_folder() as folder,
        shutdown.child(
            [sys.executable, "-m", "agent.router.training", folder / "model"],
            stdin=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        ) as training,
    ):
        training.communicate(given, LONGEST_TRAINING)
        if training.returncode:
            raise subprocess.CalledProcessError(training.returncode, training.args)
        return (folder / "model").read_bytes()


def _shipped(syllabus: Syllabus) -> Path:
    return _SHIPPED / f"{syllabus.digest}.npz"


def _name(syllabus: Syllabus) -> str:
    return f"{FOLDER}/{syllabus.digest}.npz"
