import re
from pathlib import Path

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import audit, sealing
from accounts.models import AuditEntry
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import outbox
from agent.webhooks.catalogue import EVENTS
from tickets.history.vocabulary import SENTENCES
from tickets.inquiries import conversation


def names(events):
    return [name for name, _data in events]


def test_a_refund_is_told_from_the_order_to_the_reply(desk, subscribe):
    hook = subscribe()
    order = desk.order(total="80.00")
    chat = desk.asks_for_refund(order)

    before = hook.hears()
    desk.supervisor.approve(chat.proposal)
    after = hook.hears()

    assert names(before) == [
        *("order.created", "inquiry.created", "message.received", "proposal.created")
    ]
    assert names(after) == [
        *("proposal.approved", "action.done", "order.updated", "proposal.executed"),
        *("run.done", "inquiry.updated", "message.replied"),
    ]
    said = dict(before + after)
    assert said["inquiry.created"]["customer_email"] == "maya@example.org"
    assert said["proposal.approved"]["actor_id"] == desk.supervisor.pk
    assert (said["action.done"]["amount"], said["action.done"]["currency"]) == ("80.00", "USD")
    assert said["order.updated"]["refunded"] == "80.00"
    assert said["message.replied"]["body"] == chat.replies[0]
    assert hook.hears() == []


def test_only_chosen_events_since_the_endpoint_was_added_are_sent(desk, subscribe):
    old = desk.receive("Hello", route="none")
    hook = subscribe("inquiry.created", "inquiry.closed")
    old.writes("Anyone?", route="none")
    new = desk.receive("Hello", sender="omar@example.org", route="none")
    new.writes("Me again", route="none")
    for status in ("waiting", "closed"):
        desk.agent.does(conversation.set_status, old.inquiry, status)

    heard = [(name, data["id"]) for name, data in hook.hears()]
    assert heard == [("inquiry.created", new.pk), ("inquiry.closed", old.pk)]


def test_a_ticket_is_told_when_it_is_opened_and_changed(desk, subscribe):
    hook, boss = subscribe("ticket.created", "ticket.updated"), desk.supervisor
    boss.approve(boss.ask("create_ticket", title="Lids crack", description="Batch 7"))
    [(name, ticket)] = hook.hears()
    boss.approve(boss.ask("update_ticket", ticket_id=ticket["id"], comment="Seen"))

    assert (name, ticket["title"]) == ("ticket.created", "Lids crack")
    assert names(hook.hears()) == ["ticket.updated"]


def test_a_note_is_told_without_its_text_and_a_long_message_is_cut(desk, subscribe):
    hook, chat = subscribe(), desk.receive("é" * 6000, route="none")
    desk.agent.does(conversation.add_note, chat.inquiry, "She haggles")

    said = dict(hook.hears())
    assert "haggles" not in str(said)
    assert said["message.noted"]["body"] is None
    assert (said["message.received"]["body"], said["message.received"]["is_cut"]) == (
        "é" * 5000,
        True,
    )


def test_an_entry_that_commits_late_with_a_lower_id_is_not_missed(desk, subscribe):
    chat, hook = desk.receive("Hello", route="none"), subscribe("inquiry.rated")
    for pk, score in ((10**9, 5), (10**9 - 1, 1)):
        subject = audit.name_of(chat.inquiry)
        entry = AuditEntry(pk=pk, event="inquiry.rated", subject=subject, facts={"score": score})
        AuditEntry.objects.bulk_create([entry])
        assert [data["score"] for _name, data in hook.hears()] == [score]


def test_two_workers_that_read_the_same_seals_queue_an_event_once(desk, subscribe):
    hook = subscribe("order.created")
    desk.order()
    sealing.seal()

    readers = [hook.endpoint, hook.endpoint]
    assert [outbox._read_on(each, outbox.last_seal()) for each in readers] == [True, False]
    assert WebhookDelivery.objects.count() == 1


def test_an_endpoint_adds_no_query_to_an_inquiry_and_its_run(desk, subscribe):
    subscribe()
    with CaptureQueriesContext(connection) as queries:
        assert desk.asks_for_refund(desk.order()).proposal

    tables = (WebhookEndpoint._meta.db_table, WebhookDelivery._meta.db_table)
    assert [each for each in queries if any(table in each["sql"] for table in tables)] == []


def test_every_event_is_documented_and_comes_from_an_entry_that_exists():
    page = (Path(__file__).parents[2] / "docs/webhooks.md").read_text()

    assert EVENTS.keys() - set(re.findall(r"`([a-z_.]+)`", page)) == set()
    assert {source for each in EVENTS.values() for source in each.sources} <= SENTENCES.keys()
