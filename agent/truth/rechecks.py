"""Has the small model read a card again after a person changes it."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts import audit
from agent.models import Proposal, ReplyCheck, Step
from agent.providers import client
from agent.replay import recording
from agent.runs.work import SPENDING, ask_into
from agent.truth import cards, opinion, rules
from agent.truth.record import Record
from infrastructure import doorbell, leases, logs

Status = ReplyCheck.Status
MOST_TRIES = 3


def request(proposal: Proposal) -> None:
    """Call in the transaction that changes the card."""
    subject = cards.subject_of(proposal)
    if ReplyCheck.objects.filter(proposal=proposal, subject=subject).exists():
        return  # Saving the same words again must not shake off an objection.
    status = Status.WAITING if _question(proposal) else Status.UNANSWERED
    # A new row, so that a worker who is still reading the old words loses its lease.
    ReplyCheck.objects.filter(proposal=proposal).delete()
    check = ReplyCheck.objects.create(proposal=proposal, subject=subject, status=status)
    if status == Status.WAITING:
        _ring(check.pk)


def sweep() -> None:
    for check_id in ReplyCheck.objects.filter(status=Status.WAITING).unheld().take_due():
        _ring(check_id)


def carry_out(check_id: int) -> None:
    waiting = ReplyCheck.objects.filter(pk=check_id, status=Status.WAITING)
    with leases.claim(waiting) as lease:
        if lease is None or (check := waiting.select_related("proposal").first()) is None:
            return
        with logs.about(run_id=check.proposal.run_id, proposal_id=check.proposal_id):
            _read_again(lease, check)


def _read_again(lease: leases.Lease, check: ReplyCheck) -> None:
    proposal = check.proposal
    is_wanted = proposal.is_pending and check.subject == cards.subject_of(proposal)
    # A check that keeps killing its worker is given up.
    question = _question(proposal) if is_wanted and lease.epoch <= MOST_TRIES else None
    if question is None:
        lease.release(status=Status.UNANSWERED)
        return
    step = _ask(question)
    objection = None if step.failed else question.objection_in(step.answered["text"])
    status = {None: Status.UNANSWERED, "": Status.PASSED}.get(objection, Status.OBJECTED)
    with transaction.atomic():
        proposal.lock()
        lease.release(status=status, objection=objection or "")
        _add_to_trace(proposal, step)
        audit.record(None, "proposal.reply_checked", proposal, proposal.run_id, result=status)


def _ring(check_id: int) -> None:
    doorbell.ring("agent.tasks.check_reply", check_id)


def _question(proposal: Proposal) -> opinion.Question | None:
    if not (proposal.inquiry and proposal.reply and client.has_small_model()):
        return None
    record = Record.of(proposal.inquiry, proposal.live_actions(), proposal.is_edited)
    question = opinion.Question(proposal.reply, record)
    return question if question.sentences and not rules.fault_in(proposal.reply, record) else None


def _ask(question: opinion.Question) -> Step:
    messages, began = question.messages(), timezone.now()
    step = Step(kind=Step.Kind.OPINION, name=opinion.STEP, sent={"messages": messages})
    recording.keep(step, ask_into(step, small=True))
    step.started_at, step.duration_ms = began, (timezone.now() - began).total_seconds() * 1000
    return step


def _add_to_trace(proposal: Proposal, step: Step) -> None:
    """A run that has made its card writes no more steps of its own."""
    spent = {field: F(field) + getattr(step, field) for field in SPENDING}
    run = proposal.own_run()
    if proposal.run_id and run.update(**spent) and run.filter(trace_gone="").exists():
        step.run_id = proposal.run_id
        step.number = Step.objects.filter(run=proposal.run_id).count() + 1
        step.save()
