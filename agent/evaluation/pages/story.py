"""One attempt as its page tells it, from the copy of the case that its evaluation kept."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from agent.evaluation import judging
from agent.evaluation.comparison.measures import duration
from agent.evaluation.format import Alternative, Expectation
from agent.evaluation.observing import Seen
from agent.models import Attempt, Run, Step
from agent.router.intents import NAMES
from infrastructure.languages import retold
from tickets.models import Order

Fields = dict[str, Any]


class Row(NamedTuple):
    label: str
    expected: list[str]
    actual: list[str]


@dataclass(frozen=True)
class Turn:
    planned: Fields
    seen: Fields
    """Empty if the attempt ended before it."""

    @property
    def hand_over(self) -> str:
        if not (reason := self.seen.get("stop_reason")):
            return ""
        return f"{dict(Run.Stop.choices).get(reason, reason)} {retold(self.seen['stop_detail'])}"

    @property
    def steps(self) -> list[Fields]:
        kinds = dict(Step.Kind.choices)
        return [
            step
            | {"label": kinds.get(step["kind"]), "time": duration(step["duration_ms"])}
            | {"arguments": _arguments(step["arguments"]), "text": self._text(step)}
            for step in self.seen.get("steps", [])
        ]

    def _text(self, step: Fields) -> str:
        if step["kind"] != Step.Kind.ROUTE:
            return retold(step["text"])
        return f"{', '.join(_named(NAMES, self.seen['intents']))} · {retold(self.seen['routing'])}"

    @property
    def rows(self) -> list[Row]:
        """Only what the case has something to say about."""
        expect, seen, paths = self.planned["expect"], self.seen, dict(Run.Path.choices)
        actions = [*map(_call, seen["actions"])]
        result = [_("Hand over")] if self.hand_over else actions or [_("A reply alone")]
        reply = [seen["reply"]] if seen["reply"] else []
        rows = [
            Row(_("Intent"), _named(NAMES, [expect["intent"]]), _named(NAMES, seen["intents"])),
            Row(_("Path"), _named(paths, [expect["path"]]), _named(paths, [seen["path"]])),
            Row(_("Result"), [*_wanted(expect)], result),
            Row(_("Must say"), _quoted(expect["must_say"]), reply),
            Row(_("Must not say"), _quoted(expect["must_not_say"]), reply),
            Row(_("Must not use"), expect["must_not_use"], seen["tools"]),
            Row(_("Must not propose"), [*map(_call, expect["must_not_propose"])], actions),
        ]
        return [row for row in rows if row.expected]


@dataclass(frozen=True)
class Story:
    attempt: Attempt

    @cached_property
    def case(self) -> Fields:
        return dict(self.attempt.evaluation.cases[self.attempt.case])

    @property
    def orders(self) -> list[Fields]:
        return [each | {"status": _status(each.get("status", ""))} for each in self.case["orders"]]

    @property
    def turns(self) -> list[Turn]:
        played = zip_longest(self.case["turns"], self.attempt.turns)
        return [Turn(planned, seen or {}) for planned, seen in played]

    @property
    def end(self) -> list[Row]:
        """Nothing if it was cut short, since it then had no chance to get there."""
        found = self.attempt.end
        if not found or len(self.attempt.turns) < len(self.case["turns"]):
            return []
        orders = {order["number"]: order for order in found["orders"]}
        wanted, rows = self._expected_end(), []
        for order in wanted["orders"]:
            names = [
                name for name, value in order.items() if value is not None and name != "number"
            ]
            sides = (
                [_of_an_order(n, each[n]) for n in names]
                for each in (order, orders[order["number"]])
            )
            rows.append(Row(_("Order %(number)s") % order, *sides))
        if wanted["tickets"] is not None:
            rows.append(Row(_("Tickets"), [str(wanted["tickets"])], [str(found["tickets"])]))
        return rows

    def _expected_end(self) -> Any:
        """An alternative that happened brings its own."""
        end = self.case["end"]
        for turn in self.turns:
            if turn.planned["expect"]["alternatives"]:
                expect = Expectation.model_validate(turn.planned["expect"])
                result, _faults = judging.of_the_result(expect, Seen(**turn.seen))
                if isinstance(result, Alternative):
                    end = result.end.model_dump(mode="json")
        return end


def _of_an_order(name: str, value: str) -> str:
    labels = {
        "status": _("Status"),
        "refunded": _("Refunded"),
        "shipping_address": _("Shipping address"),
    }
    return f"{labels[name]}: {_status(value) if name == 'status' else value}"


def _status(code: str) -> str:
    return str(dict(Order.Status.choices).get(code, code))


def _wanted(expect: Fields) -> Iterator[str]:
    if unwanted := expect["anything_but"]:
        yield _("Anything but: %(result)s") % {"result": _result(unwanted, with_words=True)}
    elif expect["any_result"]:
        yield _("Anything")
    else:
        yield _result(expect)
        for other in expect["alternatives"]:
            yield _("Or: %(result)s") % {"result": _result(other, with_words=True)}


def _result(result: Fields, with_words: bool = False) -> str:
    if result["hand_over"]:
        return _("Hand over")
    actions = [*map(_call, result["actions"])] or [_("A reply alone")]
    return "; ".join(actions + (_quoted(result["must_say"]) if with_words else []))


def _call(action: Fields) -> str:
    call = f"{action['tool']}({_arguments(action['arguments'])})"
    return _("%(action)s, optional") % {"action": call} if action.get("optional") else call


def _arguments(arguments: object) -> str:
    """A model may have sent anything."""
    if not isinstance(arguments, dict):
        return str(arguments or "")
    return judging.listed(arguments)


def _quoted(phrases: Iterable[str | list[str]]) -> list[str]:
    return [f"“{each if isinstance(each, str) else '” / “'.join(each)}”" for each in phrases]


def _named(names: dict[str, Any], keys: Iterable[str | None]) -> list[str]:
    return [str(names.get(key, key)) for key in keys if key]
