"""τ²-bench's retail shop (Sierra Research, MIT), read in place and put into a desk's terms."""

import json
import sys
from contextlib import suppress
from decimal import Decimal
from functools import cache

from benchmarks.inprocess import SHARED

DATA = SHARED / "data" / "retail"
STATUSES = {"processed": "shipped"}


def require_data():
    if not DATA.is_dir():
        print(
            f"Skipped: there is no {DATA}. Set COUNTERSIGN_SHARED to the folder that holds data/."
        )
        sys.exit()


@cache
def shop():
    return json.loads((DATA / "db.json").read_text(), parse_float=Decimal)


def conversations():
    return [json.loads(line) for line in (DATA / "conversations.jsonl").read_text().splitlines()]


def text_of(message):
    """The recorded model wrapped many of its replies in JSON."""
    from agent.runs import results

    content = message.get("content") or ""
    with suppress(ValueError):
        return "\n".join(results.values_in(json.loads(content)))
    return content


def calls_in(conversation):
    """Each tool call, with its recorded result."""
    messages = conversation["messages"]
    results = (message["content"] for message in messages if message["role"] == "tool")
    calls = (call for message in messages for call in message.get("tool_calls") or [])
    return list(zip(calls, results, strict=True))


def add_products(desk):
    for code, product in shop()["products"].items():
        variants = [
            {"sku": sku, "options": each["options"], "price": each["price"]}
            | ({} if each["available"] else {"stock": 0})
            for sku, each in product["variants"].items()
        ]
        desk.product(code=code, name=product["name"], variants=variants)


def add_orders(desk, user_id):
    """One customer's orders. Returns their address."""
    user = shop()["users"][user_id]
    for number in user["orders"]:
        order = shop()["orders"][number]
        sums = {"payment": 0, "refund": 0}
        for payment in order["payment_history"]:
            sums[payment["transaction_type"]] += payment["amount"]
        lines = [
            {
                "sku": item["item_id"],
                "name": item["name"],
                "quantity": 1,
                "unit_price": item["price"],
            }
            for item in order["items"]
        ]
        tracking = [number for parcel in order["fulfillments"] for number in parcel["tracking_id"]]
        desk.order(
            sums["payment"],
            user["email"],
            number=number,
            customer_name=" ".join(user["name"].values()),
            status=STATUSES.get(order["status"], order["status"]),
            refunded=sums["refund"],
            shipping_address=address_in(order["address"]),
            lines=lines,
            shipments=[{"tracking_number": each} for each in tracking],
        )
    return user["email"]


def address_in(fields):
    parts = ("address1", "address2", "city", "state", "zip", "country")
    return ", ".join(fields[part] for part in parts if fields[part])


def as_our_call(call):
    """The tool and arguments for a call that changes an order, or None for any other."""
    given = call["arguments"]
    ours = {"order_number": given.get("order_id"), "reason": given.get("reason", "As asked")}
    match call["name"]:
        case "cancel_pending_order":
            return "cancel_order", ours
        case "return_delivered_order_items":
            return "return_items", ours | {"items": [{"item": sku} for sku in given["item_ids"]]}
        case "exchange_delivered_order_items" | "modify_pending_order_items":
            pairs = zip(given["item_ids"], given["new_item_ids"], strict=True)
            return "exchange_items", ours | {
                "items": [{"item": a, "new_item": b} for a, b in pairs]
            }
        case "modify_pending_order_address":
            return "change_address", {
                "order_number": given["order_id"],
                "address": address_in(given),
            }
    return None
