"""Which of the things that let the desk into a server must never come back out of it."""

import re
from urllib.parse import urlsplit

from agent.custom.secrets import headers_in
from agent.mcp_client.commands import Command
from agent.models import McpServer

SHORTEST_IN_A_URL, SHORTEST_VARIABLE = 16, 8
"""Shorter ones are words such as `mcp` and `true`, and hiding those would garble answers."""


def secrets_of_address(server: McpServer) -> list[str]:
    url = urlsplit(server.url)
    parts = re.split("[/&=]", f"{url.path}&{url.query}")
    keys = [part for part in parts if len(part) >= SHORTEST_IN_A_URL]
    return [server.url, *keys, *headers_in(server.secret_headers).values()]


def secrets_of_command(command: Command) -> list[str]:
    return [value for value in command.env.values() if len(value) >= SHORTEST_VARIABLE]
