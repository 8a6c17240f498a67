"""The runner of MCP tools, as `agent.custom.running` describes one."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from mcp import types
from pydantic_core import from_json

from agent.custom.secrets import without
from agent.mcp_client import watching
from agent.mcp_client.connection import Request, Visit
from agent.models import CustomTool, McpServer
from infrastructure.refusals import Refusal

KEY = "countersign/idempotency-key"


def run(row: CustomTool, arguments: dict[str, Any], key: UUID | None) -> Any:
    server = McpServer.objects.filter(offers__tool=row, offers__tool__is_on=True).first()
    if server is None:
        raise Refusal("tool_changed", _("Its tool has been changed, turned off or deleted."))
    meta = {KEY: str(key)} if key else None
    request = Request(row.target["tool"], row.target["version"], arguments, meta)
    visit = Visit(server, request).make()
    if visit.result is None:
        watching.record(server, visit.listing)
        cause = _("The server has changed or withdrawn “%s”, so it was not called and is now off.")
        raise Refusal("tool_changed", cause % row.label, "Hand over to a person.")
    if visit.result.is_error:
        said = without(_text_of(visit.result), visit.secrets)
        raise Refusal("tool_error", _("The tool reported an error: %s") % said)
    return without(_content_of(visit.result), visit.secrets)


def _content_of(result: types.CallToolResult) -> Any:
    if result.structured_content is not None:
        return result.structured_content
    text = _text_of(result)
    with suppress(ValueError):  # Older servers send their JSON as text.
        if isinstance(data := from_json(text), dict):
            return data
    return text


def _text_of(result: types.CallToolResult) -> str:
    return "\n".join(map(_as_text, result.content))


def _as_text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text):
            return text
        case types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink(name=name, uri=uri):
            return f"{name}: {uri}"
    return f"[{block.type} left out]"
