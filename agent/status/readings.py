"""What one look at a part of the desk found. The page, the metrics and the watch all read these."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django_stubs_ext import StrOrPromise

from infrastructure.templatetags.pages import ago


class State(StrEnum):
    WELL = "well"
    UNUSED = "unused"
    WARNING = "warning"
    DOWN = "down"


@dataclass(frozen=True)
class Gauge:
    """One metric: a number, or a number for each value of one label."""

    name: str
    help: str
    values: float | Decimal | dict[str, float]
    label: str = ""


@dataclass(frozen=True)
class Row:
    """One worker, queue, mailbox or endpoint."""

    name: StrOrPromise
    text: StrOrPromise
    is_unwell: bool = False


@dataclass
class Reading:
    part: str
    title: StrOrPromise
    summary: StrOrPromise
    state: State = State.WELL
    advice: StrOrPromise = ""
    page: str = ""
    """The name of the URL at which it is set up."""
    rows: list[Row] = field(default_factory=list)
    gauges: list[Gauge] = field(default_factory=list)
    warns_by_itself: bool = False
    """It has a banner of its own, so the watch need not speak for it."""

    @property
    def is_unwell(self) -> bool:
        return self.state in (State.WARNING, State.DOWN)

    def ails(self, state: State, summary: StrOrPromise, advice: StrOrPromise) -> None:
        self.state, self.summary, self.advice = state, summary, advice


def dated(sentence: StrOrPromise, when: datetime, **counts: int) -> SafeString:
    return SafeString(escape(sentence) % {"when": ago(when), **counts})


def with_command(sentence: StrOrPromise, command: str) -> SafeString:
    return SafeString(escape(sentence) % {"command": format_html("<code>{}</code>", command)})


def seconds_since(moment: datetime | None) -> float:
    return max(0, (timezone.now() - moment).total_seconds()) if moment else 0


def timestamp(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0
