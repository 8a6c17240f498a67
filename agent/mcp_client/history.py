from django.utils.translation import gettext_lazy as _

from agent.models import McpServer
from tickets.history import vocabulary

vocabulary.TOPICS["mcp"] = _("MCP servers")
vocabulary.SENTENCES |= {
    "mcp.found": _("The desk found %(subject)s in the operator’s file."),
    "mcp.saved": _("%(actor)s saved %(subject)s."),
    "mcp.removed": _("%(actor)s removed an MCP server."),
    "mcp.failed": _("The desk got no list of tools from %(subject)s."),
    "mcp.tool_approved": _("%(actor)s approved “%(tool)s” of %(subject)s."),
    "mcp.tool_off": _("%(actor)s turned off “%(tool)s” of %(subject)s."),
    "mcp.tool_changed": _("“%(tool)s” was turned off, because %(subject)s had changed it."),
}
vocabulary.add_kinds(vocabulary.Kind(McpServer, _("the MCP server “%(name)s”"), _("an MCP server")))
