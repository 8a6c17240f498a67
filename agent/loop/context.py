"""What a specialist is told at the start. It sees only what may be said to this customer."""

from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import Desk
from agent.loop import focus, prefetch, specialists, thread
from agent.loop.specialists import Specialist
from agent.loop.transcript import Transcript
from agent.memory import recall
from agent.models import Action, Proposal, Run, Step
from agent.providers import attachments
from agent.providers.client import ChatMessage
from agent.replay import versions
from agent.router import intents
from agent.runs import results
from agent.runs.work import Work
from infrastructure.prepared import Argument, prepared
from tickets.models import Inquiry, Message

EARLIER_RUNS, EARLIER_ACTIONS = 3, 10


def perceive(transcript: Transcript) -> None:
    work, run = transcript.work, transcript.work.run
    if transcript.lane:
        brief = results.as_text(work.steps[transcript.lane - 1].answered["brief"])
        _save(transcript, specialists.TICKETS, [_user(brief)])
    elif run.trigger == Run.Trigger.REVIEW:
        _save(transcript, specialists.RISK, [_user(run.instruction)])
    elif run.inquiry is None:
        known = _known(staged=work.draft.actions)
        messages = [known, _user(run.instruction)]
        _save(
            transcript,
            specialists.FOR_STAFF,
            messages,
            focus.at_the_start(work, []),
            run.instruction,
        )
    else:
        _for_inquiry(transcript, run.inquiry)


def _for_inquiry(transcript: Transcript, inquiry: Inquiry) -> None:
    work, said = transcript.work, thread.messages_of(inquiry)
    older, recent = thread.split(work, said)
    for recording, failure in attachments.listen_to(recent):
        heard = {"text": f"{recording.name}: {failure or recording.transcript}"}
        work.save(
            Step(kind=Step.Kind.NOTE, name="transcription", answered=heard, failed=bool(failure))
        )
    words = [message.words for message in reversed(said)]
    theirs = next((m.words for m in reversed(said) if m.kind == Message.Kind.CUSTOMER), "")
    wanted = _intents(inquiry)
    tools = focus.at_the_start(work, wanted)
    # In the customer's role, because it holds their words, which must never pass for ours.
    brief = [_user(thread.in_brief(work, inquiry, older))] if older else []
    with work.saved_together(), work.scope.at_one_moment():
        known = _known(
            inquiry=inquiry,
            **prefetch.for_inquiry(work, list(dict.fromkeys([theirs, *words]))),
            recalled=_recalled(work, wanted, tools, theirs),
            earlier=_earlier_actions(inquiry.pk),
            staged=work.draft.actions,
        )
        messages = [known, *brief, *thread.as_turns(recent), *_from_staff(work, inquiry)]
        _save(transcript, specialists.FRONT, messages, tools, f"{work.run.instruction} {theirs}")


def _save(
    transcript: Transcript,
    specialist: Specialist,
    messages: list[ChatMessage],
    tools: list[str] | None = None,
    request: str | None = None,
) -> None:
    work = transcript.work
    fixed = {"desk": Desk.objects.get(), "settings": work.settings}
    system = render_to_string(specialist.prompt, fixed).strip()
    if messages[0]["role"] == "system":
        # One system message, since some servers take no more. What never varies comes first.
        system, messages = f"{system}\n\n{messages[0]['content']}", messages[1:]
    sent = {
        "messages": [{"role": "system", "content": system}, *messages],
        **focus.on_record(work, tools or list(specialist.tools or []), request),
    }
    step = Step(kind=Step.Kind.CONTEXT, name=specialist.name, lane=transcript.lane, sent=sent)
    versions.note(step, work.settings)
    work.save(step)


def _known(**facts: Any) -> ChatMessage:
    text = render_to_string(
        "prompts/facts.txt", {"today": timezone.now().date().isoformat(), **facts}
    )
    return {"role": "system", "content": text.strip()}


def _intents(inquiry: Inquiry) -> list[str]:
    """ "Yes, go ahead" has none of its own, so the conversation's last ones count too."""
    found = (key for route in _latest_routes(inquiry.pk) for key in route["intents"])
    return [key for key in dict.fromkeys(found) if key != intents.OTHER] or [intents.OTHER]


@prepared
def _latest_routes(inquiry: Argument) -> QuerySet[Step, Any]:
    routed = Step.objects.filter(run__inquiry=inquiry, kind=Step.Kind.ROUTE).order_by("-pk")
    return routed.values_list("answered", flat=True)[:EARLIER_RUNS]


@prepared
def _earlier_actions(inquiry: Argument) -> QuerySet[Action]:
    begun = Action.objects.exclude(status__in=[Action.Status.STAGED, Action.Status.SKIPPED])
    return begun.filter(proposal__inquiry=inquiry).order_by("-pk")[:EARLIER_ACTIONS]


def _recalled(work: Work, wanted: list[str], tools: list[str], text: str) -> recall.Recalled:
    recalled = recall.for_run(wanted, tools, text)
    if lines := [*recalled.lessons, *recalled.cases]:
        work.save(Step(kind=Step.Kind.MEMORY, answered={"text": "\n".join(lines)}))
    return recalled


def _from_staff(work: Work, inquiry: Inquiry) -> list[ChatMessage]:
    if not work.run.instruction:
        return []
    rejected = inquiry.proposals.filter(status=Proposal.Status.REJECTED).order_by("pk")
    card = rejected.last() if work.run.trigger == Run.Trigger.REJECTION else None
    facts = {"card": card, "words": work.run.instruction}
    return [_user(render_to_string("prompts/from_staff.txt", facts).strip())]


def _user(text: str) -> ChatMessage:
    return {"role": "user", "content": text}
