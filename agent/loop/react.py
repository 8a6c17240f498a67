"""The model loop: perceive, decide, act, observe, stop."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from django.db import connection

from agent.loop import acting, context, drafting, planning, stopping, summaries
from agent.loop.transcript import Transcript, tools_called
from agent.models import Run, Step
from agent.proposals.drafts import Reply
from agent.providers import client, exchanges
from agent.replay import recording
from agent.runs.work import Stop, Work, charge
from infrastructure import logs
from infrastructure.turns import network_call


class Outcome(NamedTuple):
    answer: client.Answer | client.ModelFailed
    heard: list[exchanges.Exchange]


def run(work: Work) -> Reply:
    own = Transcript(work)
    try:
        while True:
            _act(own)
            if specialists := [each for each in own.hand_offs() if not _act(each)]:
                _decide(work, specialists)
            elif not (reply := own.answer()):
                _decide(work, [own])
            elif drafting.passes(own, reply):
                return Reply(reply, own.reasoning())
    except Stop as stop:
        summaries.for_a_person(own, stop.reason)
        raise


def _act(transcript: Transcript) -> str:
    """Go as far as possible without the model. Returns its final answer, if it has given one."""
    work = transcript.work
    if not transcript.steps:
        context.perceive(transcript)
    stopping.check_handed_over(work)
    while call := transcript.next_call():
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        work.call(name, arguments, transcript.lane, transcript.specialist.tools, id=call["id"])
        stopping.check_handed_over(work)
    return transcript.answer()


def _decide(work: Work, transcripts: list[Transcript]) -> None:
    for transcript in transcripts:
        stopping.check_progress(transcript)
    stopping.check_budget(work, len(transcripts))
    planning.plan_if_due(transcripts[0])
    prompts = [acting.prompt_for(transcript) for transcript in transcripts]
    outcomes = _ask_side_by_side(prompts) if len(prompts) > 1 else [_ask(prompts[0])]
    for transcript, prompt, outcome in zip(transcripts, prompts, outcomes, strict=True):
        if outcome.heard:
            _save(transcript, prompt, outcome)
    # Only now, so that an answer that was paid for is on record even if its neighbour failed.
    for failure in (answer for answer, _ in outcomes if isinstance(answer, client.ModelFailed)):
        raise Stop(Run.Stop.MODEL_FAILED, str(failure)) from failure


def _save(transcript: Transcript, prompt: acting.Prompt, outcome: Outcome) -> None:
    work, answer = transcript.work, outcome.answer
    step = Step(lane=transcript.lane, sent=acting.on_record(prompt))
    if isinstance(answer, client.Answer):
        step.kind, step.name, step.answered = Step.Kind.MODEL, answer.model, answer.message
        charge(step, answer)
    else:  # A note, since it is no turn of the conversation.
        step.kind, step.name = Step.Kind.NOTE, Run.Stop.MODEL_FAILED.value
        step.failed, step.answered = True, {"text": str(answer)}
    recording.keep(step, outcome.heard, work.steps)
    work.save(step, tools_called=" ".join(tools_called([*work.steps, step])))


def _ask(prompt: acting.Prompt) -> Outcome:
    with exchanges.overheard() as heard:
        try:
            return Outcome(client.ask([*prompt.opening, *prompt.since], prompt.tools), heard)
        except client.ModelFailed as failure:
            return Outcome(failure, heard)


def _ask_side_by_side(prompts: list[acting.Prompt]) -> list[Outcome]:
    """Only the waiting is shared. Steps are still saved one at a time, by the run's own thread."""
    ids = logs.current()

    def ask(prompt: acting.Prompt) -> Outcome:
        with closing(connection), logs.about(**ids):
            return _ask(prompt)

    with network_call(), ThreadPoolExecutor(len(prompts)) as threads:
        return list(threads.map(ask, prompts))
