"""Checks the loop's draft before it reaches a card."""

from agent.models import Step
from agent.providers import client
from agent.runs.work import Work
from agent.truth import leaks, opinion, rules
from agent.truth.record import Record


def fault_in_draft(work: Work, reply: str) -> str:
    """Why the draft may not go on a card, if it may not."""
    if work.scope.inquiry is None:
        return ""
    record = Record.of(work.scope.inquiry, work.draft.actions)
    record.records.policy = work.settings.policy  # The run has read it already.
    fault = rules.fault_in(reply, record) or leaks.fault_in(reply, record)
    return fault or _objection(work, reply, record)


def _objection(work: Work, reply: str, record: Record) -> str:
    if not client.has_small_model():
        return ""
    question = opinion.Question(reply, record)
    if not question.sentences:
        return ""
    answer = work.consult(Step.Kind.OPINION, opinion.STEP, question.messages())
    return question.objection_in(answer) or ""
