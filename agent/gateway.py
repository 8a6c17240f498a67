"""The only code that runs tools. It checks, previews, executes and audits.

Refusals are audited here on their way out, so a caller must not let one undo its transaction.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import AuditEntry, User
from agent.custom.changes import CustomCall
from agent.custom.tools import RowTool
from agent.high_risk import grants
from agent.models import Action, Proposal
from agent.rights import key_scopes
from agent.scope import Scope
from agent.tools import TOOLS, Arguments, Tier, Tool
from infrastructure.refusals import Conflict, Forbidden, Refusal, all_of, cause_of
from tickets.changes import Change, Occasion
from tickets.connections import refresh
from tickets.inquiries import conversation
from tickets.orders.changes import OrderChange

Result = dict[str, Any]
TO_DO_WITHIN = timedelta(days=1)


class Outdated(Conflict):
    """What a preview showed is no longer so."""

    def __init__(self, cause: str) -> None:
        super().__init__("stale", cause)


@dataclass(frozen=True)
class Call:
    """A call that has passed the checks. Only `prepare` makes one."""

    scope: Scope
    tool: Tool
    parts: list[Arguments]
    fetched: Result | None = None

    def read(self) -> Result:
        assert self.tool.tier == Tier.READ  # noqa: S101
        result: Result = self.fetched or self.tool.function(self.scope, self.parts[0])
        return result

    def preview(self) -> list[Action]:
        """Unsaved actions, each from the state that the scope's earlier ones leave."""
        assert self.tool.tier != Tier.READ  # noqa: S101
        actions = all_of(self._action, self.parts)
        if self.tool.tier == Tier.HIGH_RISK:
            grant = grants.covering(self.scope.actor, actions, self.scope.resuming)
            for action in actions:
                action.grant = grant
        return actions

    def repeats(self, action: Action) -> bool:
        is_same_tool = action.tool == self.tool.name
        return is_same_tool and any(map(self._asked(action).asks_the_same_as, self.parts))

    def replaces(self, action: Action) -> bool:
        targets = [part.target for part in self.parts]
        return action.tool == self.tool.name and self._asked(action).target in targets

    def without(self, actions: Sequence[Action]) -> "Call":
        """The parts that these actions do not ask for already."""
        asked = [self._asked(action) for action in actions]
        parts = [part for part in self.parts if not any(map(part.asks_the_same_as, asked))]
        return replace(self, parts=parts)

    def _asked(self, action: Action) -> Arguments:
        return self.tool.recall(action.arguments)

    def _action(self, arguments: Arguments) -> Action:
        change: Change = self.tool.function(self.scope, arguments)
        self.scope.follow(change)
        action = Action(
            run=self.scope.run,
            tool=self.tool.name,
            arguments=arguments.model_dump(mode="json", exclude_none=True),
            order_id=change.before.id if isinstance(change, OrderChange) else None,
        )
        action.show(change)
        return action


@dataclass
class Prepared:
    """A call that has been checked and has done its network part, and whose verdict is not yet
    on record. A run puts that off, so that it commits with the step."""

    scope: Scope
    name: str = "unknown"
    """An unknown name is the caller's own text, which the audit log must not hold."""
    outcome: Call | Exception | None = None
    has_read_outside: bool = False

    @contextmanager
    def admitted(self, keep: Callable[[AuditEntry], object] = audit.keep) -> Iterator[Call]:
        """The verdict goes to `keep` once the block has read or previewed the call."""
        try:
            if isinstance(self.outcome, Exception):
                raise self.outcome
            assert self.outcome  # noqa: S101
            yield self.outcome
        except Refusal as refusal:
            keep(self._verdict("tool.refused", code=refusal.code))
            raise
        keep(self._verdict("tool.allowed"))

    def _verdict(self, event: str, **facts: Any) -> AuditEntry:
        scope, actor = self.scope, self.scope.actor
        facts |= {"tool": self.name, "role": actor.role.key}
        return audit.entry(actor, event, scope.inquiry, scope.run_id, **facts)


def prepare(
    scope: Scope,
    name: str,
    arguments: str | Mapping[str, Any],
    *,
    only: Collection[str] | None = None,
    may_read: bool = True,
) -> Prepared:
    """Call outside any transaction. Whatever goes wrong is raised when the call is admitted."""
    prepared = Prepared(scope)
    try:
        tool = _known(scope, name)
        prepared.name = name
        _require_permitted(scope, tool)
        if only is not None and name not in only:
            raise Forbidden("not_allowed", f"{name} is not one of this specialist's tools.")
        parsed, fetched = tool.parse(arguments), None
        if tool.tier == Tier.READ and not may_read:
            raise Refusal("not_an_action", _("%s changes nothing.") % name)
        _refresh(scope, parsed)
        if tool.tier == Tier.READ and tool.is_outside:
            prepared.has_read_outside = True
            fetched = tool.function(scope, parsed)
        prepared.outcome = Call(scope, tool, parsed.parts(scope), fetched)
    except Exception as error:
        prepared.outcome = error
    return prepared


def ask(scope: Scope, name: str, arguments: str | Mapping[str, Any]) -> Result | list[Action]:
    """A read tool's result, or any other's unsaved actions. Call outside any transaction."""
    with prepare(scope, name, arguments).admitted() as call:
        return call.read() if call.tool.tier == Tier.READ else call.preview()


def preview(scope: Scope, name: str, arguments: Mapping[str, Any]) -> list[Action]:
    """As `ask`, for a caller that wants only actions."""
    with prepare(scope, name, arguments, may_read=False).admitted() as call:
        return call.preview()


def offered_in(scope: Scope) -> list[Tool]:
    granted, role = _granted(scope), scope.actor.role
    return [
        tool
        for name, tool in TOOLS.among({*granted, *role.askable}).items()
        if (name in granted if tool.tier == Tier.HIGH_RISK else role.may_ask(name))
        and key_scopes.allows(scope.actor, tool)
        and not cause_of(tool.require_within, scope)
    ]


def recompute(scope: Scope, actions: Sequence[Action]) -> list[Change]:
    """What these actions would do now, each from the state that the last one leaves."""
    scope.start_from([])
    changes = []
    for action in actions:
        try:
            changes.append(_afresh(scope, action))
        except Refusal as refusal:
            raise Outdated(refusal.cause) from refusal
        scope.follow(changes[-1])
    return changes


def scope_of(proposal: Proposal) -> Scope:
    return Scope(proposal.requester, proposal.inquiry, day=proposal.created_at.date())


def require_unchanged(proposal: Proposal, actions: Sequence[Action]) -> None:
    if recompute(scope_of(proposal), actions) != [action.change for action in actions]:
        raise Outdated(_("What this card showed has changed since it was made."))


def execute(approver: User, proposal: Proposal, action: Action) -> None:
    """Carry out one approved action, or make it a to-do. Runs inside the card's transaction."""
    conversation.require_live(proposal.inquiry)
    grants.require_in_force(action)
    action.change.lock()
    require_unchanged(proposal, [action])
    if action.change.needs_a_person:
        due_at = timezone.now() + TO_DO_WITHIN
        action.move(status=Action.Status.AWAITING_PERSON, owner=approver, due_at=due_at)
        record(approver, "action.to_do", proposal, action)
    elif action.change.is_outside:
        action.move(status=Action.Status.IN_FLIGHT)
        record(approver, "action.sent", proposal, action)
    else:
        record_done(approver, proposal, action)


def record_done(actor: User, proposal: Proposal, action: Action, reference: str = "") -> None:
    action.move(status=Action.Status.DONE, reference=reference)
    made = action.change.apply(Occasion(actor, proposal.inquiry, action.key, reference))
    record(actor, "action.done", proposal, action, changed=audit.name_of(made))


def record(
    actor: User | None, event: str, proposal: Proposal, action: Action, **facts: Any
) -> None:
    if money := action.change.money:
        facts |= {"amount": money.amount, "currency": money.currency}
    facts |= {"action": action.pk, "tool": action.tool, "order": action.order_id}
    audit.record(actor, event, proposal, proposal.run_id, **facts)


def _known(scope: Scope, name: str) -> Tool:
    if (tool := TOOLS.get(name)) is None:
        names = ", ".join(each.name for each in offered_in(scope))
        cause = _("There is no tool called “%s”.") % name[:64]
        raise Refusal("unknown_tool", cause, hint=f"Use one of: {names}.")
    return tool


def _require_permitted(scope: Scope, tool: Tool) -> None:
    actor, hint = scope.actor, "Hand over to a person."
    if not (actor.is_active or actor.is_assistant):
        raise Forbidden("not_allowed", _("%s has been deactivated.") % actor, hint)
    key_scopes.require(actor, tool)
    if tool.tier == Tier.HIGH_RISK:
        if tool.name not in _granted(scope):
            cause = _(
                "“%s” is high-risk. It needs a grant from an admin, and a request that has "
                "read nothing that a customer wrote."
            )
            raise Forbidden("grant_required", cause % tool.label, hint)
    elif not actor.role.may_ask(tool.name):
        cause = _("The %(role)s role may not ask for “%(tool)s”.")
        raise Forbidden("not_allowed", cause % {"role": actor.role, "tool": tool.label}, hint)
    tool.require_within(scope)


def _granted(scope: Scope) -> set[str]:
    """Nothing once a customer's or another system's words are in play, lest they steer these."""
    telling = [tool.name for tool in TOOLS.built_in.values() if tool.shows_customers_words]
    has_told = Q(name__in=telling, failed=False) | Q(sent__has_key="read_outside")
    if scope.inquiry or (scope.run and scope.run.steps.filter(has_told).exists()):
        return set()
    return grants.tools_of(scope.actor, scope.resuming)


def _refresh(scope: Scope, arguments: Arguments) -> None:
    """A customer's run has fetched their orders as it started. A parcel is previewed in the
    transaction that records it, and so relies on the fetch before execution."""
    is_fresh = scope.run and scope.inquiry
    if arguments.orders_named and not is_fresh and not connection.in_atomic_block:
        refresh.named(scope.orders, arguments.orders_named)


def _afresh(scope: Scope, action: Action) -> Change:
    tool, shown = TOOLS.get(action.tool), action.change
    version = shown.version if isinstance(shown, CustomCall) else None
    if tool is None or version != (tool.row.version if isinstance(tool, RowTool) else None):
        raise Outdated(_("Its tool has been changed, turned off or deleted."))
    tool.require_within(scope)
    change: Change = tool.function(scope, tool.parse(action.arguments))
    return change
