"""Tickets, contacts, articles, mail that is set aside, and imports."""

import json

from django.core.files.base import ContentFile

from tickets.imports import steps
from tickets.mail import intake
from tickets.models import Article, Import, Notification, SavedReply, SavedView, Ticket
from tickets.ticketing import editing


def new_ticket(things):
    return Ticket.objects.create(title="Leak", kind="incident", team=things["inquiry"].team)


def seen_owner(things):
    return json.dumps(editing.as_seen(things["new_ticket"], ["owner"]))


def linked(things):
    things["new_inquiry"].tickets.add(things["ticket"])
    return things["new_inquiry"]


def affected(things):
    things["new_ticket"].inquiries.add(*things["many"])
    Ticket.objects.filter(pk=things["new_ticket"].pk).update(status="resolved")


def new_phone(things):
    return things["customer"].contacts.create(kind="phone", value=f"5551{things['n']:06}")


def new_address(things):
    return things["customer"].contacts.create(kind="email", value=f"maya{things['n']}@example.com")


def new_note(things):
    return things["customer"].notes.create(author=things.admin, body="Kind")


def new_article(things):
    return Article.objects.create(title=f"Hours {things['n']}", body="Nine to five.")


def new_saved_reply(things):
    return SavedReply.objects.create(owner=things.admin, title=f"Hi {things['n']}", body="Hello")


def new_view(things):
    return SavedView.objects.create(owner=things.admin, name=things["n"], query="queue=mine")


def unread(things):
    return Notification.objects.create(user=things.admin, text="Look", url="/inbox/")


def unreadable_mail(things):
    return intake.receive(b"Not a mail %d" % things["n"], None).mail


def automatic_mail(things):
    raw = b"From: ana@example.org\nAuto-Submitted: auto-replied\n\nAway %d" % things["n"]
    return intake.receive(raw, None).mail


def _sheet(things, header, line):
    lines = [line.replace("#", f"{things['n']}x{n}") for n in range(things.scene.at_once)]
    return ContentFile("\n".join([header, *lines]).encode(), "sheet.csv")


def articles_csv(things):
    return _sheet(things, "title,body", "Hours #,Nine to five.")


def customers_csv(things):
    return _sheet(things, "email,name", "#@example.com,Ana")


def products_csv(things):
    return _sheet(things, "sku,name,price,currency", "M#,Mug #,4.00,USD")


def orders_csv(things):
    header = "number,customer_email,status,currency,total"
    return _sheet(things, header, "CSV#,#@example.com,delivered,USD,5.00")


def _uploaded(things, kind, file):
    job = steps.upload(things.admin, kind, file, {})
    things.desk.work()
    return Import.objects.get(pk=job.pk)


def ready_import(things):
    return _uploaded(things, "customers", things["customers_csv"])


def asking_import(things):
    return _uploaded(things, "products", _sheet(things, "sku,name,price", "M#,Mug #,4.00"))


def no_import(things):
    """One that is open forbids an erasure."""
    for job in Import.objects.filter(status__in=Import.OPEN):
        steps.cancel(things.admin, job)
