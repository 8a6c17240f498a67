"""The only code that runs tools. It checks, previews, executes and audits.

Refusals are audited here on their way out, so a caller must not let one undo its transaction.
"""

from agent.gateway.actions import (
    Outdated,
    execute,
    recompute,
    record,
    record_done,
    require_unchanged,
    scope_of,
)
from agent.gateway.calls import Call, Prepared, ask, prepare, preview
from agent.gateway.permissions import offered_in

__all__ = [
    "Call",
    "Outdated",
    "Prepared",
    "ask",
    "execute",
    "offered_in",
    "prepare",
    "preview",
    "recompute",
    "record",
    "record_done",
    "require_unchanged",
    "scope_of",
]
