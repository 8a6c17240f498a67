"""Shopify overwrites an address whole, and does so even when the parcel has left."""

from django.utils.translation import gettext as _

from infrastructure.text import fold
from tickets.changes import NeverReceived, NotDone, Occasion, Unknown
from tickets.connections.shopify import addresses, answers, documents, facts
from tickets.connections.shopify.client import Client
from tickets.models import Order
from tickets.models.orders import address_text
from tickets.orders.changes import OrderChange

RECIPIENT = ("firstName", "lastName", "phone")
PLACE = ("address1", "address2", "city", "zip")


def send(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    if facts.status_of(order) not in (Order.Status.PENDING, Order.Status.PROCESSING):
        raise NotDone(_("The order has been shipped or cancelled in Shopify."))
    if not ((old := order.shipping_address) and (place := _place(order, change))):
        raise NotDone(_("This address does not fit Shopify's fields. Change it in Shopify."))
    whole = {name: old.get(name) for name in RECIPIENT} | {"company": ""} | place
    update = {"id": order.id, "shippingAddress": {name: it or None for name, it in whole.items()}}
    client.write(documents.READDRESS, "orderUpdate", occasion.expires_at, input=update)
    return order.id


def look_up(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    place, now = _place(order, change), order.shipping_address or {}
    if place and all(_plain(place[name]) == _plain(now.get(name, "")) for name in PLACE):
        return order.id
    if address_text(facts.address_of(order)) == change.before.address:
        raise NeverReceived(_("Shopify still has the old address."))
    raise Unknown(_("Shopify has neither the old address nor the new one."))


def _place(order: answers.Order, change: OrderChange) -> dict[str, str] | None:
    return addresses.split(change.after.address, address_text(facts.address_of(order)))


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
