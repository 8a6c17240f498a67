"""The SDK's own client, in this process, against `serve` and `mcp` in theirs."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.waiting import eventually


@asynccontextmanager
async def over_http(server, key, **options):
    url, headers = f"http://127.0.0.1:{server.port}/mcp", {"Authorization": f"Bearer {key}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


def over_stdio(server, key):
    variables = server.command.variables | {"COUNTERSIGN_API_KEY": key}
    program = str(server.command.program)
    return Client(StdioServerParameters(command=program, args=["mcp"], env=variables))


async def proposes_a_refund(client, server, number):
    server.supervisor.order(number)
    refund = {"order_number": number, "amount": "30.00", "reason": "Dented"}

    assert "refund_order" in [tool.name for tool in (await client.list_tools()).tools]
    assert (await client.call_tool("get_order", {"order_number": "nothing"})).is_error
    answers = await asyncio.gather(*(client.call_tool("refund_order", refund) for _ in range(3)))
    [card] = server.supervisor.get("proposals/?status=pending")
    assert {answer.structured_content["proposal_id"] for answer in answers} == {card["id"]}
    assert server.supervisor.refunded(number) == "0.00"

    server.supervisor.approve(card)
    eventually(lambda: server.supervisor.refunded(number) == "30.00")
    outcome = await client.call_tool("get_proposal", {"proposal_id": card["id"]})
    assert outcome.structured_content["actions"][0]["status"] == "done"


def test_the_sdks_client_proposes_over_both_transports_and_a_person_approves(server):
    server.start()
    key = server.supervisor.key  # It may approve, though only through REST.

    async def story():
        async with over_http(server, key) as client:
            await proposes_a_refund(client, server, "A1")
            with pytest.raises(MCPError):  # It would hold one of the web server's threads.
                async with client.listen(tools_list_changed=True):
                    pass
        async with over_http(server, key, mode="legacy") as client:
            await proposes_a_refund(client, server, "A2")
        async with over_stdio(server, key) as client:
            await proposes_a_refund(client, server, "A3")

    asyncio.run(story())

    assert server.refunds() == ["30.00"] * 3
