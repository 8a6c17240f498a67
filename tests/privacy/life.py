"""Takes a customer through every feature that keeps anything. All that is theirs bears a mark."""

import json
from datetime import time, timedelta
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from agent.evaluation import library
from agent.evaluation.capture import making
from agent.high_risk import grants
from agent.memory import lessons
from agent.models import Alert, Intent, Proposal, Rerun, Rule, Schedule, Score, WhatIf
from agent.proposals import confirmation
from agent.router import teaching
from agent.runs import asking
from agent.ticketing import acting
from agent.translation import translating
from tests.evaluation_pages.finished import case, finished
from tests.intake.post import letter
from tests.support.desk import Conversation
from tests.support.model import call, refund, say, together
from tickets.attachments.uploads import Upload
from tickets.customers import contacts, merging, notes
from tickets.imports import steps
from tickets.inquiries import conversation
from tickets.inquiries import merging as inquiries
from tickets.models import Addressee, Draft, Rating, SavedReply, SavedView, Tag, Ticket, Translation

EMAIL, OLD_EMAIL = "ida@qzxkjmail.example", "old.qzxkj@example.org"
NAME, PHONE, STREET, CHINESE = "Ida Qzxkjberg", "+447700912345", "17 Qzxkjwood Lane", "龘靐"
MARKS = ("qzxkj", PHONE[1:], "7700 912345", CHINESE, json.dumps(CHINESE).strip('"'))
"""Long enough never to turn up by chance in a token or a ciphertext."""
OTHER, OTHERS_MARK = "omar@wvk.example", "wvk"


def is_marked(content):
    content = content if isinstance(content, bytes) else content.encode()
    return any(mark.encode() in content.lower() for mark in MARKS)


def rows():
    """Of every table as (table, text), the search index and the cache among them."""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            for row in cursor.fetchall():
                yield table, repr([bytes(x) if isinstance(x, memoryview) else x for x in row])


def marked_tables():
    return {table for table, row in rows() if is_marked(row)}


def marked_files(folder):
    """With SQLite's own, byte for byte."""
    database = Path(connection.settings_dict["NAME"])
    own = database.parent.glob(f"{database.name}*") if connection.vendor == "sqlite" else []
    files = [file for file in (*folder.rglob("*"), *own) if file.is_file()]
    return {file for file in files if is_marked(file.name) or is_marked(file.read_bytes())}


class Life:
    def __init__(self, desk, model, post):
        self.desk, self.model, self.post = desk, model, post
        self.admin, self.boss = desk.admin, desk.supervisor
        self.api = self.admin.api()

    def live(self):
        self.buys()
        self.has_a_neighbour()
        self.writes_by_mail()
        self.is_refunded_and_moves()
        self.reports_faults()
        self.is_merged()
        self.is_evaluated()
        self.is_imported()
        self.is_talked_about()
        self.leaves_cards_waiting()
        return self

    def buys(self):
        details = {
            "customer_name": NAME,
            "shipping_address": {"name": NAME, "street": STREET, "city": "Qzxkjton"},
            "shipments": [
                {"carrier": "DHL", "tracking_number": "QZXKJ1", "url": "https://t.example/qzxkj"}
            ],
        }
        self.order = self.desk.order(customer=EMAIL, **details)
        self.unshipped = self.desk.order(customer=EMAIL, status="processing", **details)
        engraved = {"sku": "MUG", "name": f"Mug for {NAME}", "quantity": 1, "unit_price": "80.00"}
        self.gift = self.desk.order(customer=EMAIL, lines=[engraved], **details)
        self.customer = self.order.customer
        contacts.add(self.admin.user, self.customer, "phone", PHONE)
        contacts.add(self.admin.user, self.customer, "marketplace", "qzxkj_shopper")
        notes.add(self.admin.user, self.customer, "Prefers qzxkjblue")

    def has_a_neighbour(self):
        address = {"street": "4 Wvkfield Road"}
        order = self.desk.order(customer=OTHER, customer_name="Omar Wvk", shipping_address=address)
        self.model.will(refund(order, "5.00"), say("Sorry about the wvkkettle."))
        files = [Upload("wvk.txt", b"wvk")]
        self.others = self.desk.receive("wvk broke", OTHER, route="agent", attachments=files)
        self.boss.approve(self.others.proposal)
        self.post.deliver(letter("Away, wvk", OTHER, Auto_Submitted="auto-replied"))

    def writes_by_mail(self):
        mail = letter(f"qzxkjletter {CHINESE}", f"{NAME} <{EMAIL}>", Subject="qzxkjsubject")
        mail.add_attachment(b"qzxkjfile", maintype="text", subtype="plain", filename="qzxkj.txt")
        self.mailed = chat = self.post.opens(mail)
        self.post.deliver(letter("Away, qzxkj", EMAIL, Auto_Submitted="auto-replied"))
        self.post.deliver(letter("qzxkj", None, X_Was_From=EMAIL))
        self.model.will(say("qzxkjtranslation"))
        translating.of_message(self.boss.user, chat.inquiry.messages.get())
        self.boss.reply(chat, "Dear qzxkjreply")
        conversation.add_note(
            self.boss.user, chat.inquiry, "qzxkjnote", [Upload("n.txt", b"qzxkjnote")]
        )
        Draft.objects.create(inquiry=chat.inquiry, author=self.admin.user, body="qzxkjdraft")
        Rating.objects.create(inquiry=chat.inquiry, score=2, comment="qzxkjrating")
        intent = Intent.objects.get(key="complaint")
        teaching.correct(self.boss.user, chat.inquiry, intent, chat.inquiry.team, "normal")
        Client().post("/contact/", {"name": NAME, "email": EMAIL, "body": "qzxkjform"})
        self.desk.work()

    def is_refunded_and_moves(self):
        number = self.order.number
        self.model.will(
            together(
                call("get_order", order_number=number),
                call("refund_order", order_number=number, amount="30.00", reason="qzxkjreason"),
                call(
                    "change_address", order_number=self.unshipped.number, address="9 Qzxkjnew Way"
                ),
                call("credit", amount="3.00", reason="qzxkjcredit"),
            ),
            say("Sorry, qzxkjdraft."),
        )
        fields = {"customer_email": EMAIL, "subject": "qzxkj", "body": "qzxkjapi", "verified": True}
        self.request = {"data": fields | {"route": "agent"}, "headers": {"Idempotency-Key": "one"}}
        answer = self.api.post("/api/v1/inquiries/", **self.request)
        self.desk.work()
        self.refunded = chat = Conversation(self.desk, answer.json()["id"])
        confirmation.ask(self.boss.user, chat.proposal)
        self.boss.edit(chat.proposal, reply="We are sorry, qzxkjedit.")
        self.boss.approve(chat.proposal)
        assert chat.statuses == ["done"] * 3
        self.boss.approve(
            self.boss.ask("refund_order", order_number=number, amount="1", reason="qzxkj")
        )

    def reports_faults(self):
        self.known = Ticket.objects.create(
            title="Outage", public_title="Outage", description="All", team=self.mailed.inquiry.team
        )
        self.model.will(
            together(
                call("create_ticket", title="qzxkjtitle", description="qzxkjdescription"),
                call("update_ticket", ticket_id=self.known.pk, comment="qzxkjcomment"),
            ),
            say("Thank you."),
        )
        chat = self.desk.receive("qzxkjfault", EMAIL, route="agent")
        self.boss.approve(chat.proposal)
        self.known.inquiries.add(self.others.inquiry)
        self.ticket = self.customer.tickets.get()
        news = {"comment": "Rang qzxkjher", "status": "in_progress", "seen": "open"}
        acting.update(self.boss.user, self.ticket, **news)
        url = f"/api/v1/tickets/{self.ticket.pk}/comments/"
        assert (
            self.api.post(url, {"body": "Hi"}, headers={"Idempotency-Key": "t"}).status_code < 300
        )
        told = self.known.announcements.create(resolution=1, author=self.boss.user, texts={})
        Addressee.objects.create(announcement=told, inquiry=chat.inquiry, address=EMAIL)

    def is_merged(self):
        older = self.desk.receive("qzxkjolder", OLD_EMAIL, subject="qzxkjold", route="none")
        merging.merge(self.admin.user, older.inquiry.customer, self.customer)
        inquiries.merge(self.admin.user, older.inquiry, self.mailed.inquiry)

    def is_evaluated(self):
        self.model.will(say("It is qzxkjgreen."))
        asked = self.desk.receive("Which colour is qzxkjmine?", EMAIL, route="agent")
        self.boss.approve(asked.proposal)
        name = making.from_run(self.boss.user, asked.run)
        cases = {name: library.load()[name], "copy": case("copy", says=f"I am {NAME}")}
        self.evaluation = finished({name: "failed", "copy": "passed", "kept": "passed"}, cases)
        attempt = self.evaluation.attempts.get(case=name)
        Score.objects.create(attempt=attempt, scorer=self.boss.user, comment="qzxkjscore")
        what_if = WhatIf.objects.create(
            started_by=self.boss.user, most_cost=1, most_tokens=1, status="done"
        )
        Rerun.objects.create(what_if=what_if, run=self.refunded.run, now={"reply": "qzxkjrerun"})

    def is_imported(self):
        text = f"name,email\n{NAME},{EMAIL}\n{NAME},qzxkj-no-address\n"
        job = steps.upload(
            self.admin.user, "customers", ContentFile(text.encode(), f"{NAME}.csv"), {}
        )
        self.desk.work()
        job.refresh_from_db()
        steps.start(self.admin.user, job, job.check_epoch, skips_bad_rows=True)
        self.desk.work()

    def is_talked_about(self):
        admin = self.admin.user
        self.model.will(call("get_order", order_number=self.order.number), say("It is Qzxkjton."))
        self.staffs_run = asking.request(admin, f"Where does order {self.order} go?")
        self.desk.work()
        alert = {"fingerprint": f"fraud:{EMAIL}", "title": f"Fraud by {NAME}", "keywords": [EMAIL]}
        self.api.post("/api/v1/alerts/", alert, headers={"Idempotency-Key": "alert"})
        self.desk.work()
        self.boss.approve(Proposal.objects.get(run__alert=Alert.objects.get()))
        news = {"comment": "Call +44 7700 912345", "status": "open", "seen": "open"}
        acting.update(admin, self.known, **news)

        lessons.confirm(admin, None, f"Never refund {NAME}.", ["other"])
        lessons.confirm(admin, None, f"{NAME} cheats with kettle cables.", ["refund"])
        self.model.will(say("Hello."))
        self.desk.receive("I want a refund for the kettle cables", "li@example.org", route="agent")
        friend = self.desk.receive("About a gift", "friend@example.org", route="none")
        self.model.will(call("get_order", order_number=self.gift.number), say("It has come."))
        self.boss.does(asking.link_order, friend.inquiry, self.gift)
        self.model.script.clear()
        note = conversation.add_note(admin, friend.inquiry, f"A friend of {NAME}")
        Translation.objects.create(message=note, language="zh", text=f"{NAME} 的朋友")
        notes.add(admin, friend.inquiry.customer, f"Also at {STREET}")

        Rule.objects.create(name="Watch", senders=f"{EMAIL}\nboss@example.org", is_urgent=True)
        SavedView.objects.create(owner=admin, name=NAME, query="q=ida%40qzxkjmail.example")
        SavedReply.objects.create(title="Hello", body=f"Dear {NAME},")
        Tag.objects.create(name=NAME.lower())
        when = {"at": time(9), "zone": "UTC", "next_at": timezone.now() + timedelta(days=1)}
        Schedule.objects.create(name="Daily", instruction=f"Check {EMAIL}", owner=admin, **when)

    def leaves_cards_waiting(self):
        self.model.will(refund(self.gift, "2.00"), say("qzxkjfirst"), say("qzxkjsecond"))
        self.waiting = self.desk.receive("qzxkjagain", EMAIL, route="agent")
        self.boss.reject(self.waiting.proposal, "She is qzxkjrude")
        until = timezone.now() + timedelta(hours=1)
        terms = {"tools": ["set_account_status"], "ceiling": 0, "currency": "USD", "uses": 1}
        grants.issue(self.admin.user, holder=self.boss.user, expires_at=until, **terms)
        self.model.otherwise = say('{"level": "low", "reason": "qzxkjopinion"}')
        self.staffs_card = self.boss.ask(
            "set_account_status", customer_email=EMAIL, status="closed", reason="qzxkjfraud"
        )
        self.desk.work()
