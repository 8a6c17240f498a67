"""A Shopify store, through its Admin GraphQL API."""

from collections.abc import Sequence
from typing import Protocol

from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal
from tickets.changes import NotDone, Occasion
from tickets.connections.shop import Found, Operation, Shop, unusable
from tickets.connections.shopify import (
    addresses,
    answers,
    cancelling,
    documents,
    facts,
    finding,
    readdressing,
    refunding,
    tokens,
)
from tickets.connections.shopify.client import Client
from tickets.connections.shopify.forms import ShopifyForm
from tickets.orders.changes import OrderChange


class Way(Protocol):
    def send(
        self, client: Client, order: answers.Order, change: OrderChange, occasion: Occasion
    ) -> str: ...

    def look_up(
        self, client: Client, order: answers.Order, change: OrderChange, occasion: Occasion
    ) -> str: ...


WAYS: dict[Operation | None, Way] = {
    Operation.REFUND: refunding,
    Operation.CANCEL: cancelling,
    Operation.CHANGE_ADDRESS: readdressing,
}


class Shopify(Shop):
    form = ShopifyForm

    @property
    def client(self) -> Client:
        return Client(self.connection)

    @classmethod
    def can_do(cls, change: OrderChange) -> bool:
        if change.operation != Operation.CHANGE_ADDRESS:
            return True
        return bool(addresses.split(change.after.address, change.before.address))

    def test(self) -> set[Operation]:
        if tokens.can_renew(self.connection):
            tokens.renew(self.connection)  # To prove the secret, and pick up new scopes.
        app = self.client.read(documents.ACCESS, answers.Installation, "currentAppInstallation")
        scopes = {scope.handle for scope in app.access_scopes}
        if not scopes & {"read_orders", "write_orders"}:
            raise Refusal("missing_scope", _("The app lacks the scope read_orders."))
        if "read_all_orders" not in scopes:
            cause = _(
                "The app lacks the scope read_all_orders, so Shopify would hide orders that are "
                "older than 60 days."
            )
            raise Refusal("missing_scope", cause)
        # Customers' addresses are guarded apart from scopes, which shows only when one is read.
        self.client.read(documents.ORDERS, answers.Page[answers.Order], "orders", search="")
        return set(filter(None, WAYS)) if "write_orders" in scopes else set()

    def orders_of(self, email: str) -> list[Found]:
        return [_found(order) for order in finding.by_email(self.client, email)]

    def orders_numbered(self, numbers: Sequence[str]) -> list[Found]:
        return [_found(order) for order in finding.by_number(self.client, numbers)]

    def send(self, change: OrderChange, occasion: Occasion) -> str:
        order, shown = finding.the_order(self.client, change.before.number), change.before
        if order.presentment_currency_code != shown.currency or order.refunded > shown.refunded:
            raise NotDone(_("The order has just changed in Shopify."))
        return _number(WAYS[change.operation].send(self.client, order, change, occasion))

    def look_up(self, change: OrderChange, occasion: Occasion) -> str:
        order = finding.the_order(self.client, change.before.number)
        return _number(WAYS[change.operation].look_up(self.client, order, change, occasion))


def _found(order: answers.Order | finding.Unusable) -> Found:
    return unusable(*order) if isinstance(order, finding.Unusable) else facts.of(order)


def _number(global_id: str) -> str:
    """People read a reference, and know 123 rather than gid://shopify/Refund/123."""
    return global_id.rpartition("/")[2]
