"""Shortens what is old. Rules write every id and amount; the small model only adds the gist."""

from django.template.loader import render_to_string
from django.utils.text import Truncator

from agent.loop.transcript import Transcript, is_call_of
from agent.models import Run, Step
from agent.providers import privacy
from agent.runs import results
from agent.runs.work import Work
from agent.tools import steering
from agent.truth import rules
from infrastructure.text import one_line

FOR_A_PERSON = "for a person"
MOST_CHARACTERS, LONGEST_GOAL = 3600, 3000
WORTH_A_CALL, MOST_READ, LONGEST_GIST = 6000, 16_000, 700
FACTS_A_LINE = (24, 12, 6, 3)


def of_calls(transcript: Transcript, calls: list[Step]) -> str:
    """A line for each call. When there are many, each keeps fewer facts beside its result's id."""
    for most in FACTS_A_LINE:
        for step in calls:
            if (step.number, most) not in transcript.lines:
                transcript.lines[step.number, most] = _line(transcript, step, most)
        text = "\n".join(transcript.lines[step.number, most] for step in calls)
        if len(text) <= MOST_CHARACTERS:
            break
    return text


def shortened(text: str, length: int, most_facts: int = 40) -> str:
    """The start of a text, and the ids and amounts of the rest."""
    text = privacy.masked(text)  # Or a password would be kept as an id.
    start = Truncator(one_line(text[: length * 2])).chars(length)
    kept = set(results.facts_in(start))
    facts = [fact for fact in results.facts_in(text) if fact not in kept]
    return f"{start} ({_listed(facts, most_facts)})" if facts else start


def rolled(work: Work, name: str, earlier: Step | None, texts: dict[int, str]) -> str:
    """The small model's gist of `texts`, which are by position. It reads each of them once."""
    gist, through = (earlier.answered["text"], earlier.sent["through"]) if earlier else ("", 0)
    new = "\n".join(text for position, text in texts.items() if position > through)
    if len(new) >= WORTH_A_CALL:
        messages = [
            {"role": "system", "content": render_to_string("prompts/summary.txt").strip()},
            {"role": "user", "content": f"{gist}\n{new[-MOST_READ:]}".strip()},
        ]
        gist = work.consult(Step.Kind.SUMMARY, name, messages, through=max(texts)) or gist
    if not gist or invents(gist, "\n".join(texts.values())):
        return ""
    return Truncator(one_line(gist)).chars(LONGEST_GIST)


def for_a_person(transcript: Transcript, reason: str) -> None:
    """Sum up a stopped run from its conclusions only. The page lists those in any case."""
    if reason in (Run.Stop.MODEL_FAILED, Run.Stop.HANDED_OVER, Run.Stop.TOKEN_BUDGET):
        return
    facts = {"goal": goal_of(transcript), "conclusions": conclusions(transcript)}
    prompt = render_to_string("prompts/sum_up.txt", facts).strip()
    text = transcript.work.consult(Step.Kind.SUMMARY, "", [{"role": "user", "content": prompt}])
    if text and not (invents(text, prompt) or rules.claims_a_deed(text)):
        transcript.work.note(FOR_A_PERSON, text)


def invents(summary: str, source: str) -> bool:
    return not set(results.facts_in(summary)) <= set(results.facts_in(source))


def goal_of(transcript: Transcript) -> str:
    """The conversation as the model was given it, since "yes, go ahead" is no goal by itself."""
    lines = []
    for message in transcript.context.sent["messages"][1:]:
        content = message["content"]
        text = content if isinstance(content, str) else content[0]["text"]
        lines.append(f"{'We' if message['role'] == 'assistant' else 'They'}: {text}")
    return "\n".join(shortened(line, LONGEST_GOAL // min(3, len(lines))) for line in lines[-8:])


def conclusions(transcript: Transcript) -> str:
    """All that planning, and summing up for a person, get to see of the work so far."""
    calls = [step for step in transcript.work.steps if step.kind == Step.Kind.TOOL]
    return of_calls(transcript, [step for step in calls if step.lane == transcript.lane])


def _line(transcript: Transcript, step: Step, most_facts: int) -> str:
    result = transcript.result_of(step)
    if is_call_of(steering.finish_subtask, step):
        return f"Step of the plan finished: {result['conclusion']}"
    arguments = shortened(results.as_text(step.sent["arguments"]), 80, most_facts=3)
    if "action" in result or step.failed:
        outcome = shortened(result.get("action") or result["cause"], 200, most_facts)
        return f"{step.result_id} {step.name}: {result['status']} {outcome}"
    text = " ".join(results.values_in(result))
    return (
        f"{step.result_id} {step.name} {arguments}: {shortened(text, most_facts * 6, most_facts)}"
    )


def _listed(facts: list[str], most: int) -> str:
    more = [f"{len(facts) - most} more"] if len(facts) > most else []
    return ", ".join(facts[:most] + more)
