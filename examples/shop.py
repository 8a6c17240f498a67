"""A shop's back end for Countersign, by the contract in docs/connections.md.

    SHOP_SECRET=choose-one python examples/shop.py 8100

It needs only Python. Its orders are in memory, where yours are in a database, and its lock stands
for your transaction. Add --drop to see what the desk does when an answer is lost.
"""

import hmac
import json
import os
import re
import sys
import threading
from datetime import UTC, datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

Json = dict[str, Any]

SAMPLE = {
    "number": "#1001",
    "customer_email": "maya@example.org",
    "customer_name": "Maya Lin",
    "status": "processing",
    "currency": "USD",
    "total": "80.00",
    "refunded": "0.00",
    "shipping_address": "1 Mill Lane, Leeds",
    "lines": [{"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": "80.00"}],
}


class Shop:
    def __init__(self, orders: list[Json]) -> None:
        self.operations = ["refund", "cancel", "change_address"]
        self.orders = {order["number"]: dict(order) for order in orders}
        self.outcomes: dict[str, Json] = {}
        self.lock = threading.Lock()

    def find(self, emails: list[str], numbers: list[str]) -> list[Json]:
        """Customers type 1001 for #1001."""
        wanted = {plain(number) for number in numbers}
        return [
            order
            for order in self.orders.values()
            if order["customer_email"].lower() in map(str.lower, emails)
            or plain(order["number"]) in wanted
        ]

    def act(self, key: str, action: Json) -> Json:
        """The change and its key are saved together, so a key never acts twice."""
        with self.lock:
            if key not in self.outcomes:
                if objection := self.objection_to(action):
                    self.outcomes[key] = {"status": "refused", "message": objection}
                else:
                    self.carry_out(action)
                    reference = f"R-{len(self.outcomes) + 1}"
                    self.outcomes[key] = {"status": "done", "reference": reference}
            return self.outcomes[key]

    def outcome_of(self, key: str) -> Json | None:
        """It waits for an action under way, since the desk takes none to mean nothing was done."""
        with self.lock:
            return self.outcomes.get(key)

    def objection_to(self, action: Json) -> str:
        order = self.orders.get(action["order_number"])
        if order is None or action["operation"] not in self.operations:
            return "There is no such order or operation."
        if datetime.fromisoformat(action["expires_at"]) < datetime.now(UTC):
            return "The request came too late."
        if action["operation"] != "refund" and order["status"] not in ("pending", "processing"):
            return f"The order is {order['status']}."
        if "amount" in action:
            refunded = Decimal(order["refunded"])
            if refunded > Decimal(action["refunded_before"]):
                return "The order has had another refund meanwhile."
            if refunded + Decimal(action["amount"]) > Decimal(order["total"]):
                return "That is more than was paid."
        return ""

    def carry_out(self, action: Json) -> None:
        """Send no mail from here: the desk tells the customer."""
        order = self.orders[action["order_number"]]
        if "amount" in action:
            # Call your payment provider here, and hand it the same idempotency key.
            order["refunded"] = str(Decimal(order["refunded"]) + Decimal(action["amount"]))
        if action["operation"] == "cancel":
            order["status"] = "cancelled"
        if action["operation"] == "change_address":
            order["shipping_address"] = action["address"]


def plain(number: str) -> str:
    return re.sub(r"[\W_]", "", number).lower()


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        shop, url = self.server.shop, urlsplit(self.path)
        query, key = parse_qs(url.query), url.path.removeprefix("/actions/")
        if not self.is_the_desk():
            self.answer(401, {"message": "Wrong secret."})
        elif url.path == "/capabilities":
            self.answer(200, {"operations": shop.operations})
        elif url.path == "/orders":
            found = shop.find(query.get("email", []), query.get("number", []))
            self.answer(200, {"results": found})
        elif outcome := shop.outcome_of(key):
            self.answer(200, outcome)
        else:
            self.answer(404, {"status": "not_found"} if key != url.path else {})

    def do_POST(self) -> None:
        if not self.is_the_desk():
            self.answer(401, {"message": "Wrong secret."})
        elif self.path == "/actions":
            action = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            outcome = self.server.shop.act(self.headers["Idempotency-Key"], action)
            self.answer(422 if outcome["status"] == "refused" else 200, outcome)
        else:
            self.answer(404, {})

    def is_the_desk(self) -> bool:
        given = self.headers.get("Authorization", "")
        return hmac.compare_digest(given.encode(), f"Bearer {self.server.secret}".encode())

    def answer(self, status: int, body: Json) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class Dropping(Handler):
    """Only for trying the desk out: it acts, then hangs up without saying how the action ended."""

    def answer(self, status: int, body: Json) -> None:
        if self.path.startswith("/actions"):
            self.log_message("Not telling the desk: %s", body)
        else:
            super().answer(status, body)


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, secret: str, shop: Shop) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.secret, self.shop = secret, shop


if __name__ == "__main__":
    server = Server(int(sys.argv[1]), os.environ["SHOP_SECRET"], Shop([SAMPLE]))
    if "--drop" in sys.argv:
        server.RequestHandlerClass = Dropping
    sys.stderr.write(f"The shop is at http://127.0.0.1:{server.server_port}\n")
    server.serve_forever()
