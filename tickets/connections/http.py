"""Any shop's back end, by the contract in docs/connections.md."""

import json
from collections.abc import Sequence
from decimal import Decimal
from http import HTTPStatus
from typing import Any

from django import forms
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from infrastructure import outbound
from infrastructure.refusals import Refusal
from tickets.changes import Accepted, NeverReceived, NotDone, Occasion, Unknown
from tickets.connections.forms import ConnectionForm
from tickets.connections.shop import Found, Operation, Shop, unusable
from tickets.orders.changes import OrderChange

SECONDS_TO_READ, SECONDS_TO_WRITE = 10, 20
MOST_BYTES, MOST_ORDERS, NUMBERS_A_REQUEST = 5 * 2**20, 250, 50
TURNED_AWAY = (400, 401, 403, 404, 405, 413, 415, 422, 429)
"""These mean that nothing was begun. 408 and 409 do not."""
ABOUT_THE_REQUEST = (401, 403, 408, 429)
"""A lookup that is turned away with one of these has learnt nothing about the action."""

Body = dict[str, Any]


class HttpForm(ConnectionForm):
    url = forms.URLField(
        label=gettext_lazy("Address"),
        help_text=mark_safe(  # noqa: S308 - fixed text
            gettext_lazy(
                "The desk adds <code>/capabilities</code>, "
                "<code>/orders</code> and <code>/actions</code> to it."
            )
        ),
        max_length=500,
        assume_scheme="https",
        validators=[outbound.validate_url],
        widget=forms.URLInput({"placeholder": "https://shop.example/countersign"}),
    )

    class Meta(ConnectionForm.Meta):
        fields = ["name", "url", "secret"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if "?" in url or "#" in url:
            raise forms.ValidationError(_("Leave out the part from “?” or “#” on."))
        return url.rstrip("/")


class HttpShop(Shop):
    form = HttpForm

    def test(self) -> set[Operation]:
        offered = self._listed("capabilities", "operations")
        return {operation for operation in Operation if operation.value in offered}

    def orders_of(self, email: str) -> list[Found]:
        fault = _malformed("customer_email")
        return [
            order if order.get("customer_email") else unusable(order.get("number", ""), fault)
            for order in self._orders(email=email)
        ]

    def orders_numbered(self, numbers: Sequence[str]) -> list[Found]:
        return [
            order
            for start in range(0, len(numbers), NUMBERS_A_REQUEST)
            for order in self._orders(number=list(numbers[start : start + NUMBERS_A_REQUEST]))
        ]

    def send(self, change: OrderChange, occasion: Occasion) -> str:
        status, body = self._ask(
            "POST",
            "actions",
            {"Idempotency-Key": str(occasion.key)},
            json=_action(change, occasion),
            seconds=SECONDS_TO_WRITE,
        )
        if (reference := _outcome(status, body)) is not None:
            return reference
        raise (NotDone if status in TURNED_AWAY else Unknown)(_unexpected(status, body))

    def look_up(self, change: OrderChange, occasion: Occasion) -> str:
        status, body = self._ask("GET", f"actions/{occasion.key}", seconds=SECONDS_TO_READ)
        # A bare 404 could be anyone's, such as a proxy's while the shop is being deployed.
        if status == HTTPStatus.NOT_FOUND and body.get("status") == "not_found":
            raise NeverReceived(_("The shop never received it."))
        if status not in ABOUT_THE_REQUEST and (reference := _outcome(status, body)) is not None:
            return reference
        raise Refusal("shop_fault", _unexpected(status, body))

    def _orders(self, **query: Any) -> list[Found]:
        found = self._listed("orders", "results", query)
        if not all(isinstance(order, dict) for order in found):
            raise _malformed("results")
        if len(found) > MOST_ORDERS:
            raise Refusal("shop_fault", _("The shop sent more than %s orders.") % MOST_ORDERS)
        return found

    def _listed(self, path: str, name: str, query: Body | None = None) -> list[Any]:
        status, body = self._ask("GET", path, params=query, seconds=SECONDS_TO_READ)
        if status != HTTPStatus.OK:
            raise Refusal("shop_fault", _unexpected(status, body))
        if not isinstance(found := body.get(name), list):
            raise _malformed(name)
        return found

    def _ask(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> tuple[int, Body]:
        url = f"{self.connection.url}/{path}"
        headers = {"Authorization": f"Bearer {self.connection.secret}".strip(), **(headers or {})}
        answer = outbound.request(method, url, headers=headers, most_bytes=MOST_BYTES, **options)
        try:
            body = json.loads(answer.content, parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError):
            body = None
        return answer.status_code, body if isinstance(body, dict) else {}


def _action(change: OrderChange, occasion: Occasion) -> Body:
    order = change.before
    action: Body = {
        "operation": change.operation,
        "order_number": order.number,
        "expires_at": occasion.expires_at and occasion.expires_at.isoformat(timespec="seconds"),
        "notify_customer": False,
    }
    if change.operation == Operation.CHANGE_ADDRESS:
        return action | {"address": change.after.address}
    return action | {
        "amount": str(change.refund),
        "currency": order.currency,
        "refunded_before": str(order.refunded),
        "items": [{"sku": i.sku, "name": i.name, "quantity": i.quantity} for i in change.items],
        "reason": occasion.reason,
    }


def _outcome(status: int, body: Body) -> str | None:
    """The reference, or None if the answer settles nothing."""
    is_success = HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES
    said = body.get("status")
    if said == "refused" and status < HTTPStatus.INTERNAL_SERVER_ERROR:
        raise NotDone(_("The shop refused it. %(cause)s") % {"cause": _message(body)})
    if status == HTTPStatus.ACCEPTED or (is_success and said == "working"):
        raise Accepted
    return str(body.get("reference") or "") if is_success and said == "done" else None


def _unexpected(status: int, body: Body) -> str:
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return _("The shop did not accept the secret.")
    cause = _("The shop gave an unexpected answer, with status %(status)s.") % {"status": status}
    return f"{cause} {_message(body)}"


def _message(body: Body) -> str:
    return str(body.get("message") or "")


def _malformed(name: str) -> Refusal:
    return Refusal("shop_fault", _("The shop's answer has no valid “%s”.") % name)
