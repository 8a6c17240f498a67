"""The SDK's streamable HTTP transport, over the outbound guard."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus

import httpx2
from django.utils.translation import gettext as _
from mcp.client._transport import TransportStreams
from mcp.client.streamable_http import streamable_http_client

from agent.mcp_client.wire import MOST_BYTES, Wire
from infrastructure import outbound
from infrastructure.outbound.transports import AsyncTransport
from infrastructure.refusals import Refusal

TIMEOUT = httpx2.Timeout(None, connect=outbound.SECONDS)


@asynccontextmanager
async def connect(
    url: str, headers: Mapping[str, str], wire: Wire
) -> AsyncIterator[TransportStreams]:
    sent = httpx2.Headers(outbound.HEADERS)
    sent.update(headers)
    async with (
        httpx2.AsyncClient(transport=_Watched(wire), headers=sent, timeout=TIMEOUT) as client,
        streamable_http_client(url, http_client=client, max_sse_event_size=None) as streams,
    ):
        yield streams


class _Watched(AsyncTransport):
    def __init__(self, wire: Wire) -> None:
        super().__init__(2 * MOST_BYTES)  # The wire's limit, for all answers together, comes first.
        self.wire = wire

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body = json.loads(await request.aread() or "{}")
        # Not a notification, nor a reply to a ping: their fate says nothing about a call's.
        is_asking = {"id", "method"} <= body.keys()
        if is_asking:
            self.wire.fault = None
        answer = await super().handle_async_request(request)
        if is_asking:
            self.wire.fault = _fault_in(answer)
        stream = _Counted(answer, self.wire)
        return httpx2.Response(answer.status_code, headers=answer.headers, stream=stream)


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, answer: httpx2.Response, wire: Wire) -> None:
        self.answer, self.wire = answer, wire

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self.answer.aiter_raw():
            self.wire.count(piece)
            yield piece

    async def aclose(self) -> None:
        await self.answer.aclose()


def _fault_in(answer: httpx2.Response) -> Refusal | None:
    """MCP's own errors come with 400, and are left to speak for themselves."""
    status = answer.status_code
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        cause = _("The server refused the desk with HTTP %s. Check its secret headers.")
        return Refusal("not_let_in", cause % status)
    if answer.is_success or status == HTTPStatus.BAD_REQUEST:
        return None
    return Refusal("http_error", _("The server answered with HTTP %s.") % status)
