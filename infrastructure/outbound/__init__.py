"""The one way out over HTTP: only to permitted addresses, within a deadline and a size."""

from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from infrastructure.outbound.addresses import validate_url
from infrastructure.outbound.failures import Failed, NoAnswer, NotSent
from infrastructure.turns import network_call

if TYPE_CHECKING:
    import httpx2

__all__ = ["Failed", "NoAnswer", "NotSent", "request", "validate_url"]

SECONDS, MOST_BYTES, MOST_REDIRECTS = 10, 2**20, 5
HEADERS = {"user-agent": "Countersign", "accept": "*/*", "accept-encoding": "gzip"}


def request(
    method: str,
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    params: Mapping[str, Any] | None = None,
    json: Any = None,
    content: bytes | str | None = None,
    seconds: float = SECONDS,
    most_bytes: int = MOST_BYTES,
) -> "httpx2.Response":
    """The answer, whatever its status. A redirect that is not followed is the answer."""
    import httpx2  # Slow to import.

    from infrastructure.outbound.transports import Transport

    try:
        address = httpx2.URL(url).copy_merge_params(params) if params else httpx2.URL(url)
        sent = httpx2.Headers(HEADERS)
        sent.update(headers)
        asked = httpx2.Request(method, address, headers=sent, json=json, content=content)
        _require_plain(address)
    except (httpx2.InvalidURL, ValueError):
        cause = _("The request has an address, a header or a body that cannot be sent.")
        raise NotSent("bad_request", cause) from None
    deadline = monotonic() + seconds
    with network_call():
        for _hop in range(MOST_REDIRECTS + 1):
            # A new connection each time: one that had gone stale would leave a write in doubt.
            with Transport(deadline - monotonic(), most_bytes) as transport:
                answer = transport.handle_request(asked)
            if not (following := _redirected(answer)):
                break
            asked = following
    return answer


def _redirected(answer: "httpx2.Response") -> "httpx2.Request | None":
    """Only a read is repeated, never without TLS, and its headers stay with their origin."""
    import httpx2

    asked, here = answer.request, answer.request.url
    if answer.has_redirect_location and asked.method in ("GET", "HEAD") and not asked.content:
        with suppress(httpx2.InvalidURL, ValueError):
            there = here.join(answer.headers["location"])
            _require_plain(there)
            if (there.scheme, there.netloc) == (here.scheme, here.netloc):
                return httpx2.Request(asked.method, there, headers=asked.headers)
            if there.scheme in ("https", here.scheme):
                return httpx2.Request(asked.method, there, headers=HEADERS)
    return None


def _require_plain(url: "httpx2.URL") -> None:
    has_port = url.port is None or 0 < url.port < 2**16
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or not has_port:
        raise ValueError
