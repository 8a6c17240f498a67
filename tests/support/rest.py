"""A client of the REST API, with nothing but what a script outside the desk would have."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple

from tests.support.waiting import PATIENCE, eventually

CUSTOMER = "maya@example.org"


class Response(NamedTuple):
    status: int
    text: str

    @property
    def data(self):
        return json.loads(self.text)


def fetch(port, path, method="GET", body=None, headers=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Response(response.status, response.read().decode())


class Rest:
    def __init__(self, port, key):
        self._port, self.key = port, key
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def request(self, method, path, fields=None):
        body = None if fields is None else json.dumps(fields).encode()
        return fetch(self._port, f"/api/v1/{path}", method, body, self._headers)

    def get(self, path):
        response = self.request("GET", path)
        assert response.status == 200, response
        return response.data.get("results", response.data)

    def post(self, path, **fields):
        response = self.request("POST", path, fields)
        assert response.status in (200, 201), response
        return response.data

    def order(self, number, total="80.00", **fields):
        usual = {
            "source": "ledger",
            "customer_email": CUSTOMER,
            "status": "delivered",
            "currency": "USD",
            "lines": [{"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": total}],
        }
        return self.post("orders/", number=number, total=total, **usual | fields)

    def refunded(self, number):
        [order] = self.get(f"orders/?number={number}")
        return order["refunded"]

    def receive(self, body, sender=CUSTOMER, **fields):
        """Returns the new inquiry's id."""
        return self.post("inquiries/", customer_email=sender, body=body, **fields)["id"]

    def cards(self, inquiry):
        return self.get(f"proposals/?inquiry={inquiry}")

    def card(self, inquiry, status="pending", **patience):
        """Wait until the inquiry's newest card has this status."""

        def newest():
            return [card for card in self.cards(inquiry)[:1] if card["status"] == status]

        return eventually(newest, **patience)[0]

    def to_do(self, inquiry):
        """Wait until an action of the inquiry's awaits a person."""

        def awaiting():
            actions = (action for card in self.cards(inquiry) for action in card["actions"])
            return next((a for a in actions if a["status"] == "awaiting_person"), None)

        return eventually(awaiting)

    def approve(self, card):
        return self.request(
            "POST", f"proposals/{card['id']}/approve/", {"version": card["version"]}
        )

    def runs(self, inquiry):
        return self.get(f"runs/?inquiry={inquiry}")

    def replies(self, inquiry):
        messages = self.get(f"inquiries/{inquiry}/")["messages"]
        return [message["body"] for message in messages if message["kind"] == "reply"]
