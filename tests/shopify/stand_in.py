"""A stand-in for Shopify on loopback: tokens, scopes, query cost, throttling and faults."""

import json
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from secrets import token_hex
from threading import Thread
from urllib.parse import parse_qsl

import graphql

from tests.shopify.store import Store

SCHEMA = graphql.build_schema(Path(__file__).with_name("schema.graphql").read_text())
CLIENT_ID, SECRET, FIXED_TOKEN = "app-1", "shpss_s3cret&+", "shpat_fixed"
MOST_COST, BUCKET, RESTORE_RATE = 1000, 2000, 100


class StandIn(Store):
    def __init__(self):
        super().__init__()
        self.scopes = {"write_orders", "read_all_orders"}
        self.tokens, self.granted = {FIXED_TOKEN}, 0
        self.available = None
        """The points in the bucket, for a test that drains it."""
        self.faults = defaultdict(deque)
        """By operation: "lose" the request, "drop" the answer, or a status and a body."""
        self.asked, self.breaches = [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.shop = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def wait(self, seconds):
        self.available += seconds * RESTORE_RATE + 0.001

    def times_asked(self, operation):
        return [name for name, _body in self.asked].count(operation)

    def grant(self, form):
        wanted = {"grant_type": "client_credentials", "client_id": CLIENT_ID}
        if form != wanted | {"client_secret": SECRET}:
            return 400, {"error": "invalid_client"}
        self.granted += 1
        self.tokens.add(token := f"shpat_{token_hex(8)}")
        return 200, {"access_token": token, "scope": ",".join(self.scopes), "expires_in": 86399}

    def answer(self, token, body):
        """None closes the connection."""
        if token not in self.tokens:
            return 401, {"errors": "[API] Invalid API key or access token"}
        operation, *fragments = graphql.parse(body["query"]).definitions
        self.asked.append((name := operation.name.value, body))
        fault = self.faults[name].popleft() if self.faults[name] else None
        if fault not in (None, "drop"):
            return None if fault == "lose" else fault
        answer = self._limited(operation, {each.name.value: each for each in fragments})
        answer = answer or self._run(body)
        return None if fault else (200, answer)

    def _limited(self, operation, fragments):
        is_write = operation.operation == graphql.OperationType.MUTATION
        cost = 10 * is_write + _cost(operation, fragments)
        if cost > MOST_COST:
            self.breaches.append(f"{operation.name.value} costs {cost}")
            return _error("MAX_COST_EXCEEDED", f"Query cost is {cost}")
        if self.available is not None and cost > self.available:
            bucket = {"maximumAvailable": BUCKET, "restoreRate": RESTORE_RATE}
            status = bucket | {"currentlyAvailable": self.available}
            figures = {"requestedQueryCost": cost, "throttleStatus": status}
            return _error("THROTTLED", "Throttled") | {"extensions": {"cost": figures}}
        if is_write and "write_orders" not in self.scopes:
            field = operation.selection_set.selections[0].name.value
            denial = _error("ACCESS_DENIED", f"Access denied for {field} field.", path=[field])
            return denial | {"data": {field: None}}
        return None

    def _run(self, body):
        root = {
            "currentAppInstallation": {"accessScopes": [{"handle": it} for it in self.scopes]},
            "orders": self.orders,
            "order": self.order,
            "node": self.node,
            "refundCreate": self.refund,
            "orderCancel": self.cancel,
            "orderUpdate": self.update,
        }
        values = body["variables"]
        result = graphql.graphql_sync(SCHEMA, body["query"], root, values, values)
        self.breaches += result.errors or []
        return result.formatted


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        shop, text = self.server.shop, self.rfile.read(int(self.headers["content-length"])).decode()
        match self.path, self.headers["content-type"]:
            case "/admin/oauth/access_token", "application/x-www-form-urlencoded":
                answer = shop.grant(dict(parse_qsl(text)))
            case "/admin/api/2026-10/graphql.json", "application/json":
                answer = shop.answer(self.headers["x-shopify-access-token"], json.loads(text))
            case _:
                answer = 404, {"errors": "Not Found"}
        if answer:
            content = json.dumps(answer[1]).encode()
            self.send_response(answer[0])
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def _error(code, message, **more):
    return {"errors": [{"message": message, "extensions": {"code": code}, **more}]}


def _cost(parent, fragments):
    """An object costs a point, and a connection two more than a full page of its nodes."""
    total = 0
    for node in parent.selection_set.selections:
        if isinstance(node, graphql.FragmentSpreadNode):
            total += _cost(fragments[node.name.value], fragments)
        elif isinstance(node, graphql.InlineFragmentNode):
            total += _cost(node, fragments)
        elif node.selection_set and node.name.value != "pageInfo":
            sizes = [int(it.value.value) for it in node.arguments or () if it.name.value == "first"]
            inner = _cost(node, fragments)
            total += 2 + sizes[0] * inner if sizes else 1 + inner
    return total
