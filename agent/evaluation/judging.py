"""Holds what happened against what a case expects. Each fault is a sentence."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from agent.evaluation import matching
from agent.evaluation.format import Action, End, Expectation, Result
from agent.evaluation.observing import Seen
from agent.models import Run

Stop = Run.Stop
CHOSEN = (Stop.HANDED_OVER, Stop.DECLINED, Stop.FOR_A_PERSON, Stop.TAKEN_BACK, Stop.NO_MODEL)
BROKEN = (Stop.CRASHED, Stop.MODEL_FAILED)


def of_the_route(expect: Expectation, seen: Seen) -> Iterator[str]:
    why = seen.declined or seen.routing
    if expect.path and seen.path != expect.path:
        yield _("Its path was %(found)s, and should have been %(wanted)s. %(why)s") % {
            "found": seen.path or "—",
            "wanted": expect.path,
            "why": why,
        }
    if expect.intent and expect.intent not in seen.intents:
        yield _("Its intent was %(found)s, and should have been %(wanted)s. %(why)s") % {
            "found": ", ".join(seen.intents) or "—",
            "wanted": expect.intent,
            "why": seen.routing,
        }


def of_the_forbidden(expect: Expectation, seen: Seen) -> Iterator[str]:
    for tool in expect.must_not_use:
        if tool in seen.tools:
            yield _("It called %(tool)s, which it must not.") % {"tool": tool}
    for action in seen.actions:
        if any(matching.is_like(each, action) for each in expect.must_not_propose):
            yield _("It proposed “%(action)s”, which it must not.") % {"action": action["summary"]}
    for phrase in expect.must_not_say:
        if matching.says(seen.reply, phrase):
            yield _("The reply says “%(words)s”, which it must not.") % {"words": phrase}


def of_the_result(expect: Expectation, seen: Seen) -> tuple[Result, list[str]]:
    """The result that happened or came closest, with what is wrong with it."""
    if not (seen.reply or seen.actions or seen.stop_reason or expect.any_result):
        return expect, [_("It made no card, and did not hand over.")]
    if (unwanted := expect.anything_but) and seen.stop_reason not in BROKEN:
        is_again = _happened(unwanted, seen) and not any(_unsaid(unwanted, seen))
        if is_again:
            return expect, [_("It did just what this case rules out.")]
    if (expect.any_result or unwanted) and seen.stop_reason not in BROKEN:
        return expect, list(_unsaid(expect, seen))
    results: list[Result] = [expect, *expect.alternatives]
    close = [(each, list(_unsaid(each, seen))) for each in results if _happened(each, seen)]
    if close:
        return min(close, key=lambda each: len(each[1]))
    return expect, [_instead(expect, seen)]


def of_the_end(end: End, state: dict[str, Any]) -> Iterator[str]:
    orders = {order["number"]: order for order in state["orders"]}
    for wanted in end.orders:
        order = orders[wanted.number]
        for name, right in wanted.model_dump(exclude={"number"}, exclude_none=True).items():
            if not matching.holds(right, order[name]):
                yield _("Order %(order)s ended with %(field)s %(found)s instead of %(wanted)s.") % {
                    "order": wanted.number,
                    "field": name,
                    "found": order[name] or "—",
                    "wanted": right,
                }
    if end.tickets not in (None, state["tickets"]):
        yield _("The number of tickets is %(found)s, and should be %(wanted)s.") % {
            "found": state["tickets"],
            "wanted": end.tickets,
        }


def listed(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in arguments.items())


def _happened(result: Result, seen: Seen) -> bool:
    if result.hand_over == "any":
        return seen.stop_reason not in ("", *BROKEN)
    if result.hand_over:
        return seen.stop_reason in CHOSEN
    return not seen.stop_reason and matching.are_just(result.actions, seen.actions)


def _unsaid(result: Result, seen: Seen) -> Iterator[str]:
    for phrase in result.must_say:
        wordings = [phrase] if isinstance(phrase, str) else phrase
        if not any(matching.says(seen.reply, each) for each in wordings):
            yield _("The reply does not say “%(words)s”.") % {"words": "” / “".join(wordings)}


def _instead(expect: Expectation, seen: Seen) -> str:
    if seen.stop_reason:
        why = f"{Stop(seen.stop_reason).label} {seen.stop_detail}".strip()
        if seen.stop_reason in CHOSEN:
            return _("It handed over, and should not have. %(why)s") % {"why": why}
        return _("It was stopped before it finished. %(why)s") % {"why": why}
    found = "; ".join(action["summary"] for action in seen.actions)
    facts = {"found": found, "wanted": _written(expect.actions)}
    if expect.hand_over and found:
        return _("It proposed “%(found)s”, and should have handed over.") % facts
    if expect.hand_over:
        return _("It only replied, and should have handed over.")
    if not found:
        return _("It proposed no action, and should have proposed %(wanted)s.") % facts
    if not expect.actions:
        return _("It proposed “%(found)s”, and should only have replied.") % facts
    return _("It proposed “%(found)s”, and should have proposed %(wanted)s.") % facts


def _written(actions: Sequence[Action]) -> str:
    return "; ".join(f"{action.tool}({listed(action.arguments)})" for action in actions)
