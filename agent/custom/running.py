"""Calls the other side of a tool held in a row. The runner is all that differs between kinds.

A runner is `run(row, arguments, key)`, and is called outside any transaction. `key` is a write's
idempotency key, and None for a read. It returns text or JSON data, with no secret in it. It raises
`changes.Unknown` or `outbound.NoAnswer` if the call may have been acted on, and any other Refusal
only if it surely was not.
"""

import math
from typing import Any
from uuid import UUID

from django.utils.module_loading import import_string
from pydantic_core import from_json

from agent.models import CustomTool
from agent.runs import results
from infrastructure import outbound
from infrastructure.refusals import Refusal
from infrastructure.text import one_line
from tickets.changes import Unknown

RUNNERS = {
    "http": "agent.custom.http.run",
    "script": "agent.custom.scripts.run",
    "mcp": "agent.mcp_client.calling.run",
}
LONGEST_RESULT, DEEPEST, LONGEST_CAUSE, LONGEST_REFERENCE = 50_000, 20, 500, 200


def read(row: CustomTool, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        answer = _run(row, arguments, None)
    except Unknown as failure:  # A read changes nothing, so nothing is in doubt.
        raise outbound.Failed("no_answer", failure.cause) from None
    return bounded(answer)


def write(row: CustomTool, arguments: dict[str, Any], key: UUID) -> Any:
    return _run(row, arguments, key)


def parsed(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        return text.strip()


def bounded(answer: Any) -> dict[str, Any]:
    """Under a key of ours, so that the other side cannot pass for the gateway's own answers."""
    text = results.as_text(answer := _storable(answer, 0))
    if len(text) <= LONGEST_RESULT:
        return {"result": answer}
    return {"result": text[:LONGEST_RESULT], "note": f"Cut off, from {len(text)} characters."}


def reference_in(answer: Any) -> str:
    """What the other side calls the thing that it did."""
    found = answer.get("reference") or answer.get("id") if isinstance(answer, dict) else ""
    return one_line(str(found))[:LONGEST_REFERENCE] if isinstance(found, str | int) else ""


def _run(row: CustomTool, arguments: dict[str, Any], key: UUID | None) -> Any:
    try:
        return import_string(RUNNERS[row.kind])(row, arguments, key)
    except outbound.NoAnswer as failure:
        raise Unknown(failure.cause) from None
    except Refusal as failure:
        failure.cause = one_line(failure.cause)[:LONGEST_CAUSE]
        raise


def _storable(value: Any, depth: int) -> Any:
    if isinstance(value, dict | list) and depth >= DEEPEST:
        return "…"
    if isinstance(value, dict):
        return {_storable(k, 0): _storable(item, depth + 1) for k, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    if isinstance(value, str):
        return value.replace("\0", " ").encode(errors="replace").decode()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
