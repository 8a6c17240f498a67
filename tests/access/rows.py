"""One of everything that a URL can name. The work belongs to the default team."""

from datetime import time

from django.core.files.base import ContentFile
from django.utils import timezone

from accounts.models import Role, Team
from agent.models import (
    AutopilotRule,
    Case,
    CustomTool,
    Example,
    Grant,
    Intent,
    Lesson,
    McpServer,
    Rule,
    Schedule,
    WhatIf,
)
from agent.providers.exchanges import Exchange
from agent.replay import recording
from agent.webhooks import endpoints
from tests.evaluation_pages.finished import finished
from tickets.attachments.uploads import Upload
from tickets.imports import steps
from tickets.inquiries import conversation
from tickets.mail import intake
from tickets.models import (
    Article,
    Connection,
    Mailbox,
    Notification,
    OrderSource,
    Return,
    SavedReply,
    SavedView,
    Ticket,
)


def make(desk):
    return _work(desk) | _settings(desk)


def _work(desk):
    agent, order = desk.agent.user, desk.order()
    chat = desk.asks_for_refund(order, attachments=[Upload("note.txt", b"Dented")])
    inquiry, card, customer = chat.inquiry, chat.proposal, order.customer
    routed = card.run.steps.first()
    recording.keep(routed, [Exchange("/chat/completions", {"messages": [{"role": "user"}]}, [])])
    routed.save()
    approved = desk.asks_for_refund(desk.order(source="manual")).proposal
    desk.supervisor.approve(approved)
    ticket = Ticket.objects.create(title="Outage", kind="incident", team=inquiry.team)
    inquiry.tickets.add(ticket)
    others_order = desk.order(customer="omar@example.org")
    items = {"order_number": others_order.number, "items": [{"item": "KET"}], "reason": "Big"}
    returned = desk.supervisor.ask("return_items", **items)
    desk.supervisor.approve(returned)
    return {
        "inquiry": inquiry,
        "attachment": inquiry.messages.get().attachments.get(),
        "reply": conversation.send(agent, inquiry, "One moment."),
        "held_mail": intake.receive(b"Not a mail", None).mail,
        "mailed_message": intake.receive(b"From: ana@example.org\n\nHello", None).mail.message,
        "card": card,
        "run": card.run,
        "approved_card": approved,
        "to_do": approved.actions.get(),
        "ticket": ticket,
        "order": order,
        "others_order": others_order,
        "return": Return.objects.get(),
        "customer": customer,
        "other_customer": others_order.customer,
        "phone": customer.contacts.create(kind="phone", value="5550100"),
        "customer_note": customer.notes.create(author=desk.admin.user, body="Kind"),
        "notification": Notification.objects.create(user=agent, text="Look", url="/inbox/"),
        "view": SavedView.objects.create(owner=agent, name="Mine", query="queue=mine"),
        "own_saved_reply": SavedReply.objects.create(owner=agent, title="Hi", body="Hello"),
        "case": Case.objects.get_or_create(proposal=returned)[0],
    }


def _settings(desk):
    admin, now = desk.admin.user, timezone.now()
    upload = steps.upload(admin, "articles", ContentFile(b"title,body\nHi,There", "a.csv"), {})
    desk.work()
    webhook = endpoints.add(admin, name="Warehouse", url="", events=[])
    mcp_server = McpServer.objects.create(name="Warehouse")
    intent = Intent.objects.create(key="trade", name="Trade")
    grant = {"tools": ["bulk_refund"], "ceiling": 9, "currency": "USD", "uses": 1}
    evaluation = finished({"refund": "passed"})
    return {
        "evaluation": evaluation,
        "what_if": WhatIf.objects.create(started_by=admin, most_cost=1, most_tokens=1),
        "attempt": evaluation.attempts.get(),
        "person": desk.hire("agent", "newcomer"),
        "api_key": admin.api_keys.create(digest="0"),
        "team": Team.objects.create(name="Trade"),
        "role": Role.objects.create(key="trainee", name="Trainee"),
        "product": desk.product(code="URN", name="Urn", variants=[{"sku": "URN", "price": "9"}]),
        "public_article": Article.objects.create(title="Returns", body="Free.", is_public=True),
        "import": upload,
        "mailbox": Mailbox.objects.create(address="help@shop.example", receives_by="google"),
        "connection": Connection.objects.create(
            source=OrderSource.objects.create(key="shop", kind="connection"),
            kind="http",
            name="Shop",
        ),
        "webhook": webhook,
        "webhook_delivery": webhook.deliveries.create(body="{}", status="delivered"),
        "mcp_server": mcp_server,
        "mcp_offer": mcp_server.offers.create(name="stock"),
        "custom_tool": CustomTool.objects.create(
            name="points",
            label="Look up points",
            kind="script",
            target={"script": "points", "seconds": 1},
            is_on=True,
        ),
        "autopilot_rule": AutopilotRule.objects.create(
            kind="workflow|trade|||0",
            **dict.fromkeys(["per_action", "per_customer", "per_day", "sample_percent"], 5),
            turned_on_by=admin,
        ),
        "intent": intent,
        "rule": Rule.objects.create(name="Trade", phrases="wholesale", intent=intent),
        "example": Example.objects.create(intent=intent, text="Forty mugs"),
        "lesson": Lesson.objects.create(text="Ask for a photo."),
        "grant": Grant.objects.create(holder=admin, issued_by=admin, expires_at=now, **grant),
        "schedule": Schedule.objects.create(
            name="Chase", at=time(9), zone="UTC", owner=admin, next_at=now
        ),
    }
