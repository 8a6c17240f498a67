"""What admins do with servers and their tools."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.custom import editing as rows
from agent.mcp_client import watching
from agent.models import CustomTool, McpOffer, McpServer
from infrastructure.refusals import Conflict


def save(actor: User, server: McpServer) -> None:
    audit.require(actor, Ability.ADMINISTER)
    try:
        with transaction.atomic():
            before = watching.lock(server.pk)
            server.save()
            audit.record(actor, "mcp.saved", server)
            if before and before.url != server.url:  # The approvals were of another server.
                for tool in CustomTool.objects.filter(offer__server=server, is_on=True):
                    watching.switch_off(actor, tool, "mcp.tool_off", server)
            check_now(actor, server)
    except IntegrityError:
        raise Conflict("name_taken", _("There is already a server with this name.")) from None


def check_now(actor: User, server: McpServer) -> None:
    audit.require(actor, Ability.ADMINISTER)
    McpServer.objects.filter(pk=server.pk).update(checked_at=None)
    watching.ring(McpServer.objects.all(), server.pk)


def remove(actor: User, server: McpServer) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        watching.lock(server.pk)
        for tool in CustomTool.objects.filter(offer__server=server):
            rows.delete(actor, tool)
        audit.record(actor, "mcp.removed", server)
        server.delete()


def approve(actor: User, offer: McpOffer, tool: CustomTool, version: str) -> None:
    """Turn a tool on. `version` is the one that the admin read, and `tool` is made from `offer`."""
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        watching.lock(offer.server_id)
        now = McpOffer.objects.filter(pk=offer.pk, tool=offer.tool_id).first()
        if not (now and now.definition and now.version == offer.version == version):
            cause = _("This tool changed while you were reading it. Read it again, then approve.")
            raise Conflict("stale", cause)
        tool.is_on, tool.target = True, {"tool": offer.name, "version": version}
        rows.save(actor, tool)
        McpOffer.objects.filter(pk=offer.pk).update(tool=tool, approved=offer.definition)
        audit.record(actor, "mcp.tool_approved", offer.server, tool=tool.name, version=version)


def turn_off(actor: User, offer: McpOffer) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        watching.lock(offer.server_id)
        if tool := CustomTool.objects.filter(offer=offer, is_on=True).first():
            watching.switch_off(actor, tool, "mcp.tool_off", offer.server)
