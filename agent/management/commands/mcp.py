import os
from argparse import ArgumentParser
from typing import Any

from django.db import close_old_connections

from accounts import keys
from agent.mcp_server import calls, server
from agent.scope import Scope
from infrastructure.commands import DeskCommand
from infrastructure.refusals import Forbidden

VARIABLE = "COUNTERSIGN_API_KEY"


class Command(DeskCommand):
    help = (
        f"Offer the desk's tools over MCP on standard input and output, as the key in {VARIABLE}."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--inquiry", type=int, help="Work within this inquiry alone.")

    def handle(self, *, inquiry: int | None, **options: Any) -> None:
        def scope() -> Scope:
            """Afresh for each request, so that a revoked key or a changed role tells at once."""
            close_old_connections()
            actor = keys.holder(os.environ.get(VARIABLE, "").strip())
            if actor is None:
                raise Forbidden("invalid_key", f"{VARIABLE} does not hold a valid API key.")
            return calls.scope_of(actor, inquiry)

        scope()
        server.serve_stdio(server.build(scope))
