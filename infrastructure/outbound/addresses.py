"""Where the desk may connect: to public addresses, and to what the operator has listed."""

import socket
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Thread
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from infrastructure.outbound.failures import NotSent

Address = IPv4Address | IPv6Address
NAT64, ROUTED_IPV6 = ip_network("64:ff9b::/96"), ip_network("2000::/3")
# Reserved, though some Pythons call them global; and Azure's address for its own machines.
ALSO_PRIVATE = [*map(ip_network, ["192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16"])]


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address not in ROUTED_IPV6:
            return False
    is_special = address.is_multicast or any(address in each for each in ALSO_PRIVATE)
    return address.is_global and not is_special


def permitted(host: str, seconds: float | None) -> list[str]:
    """The host's addresses that may be used. Connect to these, and never to the name again."""
    found = [host] if _is_address(host) else _look_up(host, seconds)
    if allowed := [each for each in found if _may_reach(host, each)]:
        return allowed
    raise _private(host)


def validate_url(url: str) -> None:
    """For forms. It looks nothing up: a name is judged each time that it is connected to."""
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        host = None
    # Not Django's validator, which refuses a container's name such as http://shop:8000.
    if not host or parts.scheme not in ("http", "https") or " " in url or not url.isprintable():
        raise ValidationError(_("Give an address like https://example.com/path."), "invalid")
    if "@" in parts.netloc:
        raise ValidationError(_("Leave the user name and password out of the address."), "invalid")
    known = ["127.0.0.1", "::1"] if host == "localhost" else [host] if _is_address(host) else []
    if known and not any(_may_reach(host, each) for each in known):
        raise ValidationError(_private(host).cause, "private_address")


def is_listed(host: str) -> bool:
    """Whether the operator has listed this name, this address or a network that holds it."""
    for listed in settings.PRIVATE_HOSTS:
        with suppress(ValueError):
            if host.lower().rstrip(".") == listed or ip_address(host) in ip_network(listed):
                return True
    return False


def _may_reach(host: str, found: str) -> bool:
    return is_public(ip_address(found)) or is_listed(host) or is_listed(found)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _look_up(host: str, seconds: float | None) -> list[str]:
    """In a thread, because the system's resolver takes no timeout."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            answer.set_result([*dict.fromkeys(str(each[4][0]) for each in found)])
        except (OSError, UnicodeError) as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    try:
        return answer.result(seconds)
    except (OSError, UnicodeError):
        cause = _("The name %(host)s could not be looked up.")
        raise NotSent("unreachable", cause % {"host": host}) from None


def _private(host: str) -> NotSent:
    cause = _(
        "%(host)s is a private address. To allow it, whoever runs the desk must add it to "
        "COUNTERSIGN_PRIVATE_HOSTS."
    )
    return NotSent("private_address", cause % {"host": host})
