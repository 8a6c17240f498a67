"""The guard as httpx2 transports, for libraries that bring a client. They raise `Failed`.

Give that client `follow_redirects=False`: httpx2 would carry secret headers along.
"""

import os
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cache
from time import monotonic
from urllib.request import getproxies, proxy_bypass

import anyio.to_thread
import httpx2
from django.utils.translation import gettext as _

from infrastructure.outbound import MOST_BYTES, SECONDS, addresses, sockets
from infrastructure.outbound.failures import NoAnswer, NotSent
from infrastructure.spares import Spares

UNSENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class _Route(Spares[httpx2.HTTPTransport]):
    """A pool for each request under way. A shared one polls every idle socket at each request."""

    def __init__(self, proxy: str | None) -> None:
        super().__init__()
        self.proxy = proxy

    @contextmanager
    def lend(self) -> Iterator[httpx2.HTTPTransport]:
        if (line := self.take()) is None:
            line = httpx2.HTTPTransport(_trust(), proxy=self.proxy)
            # httpx2 has no argument for it. The tests of refusal fail if this name changes.
            line._pool._network_backend = sockets.Backend(is_to_proxy=bool(self.proxy))
        try:
            yield line
        finally:
            self.leave(line)


class Transport(httpx2.BaseTransport):
    """Reads each answer whole, within `seconds` of starting to connect."""

    def __init__(self, seconds: float = SECONDS, most_bytes: int = MOST_BYTES) -> None:
        self.seconds, self.most_bytes = seconds, most_bytes
        self.routes: dict[str, _Route] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        token = sockets.deadline.set(monotonic() + self.seconds)
        try:
            with _explained(request.url), self._route(request.url).lend() as line:
                answer = line.handle_request(request)
                try:
                    headers, body = _decoded(answer.headers), bytearray()
                    for piece in answer.iter_bytes():
                        body += piece
                        _require_within(len(body), self.most_bytes, request.url)
                finally:
                    answer.close()
        finally:
            sockets.deadline.reset(token)
        return httpx2.Response(
            answer.status_code, headers=headers, content=bytes(body), request=request
        )

    def _route(self, url: httpx2.URL) -> _Route:
        origin = f"{url.scheme}://{url.host}"
        if origin not in self.routes:
            self.routes.setdefault(origin, _Route(_proxy_for(url, self.seconds)))
        return self.routes[origin]

    def close(self) -> None:
        for route in self.routes.values():
            route.close()


class AsyncTransport(httpx2.AsyncBaseTransport):
    """Streams each answer. The deadline is the caller's: wrap the work in `anyio.fail_after`."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.most_bytes = most_bytes
        self.routes: dict[str, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        with _explained(request.url):
            answer = await (await self._route(request.url)).handle_async_request(request)
            headers = _decoded(answer.headers)
        stream = _Counted(answer, self.most_bytes, request.url)
        return httpx2.Response(answer.status_code, headers=headers, stream=stream)

    async def _route(self, url: httpx2.URL) -> httpx2.AsyncHTTPTransport:
        origin = f"{url.scheme}://{url.host}"
        if origin not in self.routes:
            proxy = await anyio.to_thread.run_sync(_proxy_for, url, SECONDS, abandon_on_cancel=True)
            route = httpx2.AsyncHTTPTransport(_trust(), proxy=proxy)
            if not proxy:
                route._pool._network_backend = sockets.AsyncBackend()
            self.routes.setdefault(origin, route)
        return self.routes[origin]

    async def aclose(self) -> None:
        for route in self.routes.values():
            await route.aclose()


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, answer: httpx2.Response, most_bytes: int, url: httpx2.URL) -> None:
        self.answer, self.most_bytes, self.url = answer, most_bytes, url

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        with _explained(self.url):
            async for piece in self.answer.aiter_bytes():
                size += len(piece)
                _require_within(size, self.most_bytes, self.url)
                yield piece

    async def aclose(self) -> None:
        await self.answer.aclose()


def _proxy_for(url: httpx2.URL, seconds: float) -> str | None:
    """A proxy looks the name up again, so only HTTPS uses one: the certificate pins the name."""
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    if not proxy or url.scheme != "https" or proxy_bypass(url.host):
        return None
    try:
        addresses.permitted(url.raw_host.decode(), seconds / 2)
    except NotSent as refusal:
        if refusal.code == "private_address":  # Behind a proxy there may be no resolver at all.
            raise
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not proxy.startswith(("http://", "https://")):
        raise NotSent("unreachable", _("HTTPS_PROXY must name an HTTP proxy, and not SOCKS."))
    return proxy


def _trust() -> ssl.SSLContext:
    return _loaded(os.environ.get("SSL_CERT_FILE"))


@cache
def _loaded(certificates: str | None) -> ssl.SSLContext:
    """Reading the authorities takes longer than most requests."""
    return httpx2.create_ssl_context()


def _decoded(headers: httpx2.Headers) -> list[tuple[bytes, bytes]]:
    if "," in headers.get("content-encoding", ""):
        # An inner layer could take hours to unpack to nothing, unseen by either limit.
        raise httpx2.DecodingError("Compressed more than once")
    stale = (b"content-encoding", b"content-length", b"transfer-encoding")
    return [(name, value) for name, value in headers.raw if name.lower() not in stale]


def _require_within(size: int, most_bytes: int, url: httpx2.URL) -> None:
    if size > most_bytes:
        cause = _("The answer from %(host)s is larger than the limit of %(bytes)s bytes.")
        raise NoAnswer("too_large", cause % {"host": url.host, "bytes": f"{most_bytes:,}"})


@contextmanager
def _explained(url: httpx2.URL) -> Iterator[None]:
    """Never chained to httpx2's errors, which may quote a header."""
    host = {"host": url.host}
    try:
        yield
    except (httpx2.LocalProtocolError, httpx2.UnsupportedProtocol):
        cause = _("The request to %(host)s has an address or a header that cannot be sent.")
        raise NotSent("bad_request", cause % host) from None
    except UNSENT as error:
        cause = _("%(host)s could not be reached.")
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            cause = _("The certificate of %(host)s is not trusted.")
        raise NotSent("unreachable", cause % host) from None
    except httpx2.TimeoutException:
        raise NoAnswer("timed_out", _("%(host)s did not answer in time.") % host) from None
    except (httpx2.RequestError, ssl.SSLError, anyio.EndOfStream):
        cause = _("The answer from %(host)s broke off, or could not be read.")
        raise NoAnswer("connection_lost", cause % host) from None
