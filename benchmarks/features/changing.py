"""What people and programs do on the pages and through the API, and what the assistant does."""

import json
from uuid import uuid4

from django.urls import reverse

from agent.proposals import decisions
from benchmarks.features.case import Case
from tests.support.desk import CUSTOMER, Conversation
from tests.support.model import refund, say
from tickets.inquiries import conversation


def on_pages(scene):
    inquiry, customer, browser = scene.inquiry, scene.customer, scene.desk.admin.browser

    def written(kind):
        seen = inquiry.messages.order_by("pk").last().pk
        fields = {"kind": kind, "body": "Hello.", "key": uuid4(), "seen": seen, "to": CUSTOMER}
        return [inquiry.pk], fields

    def on_card(**fields):
        card = scene.new_card()
        return [card.pk], {"version": card.version, **fields}

    def acting(action, **fields):
        inquiry.refresh_from_db()
        return [action], {"inquiry": f"{inquiry.pk}:{inquiry.revision}", **fields}

    def priority():
        inquiry.refresh_from_db()
        return acting("prioritise", priority="normal" if inquiry.priority == "urgent" else "urgent")

    def to_do():
        card = scene.desk.asks_for_refund(scene.new_order(source="manual")).proposal
        scene.desk.admin.approve(card)
        return [card.actions.get().pk], {"reference": "SHOP-1"}

    def post(name, arguments, data):
        url = reverse(name, args=arguments)
        response = browser.post(url, data, headers={"HX-Request": "true"})
        assert response.status_code < 400, (name, response.headers)
        return f"{response.status_code} {response.headers} {response.text}"

    for name, detail, prepare, expecting in [
        ("compose", "a reply", lambda: written("reply"), "Reply added"),
        ("compose", "a note", lambda: written("note"), "Note added"),
        ("keep_draft", "", lambda: written("note"), "^20[04]"),
        ("presence", "", lambda: ([inquiry.pk], {}), "X-Stamp"),
        ("act", "priority", priority, '"failed": false'),
        ("approve", "", on_card, "Approved"),
        ("reject", "", lambda: on_card(reason="No."), "Rejected"),
        ("edit_draft", "", lambda: on_card(reply="We are sorry."), "Saved"),
        ("to_do_done", "", to_do, '"failed": false'),
        ("add_customer_note", "", lambda: ([customer.pk], {"body": "Kind."}), '"failed": false'),
        ("read_notifications", "", lambda: ([], {"newest": 10**9}), "^204"),
    ]:
        label = f"POST {name}" + (f" ({detail})" if detail else "")
        yield Case("page", label, lambda given, n=name: post(n, *given), expecting, prepare, name)


def through_the_api(scene):
    client, inquiry = scene.desk.admin.api(), scene.inquiry

    def order():
        lines = [
            {"sku": f"KET{n}", "name": "Kettle", "quantity": 1, "unit_price": "5.00"}
            for n in range(scene.lines)
        ]
        fields = {"number": f"API{next(scene.numbers)}", "source": "ledger", "lines": lines}
        fields |= {"status": "delivered", "currency": "USD", "total": f"{5 * scene.lines}.00"}
        return fields | {"customer_email": CUSTOMER}

    def on_card(**fields):
        card = scene.new_card()
        return [card.pk], {"version": card.version, **fields}

    def refunding():
        fields = {"order_number": scene.new_order().number, "amount": "1.00", "reason": "Dented"}
        return {"tool": "refund_order", "arguments": fields}

    def renaming():
        return [scene.customer.pk], {"name": f"Maya {next(scene.numbers)}"}

    def send(method, name, arguments, data):
        response = getattr(client, method.lower())(reverse(name, args=arguments), data)
        assert response.status_code < 300, (name, response.text)
        return json.dumps(response.json())

    words = {"customer_email": CUSTOMER, "body": "Hello.", "route": "none"}
    note, urgent = {"kind": "note", "body": "Hello."}, {"priority": "urgent"}
    for call, prepare, expecting in [
        ("POST inquiry-list", lambda: ([], words), "Hello"),
        ("PATCH inquiry-detail", lambda: ([inquiry.pk], urgent), "urgent"),
        ("POST inquiry-messages", lambda: ([inquiry.pk], note), "Hello"),
        ("POST order-list", lambda: ([], order()), "KET0"),
        ("PATCH customer-detail", renaming, "Maya"),
        ("POST customer-notes", lambda: ([scene.customer.pk], {"body": "Kind."}), "Kind"),
        ("POST proposal-list", lambda: ([], refunding()), "refund_order"),
        ("POST proposal-approve", on_card, "executing"),
        ("POST proposal-reject", lambda: on_card(reason="No."), "rejected"),
        ("POST ticket-comments", lambda: ([scene.ticket.pk], {"body": "Seen."}), "Seen"),
        ("POST tool-call", lambda: (["find_orders"], {"arguments": {}}), "ORD"),
    ]:
        method, name = call.split()
        yield Case(
            "API", call, lambda given, c=(method, name): send(*c, *given), expecting, prepare, name
        )


def by_the_assistant(scene):
    """From a message that is stored until its card is, or from a click until its outcome."""
    desk, model = scene.desk, scene.model

    def writes(words, route="auto", in_thread=False, status="delivered"):
        order = scene.new_order(status=status)
        if route == "agent":
            model.will(refund(order, "5.00"), say(f"We have refunded $5.00 on order {order}."))
        words = words.format(order)
        if in_thread:
            return scene.writes_again(words, route)
        inquiry = conversation.start(None, address=CUSTOMER, body=words, channel="api", route=route)
        return Conversation(desk, inquiry.pk)

    def approves():
        card = scene.new_card()
        decisions.approve(desk.admin.user, card, card.version)
        return Conversation(desk, card.inquiry_id)

    def work(chat):
        desk.work()
        card = chat.proposal
        return f"{chat.run.path} {card.status} {card.reply}" if card else chat.run.stop_reason

    broken, by_workflow, by_loop = (
        "{} arrived broken, I want my money back",
        "^workflow pending",
        "^agent pending",
    )
    for name, prepare, expecting in [
        ("a refund, by workflow", lambda: writes(broken), by_workflow),
        (
            "where an order is, by workflow",
            lambda: writes("Where is order {}?", status="pending"),
            by_workflow,
        ),
        ("a refund, by the loop", lambda: writes(broken, "agent"), by_loop),
        ("the same in the long inquiry", lambda: writes(broken, "agent", True), by_loop),
        ("carrying out a card", approves, "executed"),
    ]:
        yield Case("assistant", name, work, expecting, prepare)
