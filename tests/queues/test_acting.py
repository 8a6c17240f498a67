from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import connection
from django.utils import timezone

from accounts.models import Team, User
from agent.models import Intent
from tests.queues.clicks import act, arrive, notice, seen, undo
from tickets.inquiries import conversation
from tickets.models import Inquiry
from tickets.queues import snoozing


def test_two_people_edit_one_inquiry_and_neither_change_is_silently_undone(desk):
    (chat,) = arrive(desk, 1)
    both_see = seen(chat)

    act(desk.agent, "take", both_see)
    act(desk.agent, "tag", both_see, add="vip")
    act(desk.supervisor, "prioritise", both_see, priority="urgent")
    act(desk.supervisor, "tag", both_see, add="late")
    assert act(desk.supervisor, "take", both_see).status_code == 409
    dialog = act(desk.supervisor, "assign", both_see, owner=desk.admin.pk).text

    assert "got there first" in dialog
    assert f'value="{seen(chat)[0]}"' in dialog
    assert (chat.inquiry.owner_id, chat.inquiry.priority) == (desk.agent.pk, "urgent")
    assert [tag.name for tag in chat.inquiry.tags.all()] == ["late", "vip"]


def test_closing_does_not_bury_a_message_that_came_meanwhile(desk):
    quiet, talkative = arrive(desk, 2)
    ticked = seen(quiet, talkative)
    talkative.writes("One more thing.", route="none")

    assert "1 inquiry had changed" in notice(act(desk.agent, "close", ticked))["text"]
    assert (quiet.inquiry.status, talkative.inquiry.status) == ("closed", "open")


def test_undo_spares_a_later_change_and_works_once_for_its_maker(desk):
    first, second = arrive(desk, 2)
    act(desk.agent, "snooze", seen(first), preset="hour")
    until = first.inquiry.snoozed_until
    closing = act(desk.agent, "close", seen(first, second))
    act(desk.supervisor, "prioritise", seen(first), priority="urgent")
    act(desk.supervisor, "reopen", seen(second))
    act(desk.supervisor, "close", seen(second))

    assert undo(desk.supervisor, closing).status_code == 409
    undo(desk.agent, closing)

    assert (first.inquiry.status, first.inquiry.snoozed_until) == ("snoozed", until)
    assert (first.inquiry.priority, second.inquiry.status) == ("urgent", "closed")
    assert undo(desk.agent, closing).status_code == 409


def test_a_move_out_of_sight_and_a_tag_can_be_undone(desk):
    (chat,) = arrive(desk, 1)
    act(desk.agent, "take", seen(chat))
    undo(desk.agent, act(desk.agent, "tag", seen(chat), add="vip"))
    moving = act(desk.agent, "move", seen(chat), team=Team.objects.create(name="Billing").pk)
    assert chat.inquiry.owner is None

    undo(desk.agent, moving)

    assert (chat.inquiry.team.is_default, chat.inquiry.owner_id) == (True, desk.agent.pk)
    assert not chat.inquiry.tags.exists()


def test_bad_input_changes_nothing_and_says_why(desk):
    (chat,) = arrive(desk, 1)

    assert "from 1 to 100" in notice(act(desk.agent, "close", ["x"]))["text"]
    assert "40 characters" in act(desk.agent, "tag", seen(chat), add="x" * 41).text
    assert "in the future" in act(desk.agent, "snooze", seen(chat), until="2001-01-01T09:00").text
    assert desk.agent.browser.get("/inbox/do/close/", {"inquiry": seen(chat)}).status_code == 405
    assert chat.inquiry.status == "open"


def test_a_snooze_is_in_the_viewers_zone_and_ends_on_time_or_with_a_message(desk):
    timed, written, sleeping = arrive(desk, 3, owner=desk.agent.user)
    desk.agent.browser.cookies["zone"] = "Asia/Shanghai"
    act(desk.agent, "snooze", seen(timed, written), preset="tomorrow")
    day = timezone.now().date() + timedelta(days=3)
    act(desk.agent, "snooze", seen(sleeping), until=f"{day}T20:00")
    assert timed.inquiry.snoozed_until.astimezone(ZoneInfo("Asia/Shanghai")).hour == 9
    assert sleeping.inquiry.snoozed_until == datetime(day.year, day.month, day.day, 12, tzinfo=UTC)

    Inquiry.objects.filter(pk=timed.pk).update(snoozed_until=timezone.now())
    snoozing.wake_due()
    written.writes("Any news?", route="none")

    assert [c.inquiry.status for c in (timed, written, sleeping)] == ["open", "open", "snoozed"]
    assert desk.agent.user.notifications.filter(text__contains="back from its snooze").count() == 1


def test_simultaneous_arrivals_go_in_turn_to_those_who_are_present(desk):
    ana, ben, away, gone = (desk.hire("agent", name) for name in ("ana", "ben", "away", "gone"))
    User.objects.filter(pk=away.pk).update(is_away=True)
    User.objects.filter(pk=gone.pk).update(is_active=False)
    User.objects.update(last_login=timezone.now())
    desk.hire("agent", "invited")
    Team.objects.update(assigns_in_turn=True)

    def write(n):
        try:
            return conversation.start(None, address=f"{n}@example.org", body="Hi", route="none")
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        owners = [inquiry.owner_id for inquiry in pool.map(write, range(6))]

    assert sorted(owners) == [ana.pk] * 3 + [ben.pk] * 3
    assert ana.user.notifications.filter(text__contains="assigned to you").count() == 3


def test_the_turn_is_taken_in_the_team_that_routing_chooses(desk):
    first_line, cashier = desk.agent, desk.hire("agent", "cashier")
    billing = Team.objects.create(name="Billing")
    cashier.user.teams.set([billing])
    User.objects.update(last_login=timezone.now())
    Team.objects.update(assigns_in_turn=True)
    Intent.objects.filter(key="refund").update(team=billing)

    assert desk.asks_for_refund(desk.order()).inquiry.owner_id == cashier.pk
    assert desk.receive("I want to talk to a human").inquiry.owner_id == first_line.pk


def test_an_inquiry_that_reopens_loses_an_owner_who_has_left(desk):
    (chat,) = arrive(desk, 1, owner=desk.agent.user)
    act(desk.agent, "close", seen(chat))
    User.objects.filter(pk=desk.agent.pk).update(is_active=False)

    chat.writes("It broke again.", route="none")

    assert chat.inquiry.owner is None


def test_undo_gives_nothing_back_to_a_deleted_team_or_a_deactivated_owner(desk):
    moved, taken = arrive(desk, 2)
    gone, leaver = Team.objects.create(name="Gone"), desk.hire("agent", "leaver")
    Inquiry.objects.filter(pk=moved.pk).update(team=gone)
    act(leaver, "take", seen(taken))
    move = act(desk.admin, "move", seen(moved), team=taken.inquiry.team_id)
    take = act(desk.admin, "take", seen(taken))
    gone.delete()
    desk.admin.clicks(f"/settings/people/{leaver.pk}/deactivate/")

    assert [undo(desk.admin, each).status_code for each in (move, take)] == [409, 409]
    assert taken.inquiry.owner_id == desk.admin.pk


def test_tags_are_parted_by_chinese_commas_too(desk):
    (chat,) = arrive(desk, 1)

    act(desk.agent, "tag", seen(chat), add="退款，加急、vip, late")

    assert {tag.name for tag in chat.inquiry.tags.all()} == {"退款", "加急", "vip", "late"}
