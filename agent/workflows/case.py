from dataclasses import dataclass
from typing import Any, NoReturn

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from pydantic import BaseModel

from agent.models import Action, Reservation, Run
from agent.router import wording
from agent.runs.work import Result, Stop, Work
from agent.tools import Tool
from agent.tools.order_changes import cancel_order, change_address
from agent.tools.orders import get_order
from agent.workflows import clauses, phrases
from agent.workflows.phrases import Phrase
from agent.workflows.replies import Part
from infrastructure.text import one_line
from tickets.models import Inquiry, Order, Policy
from tickets.orders.state import OrderState


class Declined(Exception):
    """This is not the fixed case after all. The loop takes it, or else a person."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


class Ask(Exception):
    def __init__(self, key: str, values: dict[str, str]) -> None:
        self.key, self.values = key, values


class Progress(BaseModel):
    """Saved with a run, so that the next can carry on when the customer answers."""

    words: list[str] = []
    said: dict[str, list[Part]] = {}
    """Each intent's sentences in the reply, apart from those for its actions."""
    asking: list[str] = []
    """The intents that wait for an answer."""
    asked: list[str] = []
    offered: list[int] = []
    """The orders that the customer was asked to choose from, as they were listed."""
    stays_open: bool = False
    """The reply promises that a colleague will answer a question."""


def call(work: Work, tool: Tool, **arguments: Any) -> Result:
    result = work.call(tool.name, {name: v for name, v in arguments.items() if v is not None})
    if result.get("status") == "ERROR":
        raise Declined(result["cause"])
    return result


@dataclass
class Case:
    """What a workflow is given: the customer's words, the gateway, and ways to end."""

    work: Work
    inquiry: Inquiry
    intent: str
    wanted: list[str]
    """Every request in the message, this one among them."""
    progress: Progress
    earlier: Progress
    answer: str
    """The newest words alone, if they answer a question."""

    @cached_property
    def text(self) -> str:
        """What they have said about this request, leaving out the message's other requests."""
        return "\n".join(map(self._own_part, self.progress.words))[: wording.LONGEST_READ]

    @cached_property
    def bodies(self) -> list[str]:
        """The same, message by message and without the subject line."""
        subject = f"{self.inquiry.subject}\n"
        return [self._own_part(text.removeprefix(subject)) for text in self.progress.words]

    @property
    def reason(self) -> str:
        """Their words on one line, with a dash to part the subject from the body."""
        said, subject = one_line(self.text), self.inquiry.subject
        opening = f"{one_line(subject)} "
        if "".join(self.progress.words).startswith(f"{subject}\n") and said.startswith(opening):
            said = f"{opening}— {said.removeprefix(opening)}"
        return said[:300] or "—"

    @property
    def policy(self) -> Policy:
        return self.work.scope.policy

    def says(self, phrase: Phrase) -> bool:
        return bool(phrase.search(clauses.plain(self.text)))

    def asks_for(self, phrase: Phrase) -> bool:
        """Says it and means it, rather than denying or supposing it."""
        meant = wording.requests(phrase.pattern, clauses.plain(self.text))
        said = (clause for sentence in meant for clause in clauses.of(sentence))
        return any(phrase.search(c) and not phrases.SECOND_THOUGHTS.search(c) for c in said)

    def denies(self, phrase: Phrase) -> bool:
        said = clauses.of(self.text)
        return any(wording.Stance.DENIED in wording.stances(phrase.pattern, c) for c in said)

    def call(self, tool: Tool, **arguments: Any) -> Result:
        return call(self.work, tool, **arguments)

    def read(self, order: Order) -> OrderState:
        self.call(get_order, order_number=self._number(order))
        return OrderState.of(order)

    def stage(self, tool: Tool, order: Order, **arguments: Any) -> None:
        if Reservation.objects.filter(order=order).exists():
            raise Declined(_("An approved card is still being carried out on order %s.") % order)
        self.work.withdraw([a for a in self.work.draft.carried if self._gives_way(a, tool, order)])
        self.call(tool, order_number=self._number(order), **arguments)

    def is_waiting(self, tool: Tool, order: Order) -> bool:
        """Whether the card that is already waiting has this. Staff may have edited it."""
        return any((a.tool, a.order_id) == (tool.name, order.pk) for a in self.work.draft.carried)

    def say(self, key: str, **values: str) -> None:
        self.progress.said.setdefault(self.intent, []).append(Part(key, tuple(values.items())))

    def has_asked(self, key: str) -> bool:
        return bool(self.answer) and key in self.earlier.asked

    def ask(self, key: str, **values: str) -> NoReturn:
        if self.has_asked(key):
            raise Declined(_("The customer was asked, and their answer is still not clear."))
        raise Ask(key, values)

    def needs_a_person(self, cause: str) -> NoReturn:
        raise Stop(Run.Stop.HANDED_OVER, cause)

    def _own_part(self, text: str) -> str:
        return clauses.about(self.intent, text[: wording.LONGEST_READ], self.wanted)

    def _gives_way(self, waiting: Action, tool: Tool, order: Order) -> bool:
        """Whether this request takes the place of one on the waiting card."""
        if waiting.order_id != order.pk:
            return waiting.tool == tool.name and wording.corrects(self.text)
        if tool is cancel_order:
            return waiting.tool != tool.name
        tools = {waiting.tool, tool.name}
        return (
            len(tools) == 2 and change_address.name not in tools and not self.says(phrases.AS_WELL)
        )

    def _number(self, order: Order) -> str:
        return self.work.scope.shortest(order)
