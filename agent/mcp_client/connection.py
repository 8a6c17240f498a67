"""One visit to a server: connect, list its tools, perhaps call one, and leave.

Nothing is kept open between visits, so no process idles and no list is out of date.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
from django.utils.translation import gettext as _
from mcp import Client, MCPError, types
from mcp.client._transport import TransportStreams
from mcp.shared.exceptions import ConnectionClosedError

from agent.custom.secrets import headers_in, without
from agent.mcp_client import access, commands, http, stdio
from agent.mcp_client.wire import Wire
from agent.models import McpServer
from agent.models.mcp import version_of
from infrastructure import outbound
from infrastructure.refusals import Refusal
from infrastructure.text import one_line
from infrastructure.turns import network_call
from tickets.changes import Unknown

SECONDS, MOST_TOOLS, MOST_PAGES, MOST_COMMANDS = 30, 500, 100, 16
LONGEST_NAME, LONGEST_CAUSE = 200, 500
DEFINITION = {"description", "input_schema", "output_schema"}
"""Not a tool's annotations: a hint such as `readOnlyHint` is only the server's claim."""
TURNED_AWAY = (types.METHOD_NOT_FOUND, types.INVALID_PARAMS, types.HEADER_MISMATCH)

_commands = threading.BoundedSemaphore(MOST_COMMANDS)


@dataclass(frozen=True)
class Request:
    tool: str
    version: str
    arguments: dict[str, Any]
    meta: dict[str, Any] | None


@dataclass
class Visit:
    server: McpServer
    request: Request | None = None
    """Sent only if the server lists its tool in that version, and then only once."""

    listing: dict[str, str] = field(default_factory=dict)
    """The definition of each tool."""
    result: types.CallToolResult | None = None
    secrets: list[str] = field(default_factory=list)
    _wire: Wire = field(default_factory=Wire)
    _is_sent: bool = False
    _is_over: bool = False

    def make(self) -> "Visit":
        """Raises Unknown if the call may have been acted on, and otherwise `outbound.Failed`."""
        try:
            with network_call(), self._transport() as transport:
                anyio.run(self._converse, transport)
        except Exception as error:  # Whatever the other side sends, the SDK may raise anything.
            if not self._is_over:  # A fault in parting takes nothing from the answer.
                raise self._explained(error) from None
        return self

    @contextmanager
    def _transport(self) -> Iterator[AbstractAsyncContextManager[TransportStreams]]:
        if not self.server.is_command:
            if not self.server.url:  # The desk's secret key has changed.
                raise Refusal("no_address", _("Enter its address and secret headers again."))
            self.secrets = access.secrets_of_address(self.server)
            yield http.connect(self.server.url, headers_in(self.server.secret_headers), self._wire)
            return
        command = commands.named(self.server.name)
        self.secrets = access.secrets_of_command(command)
        if not _commands.acquire(timeout=SECONDS):
            raise Refusal("busy", _("%s commands are running already.") % MOST_COMMANDS)
        try:
            yield stdio.connect(command, self._wire)
        finally:
            _commands.release()

    async def _converse(self, transport: AbstractAsyncContextManager[TransportStreams]) -> None:
        # With no callbacks, the SDK offers no sampling, elicitation or roots.
        us = types.Implementation(name="Countersign", version="1")
        with anyio.fail_after(SECONDS):
            async with Client(
                transport, client_info=us, cache=None, validate_tool_results=False
            ) as client:
                await self._list(client)
                asked = self.request
                if asked and version_of(self.listing.get(asked.tool, "")) == asked.version:
                    await self._call(client, asked)
                self._is_over = True

    async def _list(self, client: Client) -> None:
        cursor = None
        for _page in range(MOST_PAGES):
            page = await client.list_tools(cursor=cursor)
            for tool in page.tools:
                self._note(tool)
            if len(self.listing) > MOST_TOOLS:
                break
            if not (cursor := page.next_cursor):
                return
        cause = _("The server lists more than %(tools)s tools, or on more than %(pages)s pages.")
        raise Refusal("too_large", cause % {"tools": MOST_TOOLS, "pages": MOST_PAGES})

    def _note(self, tool: types.Tool) -> None:
        if 0 < len(tool.name) <= LONGEST_NAME and tool.name.isprintable():
            parts = tool.model_dump(include=DEFINITION, by_alias=True, exclude_none=True)
            name, parts = without([tool.name, parts], self.secrets)
            self.listing.setdefault(name, json.dumps(parts, ensure_ascii=False))

    async def _call(self, client: Client, asked: Request) -> None:
        self._is_sent = True
        # The session's method, because the client's sends a call again when the server says so.
        answer = await client.session.call_tool(
            asked.tool,
            asked.arguments,
            meta=asked.meta,  # type: ignore[arg-type]
            allow_input_required=True,
        )
        if not isinstance(answer, types.CallToolResult):
            cause = _("The server asked for further input, which the desk does not give.")
            raise Refusal("needs_input", cause)
        self.result = answer

    def _explained(self, error: BaseException) -> Refusal:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        fault = error if isinstance(error, Refusal) else self._wire.fault or _fault_of(error)
        cause = one_line(without(fault.cause, self.secrets))[:LONGEST_CAUSE]
        is_turned_away = fault.code == "not_let_in" or (
            isinstance(error, MCPError) and error.code in TURNED_AWAY
        )
        if self._is_sent and not is_turned_away:
            return Unknown(cause)
        return outbound.Failed(fault.code, cause)


def _fault_of(error: BaseException) -> Refusal:
    if isinstance(error, TimeoutError):
        return Refusal("timed_out", _("The server did not answer within %s seconds.") % SECONDS)
    if isinstance(error, ConnectionClosedError):
        return Refusal("connection_lost", _("The connection ended before the server answered."))
    # A parser's message quotes part of the answer, and part of a secret cannot be recognised.
    if isinstance(error, MCPError) and error.code != types.PARSE_ERROR:
        return Refusal("server_error", _("The server answered with an error: %s") % error.message)
    return Refusal("bad_answer", _("The server’s answer is not valid MCP."))
