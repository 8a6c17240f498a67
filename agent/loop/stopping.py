"""When the loop must stop rather than ask the model again. Each stop names its reason."""

import json
import re
from typing import Any

from django.utils.translation import gettext as _
from rapidfuzz import fuzz

from agent.loop.transcript import Transcript, Turn, calls_in, is_call_of
from agent.models import Run, Step
from agent.runs import results
from agent.runs.work import Stop, Work
from agent.tools import steering
from infrastructure.text import fold, one_line

TOKEN_BUDGET = 80_000
LONGEST_CYCLE = 4
IDLE_TURNS, ALIKE = 3, 92


def check_handed_over(work: Work) -> None:
    if work.steps and is_call_of(steering.hand_over, work.steps[-1]):
        raise Stop(Run.Stop.HANDED_OVER, work.steps[-1].answered["reason"])


def check_budget(work: Work, asking: int = 1) -> None:
    """Steps and tokens are the whole run's, whichever specialist has used them."""
    if sum(step.kind == Step.Kind.MODEL for step in work.steps) + asking > work.settings.most_steps:
        raise Stop(Run.Stop.STEP_LIMIT)
    runs = filter(None, [work.run, work.run.parent])
    if sum(run.prompt_tokens + run.completion_tokens for run in runs) >= TOKEN_BUDGET:
        raise Stop(Run.Stop.TOKEN_BUDGET)


def check_progress(transcript: Transcript) -> None:
    turns = transcript.turns()
    if len(turns) >= 2 and all(map(has_only_failures, turns[-2:])):
        raise Stop(Run.Stop.TOOL_FAILURES, turns[-1][-1].answered["cause"])
    if cycle := _cycle(transcript, [step for turn in turns for step in calls_in(turn)]):
        raise Stop(Run.Stop.REPEATING, ", ".join(step.name for step in cycle))
    if _is_idle(transcript, turns):
        names = dict.fromkeys(step.name for turn in turns[-IDLE_TURNS:] for step in calls_in(turn))
        raise Stop(Run.Stop.NOTHING_NEW, _("It had called %s.") % ", ".join(names))


def has_only_failures(turn: Turn) -> bool:
    """Failures count by turn, so that the model always gets to see one before it is stopped."""
    return bool(calls_in(turn)) and all(step.failed for step in calls_in(turn))


def _cycle(transcript: Transcript, calls: list[Step]) -> list[Step]:
    made = transcript.normalised
    made += map(_normalised, calls[len(made) :])
    for length in range(1, LONGEST_CYCLE + 1):
        # Making a call again is harmless and common, so a cycle of one must come round more often.
        times = 4 if length == 1 else 2
        if len(made) >= length * times and made[-length * times :] == made[-length:] * times:
            return calls[-length:]
    return []


def _normalised(step: Step) -> tuple[str, Any]:
    try:
        arguments = json.loads(step.sent["arguments"] or "{}", parse_float=str, parse_int=str)
        return step.name, _plain(arguments)
    except (ValueError, RecursionError):
        return step.name, step.sent["arguments"]


def _plain(value: Any) -> Any:
    """`#1001`, ` 1001` and 1001 are the same, as are 5 and 5.00. A reason does not count."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item and key != "reason"}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return re.sub(r"^#|(?<=\d)\.0*$|(?<=\.\d)0+$", "", one_line(fold(str(value))))


def _is_idle(transcript: Transcript, turns: list[Turn]) -> bool:
    """Whether each of the last turns brought only results like earlier ones."""
    if len(turns) <= IDLE_TURNS or not all(map(calls_in, turns[-IDLE_TURNS:])):
        return False
    calls = [step for turn in turns for step in calls_in(turn)]
    first = calls.index(calls_in(turns[-IDLE_TURNS])[0])
    return not any(
        _is_new(transcript, calls[: at + 1]) for at in range(len(calls) - 1, first - 1, -1)
    )


def _is_new(transcript: Transcript, calls: list[Step]) -> bool:
    """Orders of one shape look alike, but each has a number that no earlier result had."""
    *earlier, last = ("\n".join(results.values_in(transcript.result_of(step))) for step in calls)
    ids = [*results.facts_in(last), str(calls[-1].answered.get("number", ""))]
    everything = "\n".join(earlier)
    if any(not re.search(rf"{re.escape(each)}(?!\w)", everything) for each in ids if each):
        return True
    most = results.LARGE
    return all(fuzz.ratio(last[:most], text[:most]) <= ALIKE for text in earlier)
