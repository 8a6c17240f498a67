"""An evaluation as the command prints it: in words, or as JSON."""

from collections.abc import Iterator
from typing import Any

from agent.evaluation.comparison import measures
from agent.models import Attempt, Evaluation
from agent.providers import client
from infrastructure.text import one_line

Outcome = Attempt.Outcome
WORDS = {
    Outcome.PASSED: "passed",
    Outcome.FAILED: "failed",
    Outcome.ERROR: "could not be judged",
    Outcome.NOT_RUN: "not run",
}


def heading(evaluation: Evaluation) -> str:
    cases = "1 case" if len(evaluation.cases) == 1 else f"{len(evaluation.cases)} cases"
    repeats = f", {evaluation.repeats} times each" if evaluation.repeats > 1 else ""
    return f"Evaluation {evaluation.pk}: {cases}{repeats}, with {evaluation.model or 'no model'}."


def progress(attempt: Attempt, done: int, total: int) -> str:
    line = f"[{done:{len(str(total))}}/{total}] {attempt.case}: {WORDS[Outcome(attempt.outcome)]}"
    return f"{line} ({measures.duration(attempt.duration_ms)})" if attempt.was_tried else line


def lines(evaluation: Evaluation) -> Iterator[str]:
    for outcome in (Outcome.FAILED, Outcome.ERROR):
        for result in (each for each in evaluation.results if each.outcome == outcome):
            share = f" ({result.passes} of {evaluation.repeats} passed)" if result.passes else ""
            yield f"{WORDS[outcome].upper()} {result.name}: {result.attempts[0].title}{share}"
            yield from (f"  {one_line(reason)}" for reason in result.reasons)
    if evaluation.status != Evaluation.Status.DONE:
        yield f"{evaluation.get_status_display()}. {evaluation.reason}".strip()
    counts = evaluation.counts
    yield ", ".join(f"{counts[outcome]} {words}" for outcome, words in WORDS.items()) + "."
    if counts[Outcome.NOT_RUN] and not evaluation.model:
        yield "No model is connected, so the cases that need one were not run."
    if rates := _rates(evaluation):
        shown = (f"pass^{k} {rate:.1%}" for k, rate in rates.items())
        yield f"Of the cases that were tried: {', '.join(shown)}."
    time = measures.duration(sum(attempt.duration_ms for attempt in _attempts(evaluation)))
    is_unpriced = evaluation.tokens and not evaluation.cost
    cost = "no prices set" if is_unpriced else client.format_cost(evaluation.cost)
    yield f"{time}, {evaluation.tokens:,} tokens, {cost}."


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    counts = evaluation.counts
    return {
        **_fields(evaluation, "id", "status", "reason", "note", "model", "small_model", "repeats"),
        "green": evaluation.is_green,
        "counts": {outcome.value: counts[outcome] for outcome in WORDS},
        "pass_k": _rates(evaluation),
        "tokens": evaluation.tokens,
        "cost": f"{evaluation.cost:f}",
        "cases": [
            {
                "name": result.name,
                **_fields(result.attempts[0], "title", "kind", "language"),
                **_fields(result, "outcome", "passes", "reasons"),
                "attempts": list(map(_attempt, result.attempts)),
            }
            for result in evaluation.results
        ],
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        **_fields(attempt, "number", "outcome", "reasons", "answer", "tools", "steps"),
        **_fields(attempt, "model_calls", "tokens"),
        "duration_ms": round(attempt.duration_ms),
        "cost": f"{attempt.cost:f}",
        **_fields(attempt, "turns", "end"),
    }


def _rates(evaluation: Evaluation) -> dict[int, float]:
    rates = {k: evaluation.pass_rate(k) for k in range(1, evaluation.repeats + 1)}
    return {k: round(rate, 4) for k, rate in rates.items() if rate is not None}


def _attempts(evaluation: Evaluation) -> Iterator[Attempt]:
    return (attempt for result in evaluation.results for attempt in result.attempts)


def _fields(holder: object, *names: str) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}
