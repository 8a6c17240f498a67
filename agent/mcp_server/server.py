"""The desk as the SDK's server, over either transport. The SDK is slow to import."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import httpx2
from asgiref.sync import sync_to_async
from django.conf import settings
from django.template.loader import render_to_string
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from agent.mcp_server import calls
from agent.runs.results import as_text
from agent.scope import Scope
from agent.tools import Tier, Tool
from infrastructure.refusals import Refusal

logger = logging.getLogger(__name__)


def build(scope: Callable[[], Scope]) -> Server[Any]:
    """`scope` is asked at each request, and may refuse."""

    @sync_to_async
    def list_tools(context: object, params: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult(tools=[_described(t) for t in calls.offered_in(scope())])
        except Refusal as refusal:
            raise MCPError(types.INVALID_REQUEST, refusal.cause) from refusal

    @sync_to_async
    def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return _result(calls.answer(scope(), params.name, params.arguments or {}))
        except Refusal as refusal:
            return _error(refusal)
        except Exception:
            logger.exception("An outside assistant's call failed")
            return _error(Refusal("tool_failed", "The tool broke. The desk's log says why."))

    return Server(
        "countersign",
        version=version("countersign-desk"),
        instructions=render_to_string("prompts/mcp_server.txt"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def exchange(server: Server[Any], headers: Mapping[str, str], body: bytes) -> httpx2.Response:
    """One stateless request. The SDK speaks ASGI, so it is called in memory, with no socket."""
    manager = StreamableHTTPSessionManager(
        server,
        json_response=True,
        stateless=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    sent = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()]
    request = httpx2.Request("POST", "http://localhost/mcp", headers=sent, content=body)
    async with manager.run():
        response = await httpx2.ASGITransport(manager.handle_request).handle_async_request(request)
        await response.aread()
    return response


def serve_stdio(server: Server[Any]) -> None:
    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(serve())


def _described(tool: Tool) -> types.Tool:
    is_read = tool.tier == Tier.READ
    note = "" if is_read else " This only proposes it, for a person to approve."
    return types.Tool(
        name=tool.name,
        title=str(tool.label),
        description=tool.description + note,
        input_schema=tool.schema["parameters"],
        annotations=types.ToolAnnotations(read_only_hint=is_read, destructive_hint=False),
    )


def _error(refusal: Refusal) -> types.CallToolResult:
    error = {"status": "ERROR", "code": refusal.code, "cause": refusal.cause, "try": refusal.hint}
    return _result(error, is_error=True)


def _result(result: dict[str, Any], *, is_error: bool = False) -> types.CallToolResult:
    text = types.TextContent(type="text", text=as_text(result))
    return types.CallToolResult(content=[text], structured_content=result, is_error=is_error)
