"""A run in a worker's hands. Workflows and the loop do everything through this."""

import logging
import time
import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone
from django.utils.functional import cached_property

from accounts import audit
from accounts.models import AuditEntry
from agent import gateway
from agent.models import Action, AssistantSettings, Run, Step
from agent.proposals.drafts import Draft
from agent.providers import client, exchanges
from agent.replay import recording
from agent.scope import Scope
from agent.tools import Tier, steering
from infrastructure.leases import Lease
from infrastructure.prepared import related
from infrastructure.refusals import Refusal

logger = logging.getLogger(__name__)

Result = dict[str, Any]
SPENDING = ("prompt_tokens", "completion_tokens", "cost")


class Stop(Exception):
    """The run cannot go on, and a person takes it from here."""

    def __init__(self, reason: Run.Stop, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


class _Unsaved(NamedTuple):
    rows: list[Step | AuditEntry]
    changed: dict[str, Any]


class Work:
    _unsaved: _Unsaved | None = None

    def __init__(self, run: Run, lease: Lease) -> None:
        self.run, self.lease = run, lease
        self.scope = Scope(run.actor, run.inquiry, run)
        self.steps = related(run.steps) if lease.epoch > 1 else []  # Only a holder saves any.
        self.draft = Draft(self.scope, run)
        self._mark()

    @cached_property
    def settings(self) -> AssistantSettings:
        return AssistantSettings.objects.get()

    @property
    def intents(self) -> list[str]:
        routes = (step.answered["intents"] for step in self.steps if step.kind == Step.Kind.ROUTE)
        return next(routes, [])

    def save(self, step: Step, *audited: AuditEntry, **changed: Any) -> None:
        """Save a step, its audit entries and these fields of the run, all or nothing."""
        step.run, step.number, step.name = self.run, len(self.steps) + 1, step.name[:100]
        step.started_at, step.duration_ms = self._began, (time.monotonic() - self._clock) * 1000
        for field in SPENDING:
            if spent := getattr(step, field):
                changed[field] = getattr(self.run, field) + spent
        changed["worked_ms"] = self.run.worked_ms + round(step.duration_ms)
        if self._unsaved is None:
            self._write([step, *audited], changed)
        else:
            self._unsaved.rows.extend([step, *audited])
            self._unsaved.changed.update(changed)
        vars(self.run).update(changed)
        self.steps.append(step)
        self._mark()

    @contextmanager
    def saved_together(self) -> Iterator[None]:
        """One write for all the steps of the block, which may only read and must call no model."""
        self._unsaved = unsaved = _Unsaved([], {})
        try:
            yield
        finally:
            self._unsaved = None
            if unsaved.rows:
                self._write(*unsaved)

    def note(self, name: str, text: str = "", **changed: Any) -> None:
        self.save(Step(kind=Step.Kind.NOTE, name=name, answered={"text": text}), **changed)

    def withdraw(self, actions: list[Action]) -> None:
        if actions:
            with self.lease.fenced():
                self.draft.withdraw(actions)

    def call(
        self,
        name: str,
        arguments: str | Mapping[str, Any],
        lane: int = 0,
        only: Collection[str] | None = None,
        **sent: Any,
    ) -> Result:
        """One call through the gateway. A failure is a result too, so that it can be put right."""
        step = Step(
            kind=Step.Kind.TOOL, name=name, lane=lane, sent={"arguments": arguments, **sent}
        )
        prepared = gateway.prepare(self.scope, name, arguments, only=only)
        if prepared.has_read_outside:
            step.sent["read_outside"] = True
        if _only_reads(prepared):
            self._answer(step, prepared, nullcontext())
        else:
            with self.lease.fenced():
                self._answer(step, prepared, transaction.atomic())
        if step.failed and step.answered.get("code") == "shop_unreachable" and self.scope.blind:
            raise Stop(Run.Stop.SHOP_UNREACHABLE, self.scope.blind)
        return dict(step.answered)

    def consult(
        self,
        kind: Step.Kind,
        name: str,
        messages: list[client.ChatMessage],
        *,
        small: bool = True,
        **sent: Any,
    ) -> str:
        """A model call that the run can do without. Empty if the model is absent or fails."""
        if small and not client.has_small_model():
            return ""
        step = Step(kind=kind, name=name, sent={"messages": messages, **sent})
        heard = ask_into(step, small=small)
        recording.keep(step, heard, self.steps, self.settings)
        self.save(step)
        return "" if step.failed else str(step.answered["text"])

    def _write(self, rows: list[Step | AuditEntry], changed: dict[str, Any]) -> None:
        self.lease.save(*rows, **changed)
        for row in rows:
            if isinstance(row, AuditEntry):
                audit.log(row)

    def _answer(
        self, step: Step, prepared: gateway.Prepared, undoable: AbstractContextManager[None]
    ) -> None:
        verdicts: list[AuditEntry] = []
        try:
            with undoable:
                step.answered = self._result(prepared, verdicts)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Run %s: %s failed", self.run.pk, step.name)
            step.traceback = traceback.format_exc()
            step.answered = _error(Refusal("tool_failed", "The tool broke.", "Hand over."))
        step.failed = step.answered.get("status") == "ERROR"
        self.save(step, *verdicts)

    def _result(self, prepared: gateway.Prepared, verdicts: list[AuditEntry]) -> Result:
        try:
            with prepared.admitted(keep=verdicts.append) as call:
                if call.tool is steering.withdraw_actions:
                    self.draft.withdraw(self.draft.actions)
                if call.tool.tier == Tier.READ:
                    return call.read()
                actions = self.draft.stage(call)
        except Refusal as refusal:
            return _error(refusal)
        return {
            "status": "STAGED",
            "action": "; ".join(action.summary for action in actions[:20]),
            "note": "Staged, not done yet.",
        }

    def _mark(self) -> None:
        self._began, self._clock = timezone.now(), time.monotonic()


def ask_into(step: Step, *, small: bool) -> list[exchanges.Exchange]:
    """Send the step's messages. It takes the answer's text and cost, or the cause of failure."""
    try:
        with exchanges.overheard() as heard:
            answer = client.ask(step.sent["messages"], small=small)
    except client.ModelFailed as failure:
        step.failed, step.answered = True, {"text": str(failure)}
    else:
        charge(step, answer)
        step.answered = {"text": answer.message.get("content", "").strip()}
    return heard


def charge(step: Step, answer: client.Answer) -> None:
    for field in (*SPENDING, "cached_tokens"):
        setattr(step, field, getattr(answer, field))
    step.sent |= {"model": answer.model} | ({"retries": answer.retries} if answer.retries else {})


def _only_reads(prepared: gateway.Prepared) -> bool:
    """Then there is nothing to fence or undo but the step itself."""
    call = prepared.outcome
    if not isinstance(call, gateway.Call):
        return True
    return call.tool.tier == Tier.READ and call.tool is not steering.withdraw_actions


def _error(refusal: Refusal) -> Result:
    error = {"status": "ERROR", "code": refusal.code, "cause": refusal.cause}
    return error | ({"try": refusal.hint} if refusal.hint else {})
