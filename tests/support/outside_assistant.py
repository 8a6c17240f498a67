"""An MCP client of the desk in the test's own process, which speaks plain JSON-RPC."""

from django.test import Client

from accounts import keys

HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


class OutsideAssistant:
    def __init__(self, person, inquiry=None, can_approve=False, **terms):
        self.key = keys.issue(None, person.user, can_approve=can_approve, **terms)
        self.path = f"/mcp?inquiry={inquiry.pk}" if inquiry else "/mcp"

    def post(self, body, **headers):
        headers = HEADERS | {"Authorization": f"Bearer {self.key}"} | headers
        return Client().post(self.path, body, "application/json", headers=headers)

    def request(self, method, **params):
        response = self.post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert response.status_code == 200, response.text
        return response.json()["result"]

    @property
    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["tools"]}

    def call(self, name, /, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)
        assert result["isError"] == (result["structuredContent"].get("status") == "ERROR")
        return result["structuredContent"]

    def refund(self, order, amount="30.00", reason="Dented"):
        return self.call("refund_order", order_number=order.number, amount=amount, reason=reason)
