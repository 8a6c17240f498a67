"""MCP's tools, and the commands. A command's time leaves out the start of its process."""

import io
import json

from django.conf import settings
from django.core.management import call_command, get_commands

from benchmarks.features.case import Case
from tests.support.desk import CUSTOMER
from tests.support.outside_assistant import OutsideAssistant


def over_mcp(scene):
    """Within the long inquiry, and so among its customer's orders."""
    assistant = OutsideAssistant(scene.desk.admin, scene.inquiry)

    def on(status="delivered", **arguments):
        def prepare():
            scene.clear_the_inquiry()
            return {"order_number": scene.new_order(status=status).number, **arguments}

        return prepare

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


def as_commands(scene):
    admin = scene.desk.admin.user.email

    def file(suffix, text=None):
        path = settings.DATA_DIR / f"{next(scene.numbers)}.{suffix}"
        if text:
            path.write_text(text.replace("#", path.stem))
        return [path]

    def run(name, arguments):
        output = io.StringIO()
        call_command(name, *map(str, arguments), stdout=output, stderr=output)
        return output.getvalue()

    mail = f"From: {CUSTOMER}\nMessage-ID: <#@example.org>\nSubject: Hello #\n\nHello #."
    for name, prepare, expecting in [
        ("create_user", lambda: [f"{next(scene.numbers)}@shop.example", "--role=agent"], "http"),
        ("create_api_key", lambda: [admin], r"\w{20}"),
        ("password_link", lambda: [admin], "http"),
        ("trace", lambda: [scene.run.pk], "refund"),
        ("verify_audit", list, "intact"),
        ("import_mail", lambda: file("eml", mail), "1"),
        ("import_customers", lambda: file("csv", "email,name\n#@example.com,Ana"), "1"),
        ("import_articles", lambda: file("csv", "title,body\nHours #,Nine to five."), "1"),
        ("import_products", lambda: file("csv", "sku,name,price,currency\nM#,Mug,4.00,USD"), "1"),
        ("export_customer", lambda: [CUSTOMER, *file("zip")], "zip"),
        ("export", lambda: file("zip"), "zip"),
        ("backup", lambda: file("backups"), "backups"),
        ("reindex", list, r"\d"),
    ]:
        yield Case("command", name, lambda given, n=name: run(n, given), expecting, prepare)


def offered(scene):
    """The name of every tool and of each of the desk's own commands."""
    ours = ("countersign", "agent", "tickets", "accounts")
    commands = [name for name, app in get_commands().items() if app in ours]
    return [*OutsideAssistant(scene.desk.admin, scene.inquiry).tools, *commands]
