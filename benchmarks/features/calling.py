"""MCP's tools."""

import json

from benchmarks.features.case import Case
from tests.support.desk import CUSTOMER
from tests.support.outside_assistant import OutsideAssistant


def cases(scene):
    """Within the long inquiry, and so among its customer's orders."""
    assistant = OutsideAssistant(scene.desk.admin, scene.inquiry)

    def on(status="delivered", **arguments):
        def prepare():
            scene.clear_the_inquiry()
            return {"order_number": scene.new_order(status=status).number, **arguments}

        return prepare

    def swapping():
        variants = [{"sku": sku, "price": "5.00"} for sku in ("KET0", "KET-RED")]
        scene.desk.product(code="KET", name="Kettle", variants=variants)
        return on(items=[{"item": "KET0", "new_item": "KET-RED"}], reason="Colour")()

    def ticket(**arguments):
        scene.clear_the_inquiry()
        return arguments

    items = {"items": [{"item": "KET0"}], "reason": "Dented"}
    yield Case("MCP", "tools/list", lambda: json.dumps(assistant.tools), "get_order", None, "mcp")
    for name, prepare, expecting in [
        ("get_inquiry", dict, CUSTOMER),
        ("get_proposal", lambda: {"proposal_id": scene.card.pk}, "refund_order"),
        ("find_orders", dict, "ORD"),
        ("get_order", lambda: {"order_number": scene.order.number}, "Kettle"),
        ("find_products", lambda: {"query": "urn"}, "Urn"),
        ("find_tickets", dict, "tickets"),
        ("search_knowledge", lambda: {"query": "returns"}, "articles"),
        ("refund_order", on(amount="1.00", reason="Dented"), "pending"),
        ("cancel_order", on("pending", reason="Too late"), "pending"),
        ("change_address", on("pending", address="1 Mill Lane, Leeds"), "pending"),
        ("return_items", on(**items), "pending"),
        ("exchange_items", swapping, "pending"),
        ("replace_items", on(**items), "pending"),
        (
            "create_ticket",
            lambda: ticket(title="Leak", description=str(next(scene.numbers))),
            "pending",
        ),
        (
            "update_ticket",
            lambda: ticket(ticket_id=scene.ticket.pk, comment=str(next(scene.numbers))),
            "pending",
        ),
    ]:
        yield Case(
            "MCP", name, lambda a, n=name: json.dumps(assistant.call(n, **a)), expecting, prepare
        )
