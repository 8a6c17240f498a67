"""Orders, and the cards, to-dos and returns that they lead to."""

from agent.models import Proposal
from tickets.orders import returns


def new_order(things):
    return things.scene.new_order()


def unshipped(things):
    return things.scene.new_order(status="pending")


def order_fields(things):
    count = things.scene.lines
    line = {"name": "Kettle", "quantity": 1, "unit_price": "5.00"}
    return {
        "number": f"API{things['n']}",
        "source": "ledger",
        "status": "delivered",
        "currency": "USD",
        "total": f"{5 * count}.00",
        "customer_email": things["order"].customer_email,
        "lines": [line | {"sku": f"KET{n}"} for n in range(count)],
    }


def many_orders(things):
    one = things["order_fields"] | {"total": "5.00", "lines": things["order_fields"]["lines"][:1]}
    return [one | {"number": f"{one['number']}-{n}"} for n in range(things.scene.at_once)]


def new_card(things):
    return things.scene.new_card()


def new_action(things):
    return things["new_card"].actions.get()


def expired_card(things):
    Proposal.objects.filter(pk=things["new_card"].pk).update(status="expired")
    return things["new_card"]


def small_order(things):
    return things.desk.order("5.00", f"buyer{things['n']}@example.org")


def small_card(things):
    order = things["small_order"]
    return things.desk.asks_for_refund(order, sender=order.customer_email, verified=True).proposal


def stranger(things):
    """A customer with an order, and an inquiry about it that is settled."""
    things.desk.admin.approve(things["small_card"])
    return things["small_card"].inquiry.customer


def new_to_do(things):
    card = things.desk.asks_for_refund(things.scene.new_order(source="manual")).proposal
    things.desk.admin.approve(card)
    return card.actions.get()


def parcel(things):
    order, admin = things["new_order"], things.desk.admin
    items = [{"item": "KET0"}]
    admin.approve(admin.ask("return_items", order_number=order.number, items=items, reason="Big"))
    return order.returns.get()


def parcel_item(things):
    return things["parcel"].items.get()


def received_parcel(things):
    returns.settle(things.admin, things["parcel"], {things["parcel_item"].pk: 1})
    return things["parcel"]
