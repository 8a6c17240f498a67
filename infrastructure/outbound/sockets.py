"""Connections that go to a checked address, and wait no longer than the exchange has left."""

import ssl
from contextlib import suppress
from contextvars import ContextVar
from time import monotonic
from typing import Any

import anyio.to_thread
import httpcore2

from infrastructure.outbound import addresses

PIECE = 2**14
deadline: ContextVar[float] = ContextVar("deadline")


def seconds_left(timeout: float | None, late: type[Exception]) -> float:
    left = deadline.get() - monotonic()
    if left <= 0:
        raise late
    return min(left, timeout or left)


class Stream(httpcore2.NetworkStream):
    """A socket's own timeout starts again with each byte, so a slow drip would never meet it."""

    def __init__(self, inner: httpcore2.NetworkStream) -> None:
        self.inner = inner

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.inner.read(max_bytes, seconds_left(timeout, httpcore2.ReadTimeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), PIECE):
            left = seconds_left(timeout, httpcore2.WriteTimeout)
            self.inner.write(buffer[start : start + PIECE], left)

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> "Stream":
        left = seconds_left(timeout, httpcore2.ConnectTimeout)
        return Stream(self.inner.start_tls(ssl_context, server_hostname, left))

    def get_extra_info(self, info: str) -> Any:
        return self.inner.get_extra_info(info)

    def close(self) -> None:
        self.inner.close()


class Backend(httpcore2.SyncBackend):
    def __init__(self, *, is_to_proxy: bool) -> None:
        self.is_to_proxy = is_to_proxy

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *args: Any, **kwargs: Any
    ) -> Stream:
        left = seconds_left(None, httpcore2.ConnectTimeout)
        *first, last = [host] if self.is_to_proxy else addresses.permitted(host, left)
        for address in first:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                # Half, so that a dead IPv6 route leaves time for IPv4.
                half = seconds_left(None, httpcore2.ConnectTimeout) / 2
                return Stream(super().connect_tcp(address, port, min(half, timeout or half)))
        left = seconds_left(timeout, httpcore2.ConnectTimeout)
        return Stream(super().connect_tcp(last, port, left))


class AsyncBackend(httpcore2.AsyncNetworkBackend):
    async def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *args: Any, **kwargs: Any
    ) -> httpcore2.AsyncNetworkStream:
        *first, last = await anyio.to_thread.run_sync(
            addresses.permitted, host, timeout, abandon_on_cancel=True
        )
        inner = httpcore2.AnyIOBackend()
        for address in first:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await inner.connect_tcp(address, port, timeout and timeout / 2)
        return await inner.connect_tcp(last, port, timeout)
