"""A call on its way in: checked, then read or previewed, with its verdict on record."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.db import connection
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import AuditEntry
from agent.gateway import permissions
from agent.high_risk import grants
from agent.models import Action
from agent.scope import Scope
from agent.tools import Arguments, Tier, Tool
from infrastructure.refusals import Forbidden, Refusal, all_of
from tickets.changes import Change
from tickets.connections import refresh
from tickets.orders.changes import OrderChange

Result = dict[str, Any]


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
        tool = permissions.known(scope, name)
        prepared.name = name
        permissions.require(scope, tool)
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


def _refresh(scope: Scope, arguments: Arguments) -> None:
    """A customer's run has fetched their orders as it started. A parcel is previewed in the
    transaction that records it, and so relies on the fetch before execution."""
    is_fresh = scope.run and scope.inquiry
    if arguments.orders_named and not is_fresh and not connection.in_atomic_block:
        refresh.named(scope.orders, arguments.orders_named)
