"""The desk is as its backup had it, and the world has gone on. Nothing may happen twice."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from accounts import sealing
from agent.backups import aftermath
from agent.models import Grant, Proposal, Run, WebhookDelivery, WebhookEndpoint, Worker
from agent.runs import asking
from agent.status import records
from agent.status.readings import State
from tests.autopilot import steps
from tests.connections.conftest import asked, back_end, later, shop  # noqa: F401
from tests.intake.post import letter
from tests.sending.conftest import last_mail, page_of, post, smtp  # noqa: F401
from tests.support.model import call, say
from tests.support.receiver import receiver  # noqa: F401
from tests.ticketing.conftest import ticket  # noqa: F401
from tests.ticketing.test_announcing import incident  # noqa: F401
from tests.webhooks.conftest import subscribe  # noqa: F401
from tickets.changes import Occasion
from tickets.models import Notification
from tickets.notifications.views import count_context
from tickets.ticketing import announcing

# ruff: noqa: F811

WARNING = "may have been dealt with already"


@pytest.fixture
def restore(desk, monkeypatch):
    # Ids outlast a test's rows. test_restoring.py sees them skipped.
    monkeypatch.setattr(aftermath, "_skip_ids", lambda made_at: None)

    def restore():
        desk.rung.clear()
        with transaction.atomic():
            held = aftermath.make_safe(timezone.now() - timedelta(hours=5))
        vars(desk.supervisor).pop("browser", None)  # They sign in again.
        return held

    return restore


def done_at_the_shop(desk, card):
    [action] = card.live_actions()
    expires_at = timezone.now() + timedelta(minutes=1)
    action.change.send(Occasion(desk.supervisor.user, None, action.key, expires_at=expires_at))


def test_an_approved_refund_that_the_shop_has_made_since_is_found_and_not_sent(
    desk, shop, asked, restore
):
    with desk.paused():
        desk.supervisor.approve(asked.proposal)
        done_at_the_shop(desk, asked.proposal)
        assert restore().cards == 1
    desk.sweep()

    assert (shop.requests.count("POST /actions"), asked.statuses) == (1, ["done"])
    assert (asked.proposal.actions.get().order.refunded, asked.replies) == (30, [])
    assert "restored from a backup" in page_of(desk.supervisor, asked)


def test_one_that_the_shop_never_got_is_left_to_a_person(desk, shop, asked, restore, later):
    with desk.paused():
        desk.supervisor.approve(asked.proposal)
        restore()
    desk.sweep()
    assert asked.statuses == ["unknown"]

    later(minutes=3)

    assert (shop.made, asked.statuses, asked.inquiry.status) == ([], ["failed"], "open")


def test_a_waiting_card_that_was_approved_since_does_not_refund_again(desk, shop, asked, restore):
    done_at_the_shop(desk, asked.proposal)
    restore()
    assert WARNING in page_of(desk.supervisor, asked)

    old = asked.proposal
    desk.supervisor.approve(old)

    old.refresh_from_db()
    assert (old.status, len(shop.made), asked.replies) == ("stale", 1, [])
    assert asked.proposal.is_pending
    assert WARNING in page_of(desk.supervisor, asked)


def test_a_program_cannot_approve_what_was_asked_before_but_can_what_is_new(desk, restore):
    before = desk.asks_for_refund(old := desk.order())
    restore()
    since = desk.asks_for_refund(new := desk.order())
    api = desk.supervisor.api()

    refused, taken = (
        api.post(f"/api/v1/proposals/{chat.proposal.pk}/approve/", {"version": 1})
        for chat in (before, since)
    )
    desk.work()

    assert (refused.status_code, taken.status_code) == (409, 200)
    assert "predates_restore" in refused.text
    assert (desk.refunded(old), desk.refunded(new)) == (0, 80)
    desk.supervisor.approve(before.proposal)
    assert desk.refunded(old) == 80


def test_a_request_in_plain_words_is_not_proposed_afresh_once_the_shop_has_refunded(
    desk, model, restore
):
    order = desk.order(source="manual")
    model.will(call("refund_order", order_number=order.number, amount="30.00", reason="Late"))
    model.will(say("Staged."))
    run = desk.supervisor.does(asking.request, f"Refund 30 of {order}.")
    restore()

    desk.order(number=order.number, source="manual", refunded="30.00")
    desk.sweep()

    assert [card.status for card in Proposal.objects.all()] == ["stale"]
    assert list(Run.objects.values_list("pk", "status")) == [(run.pk, "handed_over")]


def test_a_to_do_says_that_it_may_have_been_done_and_can_be_settled(desk, restore):
    chat = desk.asks_for_refund(order := desk.order(source="manual"))
    desk.supervisor.approve(chat.proposal)

    restore()

    assert "Do not do it again before you have checked" in page_of(desk.supervisor, chat)
    desk.supervisor.completes(chat.proposal)
    assert (desk.refunded(order), chat.replies) == (80, [])


def test_queued_mail_and_an_unsent_announcement_wait_for_a_person(
    desk, post, smtp, incident, restore
):
    chat, affected = desk.receive("Hello", route="none"), incident.affects("ada")
    with desk.paused():
        desk.agent.reply(chat, "Hello to you")
        incident.sent_by(desk.agent)
        assert restore().mails == 2
    announcing.send_some()
    desk.sweep()

    assert [last_mail(each).status for each in (chat, affected)] == ["unknown", "unknown"]
    assert not [mail for mail in smtp.letters if "@example.org" in mail["To"]]
    assert "This may have been sent since" in page_of(desk.supervisor, chat)


def test_mail_that_is_fetched_again_gets_no_second_receipt_and_its_card_warns(
    desk, post, smtp, restore
):
    post.set(sends_receipt=True)
    old, new = desk.order(customer="old@example.org"), desk.order(customer="new@example.org")
    restore()

    earlier = timezone.now() - timedelta(hours=1)
    post.set(connected_at=earlier - timedelta(days=1))
    asks = "{} arrived broken, I want my money back".format
    again = post.opens(letter(asks(old), "old@example.org", Subject="Refund"), received_at=earlier)
    fresh = post.opens(letter(asks(new), "new@example.org", Subject="Refund"))

    assert [m["To"] for m in smtp.letters if "@example.org" in m["To"]] == ["new@example.org"]
    assert fresh.proposal.is_pending
    assert [WARNING in page_of(desk.supervisor, each) for each in (again, fresh)] == [True, False]


def test_autopilot_is_suspended_and_never_approves_what_was_asked_before(desk, restore):
    rule = steps.turn_on(desk)
    with desk.paused():
        before = steps.refund(desk)
        assert restore().rules == 1
    rule.refresh_from_db()
    assert rule.ending == "restored"

    steps.turn_on(desk)
    desk.sweep()

    assert steps.stances(before) == ["warning"]


def test_an_event_that_is_read_from_the_log_again_keeps_its_id(desk, subscribe):
    hook = subscribe("inquiry.created")
    cursor = hook.endpoint.read_through
    for _twice in range(2):
        desk.receive("Hello", route="none")
    hook.sweep()
    ids = set(WebhookDelivery.objects.values_list("uuid"))

    WebhookDelivery.objects.all().delete()
    WebhookEndpoint.objects.update(read_through=cursor)
    hook.sweep()

    assert (len(ids), set(WebhookDelivery.objects.values_list("uuid"))) == (2, ids)


def test_sessions_and_grants_end_and_everyone_is_told(desk, restore):
    admin, browser, tomorrow = desk.admin.user, desk.agent.browser, timezone.now() + timedelta(1)
    terms = {"tools": ["bulk_refund"], "ceiling": 9, "currency": "USD", "uses": 1}
    Grant.objects.create(holder=admin, issued_by=admin, expires_at=tomorrow, **terms)

    restore()

    assert (browser.get("/inbox/").status_code, Grant.objects.in_force().count()) == (302, 0)
    told = Notification.objects.filter(text__contains="restored from a backup")
    assert {each.user for each in told} == {admin, desk.agent.user}
    sealing.seal()
    assert (len(desk.audited("desk.restored")), list(sealing.faults())) == (1, [])


def test_landing_on_the_inbox_does_not_count_as_reading_the_notice(desk, rf, restore):
    request = rf.get("/", headers={"HX-Current-URL": "http://testserver/inbox/"})
    request.user = desk.agent.user

    restore()

    count = count_context(request)
    assert (count["unread"], count["reading"]) == (1, None)


def test_the_status_page_knows_of_the_backup_and_not_of_the_old_workers(desk, restore):
    now = timezone.now()
    Worker.objects.create(id=uuid4(), name="old", started_at=now, seen_at=now, reaches_broker=True)

    restore()

    assert records.backups().state != State.UNUSED
    assert not Worker.objects.exists()
