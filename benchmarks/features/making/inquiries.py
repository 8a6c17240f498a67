"""Inquiries, their messages, and what answers them."""

from uuid import uuid4

from django.core.cache import cache
from django.test import override_settings

from tests.mail.conftest import Mailbox
from tests.sending.servers import serving_smtp
from tests.support.model import say
from tickets.inquiries import conversation
from tickets.mail import unsent
from tickets.models import Inquiry
from tickets.portal import links
from tickets.queues import batches, labels


def key(things):
    return uuid4()


def last_message(things):
    return things["inquiry"].messages.latest("pk")


def new_reply(things):
    """Without a mail server it waits for a person."""
    return conversation.send(things.admin, things["inquiry"], "One moment.")


def sent_reply(things):
    unsent.mark_sent(things.admin, things["new_reply"])


def link_followed(things):
    """The customer's own, which leaves its key in a cookie."""
    things.desk.admin.browser.get(links.path(things["inquiry"].pk, things["inquiry"].address))


def mail_server(things):
    port = things.enter_context(serving_smtp(Mailbox()))
    smtp = {"host": "127.0.0.1", "port": port, "timeout": 5}
    things.enter_context(override_settings(SMTP=smtp, DEFAULT_FROM_EMAIL="help@shop.example"))


def model_answer(things):
    things.scene.model.will(say("As the model put it."))
    things.callback(things.scene.model.script.clear)


def no_rate_limit(things):
    cache.clear()


def other_priority(things):
    return "normal" if things["inquiry"].priority == "urgent" else "urgent"


def no_card(things):
    things.scene.clear_the_inquiry()


def not_taken_over(things):
    Inquiry.objects.filter(pk=things.scene.inquiry.pk).update(is_taken_over=False)


def new_inquiry(things):
    return things.desk.receive(f"Hello {things['n']}.", route="none").inquiry


def many(things):
    """The ids of as many inquiries as are changed at once, all open and nobody's."""
    rows = Inquiry.objects.filter(address__startswith="many")
    for n in range(rows.count(), things.scene.at_once):
        things.desk.receive("Hello.", sender=f"many{n}@example.org", route="none")
    usual = {"status": "open", "owner": None, "priority": "normal", "snoozed_until": None}
    rows.update(team=things["inquiry"].team, **usual)
    return list(rows.values_list("pk", flat=True))


def many_closed(things):
    Inquiry.objects.filter(pk__in=things["many"]).update(status="closed")


def untagged(things):
    Inquiry.tags.through.objects.filter(inquiry__in=things["many"]).delete()


def many_numbers(things):
    return " ".join(map(str, things["many"]))


def ticked(things):
    return [f"{each.pk}:{each.revision}" for each in Inquiry.objects.filter(pk__in=things["many"])]


def undo_token(things):
    seen = {each.pk: each.revision for each in Inquiry.objects.filter(pk__in=things["many"])}
    outcome = batches.apply(
        things.admin, seen, lambda each: labels.prioritise(things.admin, each, "urgent"), ()
    )
    return outcome.undo_token
