"""Keeps up with what each server lists. A tool that is no longer as approved is turned off."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts import audit
from accounts.models import User
from agent.mcp_client import commands
from agent.models import CustomTool, McpOffer, McpServer
from agent.models.mcp import version_of
from infrastructure import doorbell
from infrastructure.refusals import Refusal
from tickets.notifications import sending

EVERY, RING_AGAIN_AFTER = timedelta(minutes=15), timedelta(minutes=2)


def sweep() -> None:
    """Safe to call at any time, from any number of schedulers."""
    with suppress(Refusal):  # The page says what is wrong with the file.
        known = McpServer.objects.filter(is_command=True).values_list("name", flat=True)
        for name in commands.listed().keys() - set(known):
            _adopt(name)
    due = McpServer.objects.filter(due_at__lte=timezone.now())
    for pk in due.values_list("pk", flat=True):
        ring(due, pk)


def ring(servers: QuerySet[McpServer], pk: int) -> None:
    if servers.filter(pk=pk).update(due_at=timezone.now() + RING_AGAIN_AFTER):
        doorbell.ring("agent.tasks.check_mcp_server", pk)


def check(pk: int) -> None:
    from agent.mcp_client.connection import Visit  # The SDK is slow to import.

    if server := McpServer.objects.filter(pk=pk).first():
        try:
            record(server, Visit(server).make().listing)
        except Refusal as fault:
            _record_fault(server, fault)


@transaction.atomic
def record(server: McpServer, listing: Mapping[str, str]) -> None:
    if not _finish(server, fault=""):
        return
    sending.settle(f"{audit.name_of(server)}:fault")
    _update_offers(server, listing)


def switch_off(actor: User | None, tool: CustomTool, event: str, server: McpServer) -> None:
    tool.is_on = False
    tool.save(update_fields=["is_on"])
    audit.record(actor, event, server, tool=tool.name)


def lock(pk: int) -> McpServer | None:
    """Whatever changes a server's offers or tools holds this first."""
    return McpServer.objects.select_for_update().filter(pk=pk).first()


@transaction.atomic
def _adopt(name: str) -> None:
    server, is_new = McpServer.objects.get_or_create(name=name, is_command=True)
    if is_new:
        audit.record(None, "mcp.found", server)


def _update_offers(server: McpServer, listing: Mapping[str, str]) -> None:
    server.offers.filter(tool=None).exclude(name__in=listing).delete()
    known = {offer.name: offer for offer in server.offers.select_related("tool")}
    McpOffer.objects.bulk_create(
        McpOffer(server=server, name=name, definition=definition)
        for name, definition in listing.items()
        if name not in known
    )
    turned_off = []
    for name, offer in known.items():
        if version_of(definition := listing.get(name, "")) != offer.version:
            offer.definition = definition
            offer.save(update_fields=["definition"])
            if offer.tool and offer.tool.is_on:
                switch_off(None, offer.tool, "mcp.tool_changed", server)
                turned_off.append(offer.tool.label)
    if turned_off:
        _tell_of_changes(server, turned_off)


@transaction.atomic
def _record_fault(server: McpServer, fault: Refusal) -> None:
    if not (before := _finish(server, fault=fault.cause)):
        return
    if fault.code == "not_listed":
        _update_offers(server, {})
    elif not before.fault and server.offers.filter(tool__is_on=True).exists():
        audit.record(None, "mcp.failed", server, code=fault.code)
        _tell(
            server,
            lambda: _("The MCP server “%s” is not answering, so its tools fail.") % server,
            topic=f"{audit.name_of(server)}:fault",
        )


def _finish(server: McpServer, fault: str) -> McpServer | None:
    """The server as it was. None if it has been removed, or reconnected, during the check."""
    before = lock(server.pk)
    if not before or (before.url, before.secret_headers) != (server.url, server.secret_headers):
        return None
    now = timezone.now()
    McpServer.objects.filter(pk=server.pk).update(fault=fault, checked_at=now, due_at=now + EVERY)
    return before


def _tell_of_changes(server: McpServer, labels: list[str]) -> None:
    def text() -> str:
        return ngettext(
            "The MCP server “%(server)s” changed %(count)s tool, which is now off: %(tools)s",
            "The MCP server “%(server)s” changed %(count)s tools, which are now off: %(tools)s",
            len(labels),
        ) % {"server": server, "count": len(labels), "tools": ", ".join(labels[:5])}

    _tell(server, text)


def _tell(server: McpServer, text: Callable[[], str], topic: str = "") -> None:
    sending.tell_admins(sending.News(text, server.get_absolute_url(), topic=topic))
