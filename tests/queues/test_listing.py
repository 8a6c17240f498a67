import html
import re
from datetime import timedelta

from django.utils import timezone

from accounts.models import Team
from tests.queues.clicks import act, arrive, counts, listed, seen
from tests.support.queries import queries_of
from tickets.models import Inquiry, Message
from tickets.models.queues import SavedView
from tickets.queues import paging


def test_each_queue_lists_and_counts_its_own(desk):
    agent, _colleague = desk.agent, desk.supervisor
    mine, late, answered, snoozed, closed, spam = arrive(desk, 6)
    act(agent, "take", seen(mine))
    agent.reply(answered, "Which one?")
    act(agent, "snooze", seen(snoozed), preset="hour")
    act(agent, "close", seen(closed))
    act(agent, "spam", seen(spam))
    Inquiry.objects.filter(pk=late.pk).update(due_at=timezone.now() - timedelta(hours=1))

    holds = {"mine": mine, "unassigned": late, "overdue": late, "waiting": answered}
    for queue, chat in (holds | {"snoozed": snoozed, "closed": closed, "spam": spam}).items():
        assert listed(agent, f"queue={queue}") == [chat.pk], queue
    ones = dict.fromkeys(["Mine", "Unassigned", "Overdue", "Waiting", "Snoozed"], "1")
    assert counts(agent) == {"All open": "2", **ones}


def test_no_list_count_view_or_action_covers_a_team_that_the_viewer_is_not_in(desk):
    agent, billing = desk.agent, Team.objects.create(name="Billing")
    (ours,), (theirs, waiting) = arrive(desk, 1), arrive(desk, 2, team=billing)
    desk.supervisor.reply(waiting, "Which one?")
    desk.supervisor.clicks(f"/inbox/views/?team={billing.pk}", {"name": "Bills", "is_shared": "on"})

    assert listed(agent) == [ours.pk]
    assert counts(agent) == {"All open": "1", "Unassigned": "1", ours.inquiry.team.name: "1"}
    assert "Bills" in agent.sees("/inbox/")
    assert listed(agent, SavedView.objects.get().query) == []
    assert listed(desk.supervisor, SavedView.objects.get().query) == [theirs.pk]
    assert act(agent, "close", seen(theirs)).status_code == 404
    act(agent, "close", seen(ours, theirs))
    assert (ours.inquiry.status, theirs.inquiry.status) == ("closed", "open")


def test_filters_combine_and_one_that_names_nothing_is_said_to_be_left_out(desk):
    both, tagged, _plain = arrive(desk, 3)
    act(desk.agent, "tag", seen(both, tagged), add="VIP, 退款")
    act(desk.agent, "prioritise", seen(both), priority="urgent")

    assert listed(desk.agent, "tag=vip&order=oldest") == [both.pk, tagged.pk]
    assert listed(desk.agent, "tag=退款&priority=urgent&channel=api") == [both.pk]
    assert listed(desk.agent, "intent=refund") == []
    desk.hire("agent", "colleague")  # A one-person desk is shown no teams.
    for query in ("tag=none", "team=999&after=x"):
        assert "that filter was left out" in desk.agent.sees(f"/inbox/?{query}")


def test_a_view_is_private_unless_shared_and_only_its_maker_deletes_it(desk):
    desk.agent.clicks("/inbox/views/?priority=urgent", {"name": "Hot"})
    desk.agent.clicks("/inbox/views/?channel=api", {"name": "Shop", "is_shared": "on"})
    delete = f"/inbox/views/{SavedView.objects.get(name='Shop').pk}/delete/"

    assert "already have" in desk.agent.clicks("/inbox/views/", {"name": "Hot"}).text
    assert "<span>Hot" not in desk.supervisor.sees("/inbox/")
    assert desk.supervisor.clicks(delete).status_code == 403
    desk.agent.clicks(delete)
    assert [view.name for view in SavedView.objects.all()] == ["Hot"]


def test_paging_meets_each_once_even_when_times_tie(desk, monkeypatch):
    monkeypatch.setattr(paging, "SIZE", 2)
    e, d, c, b, a = (chat.pk for chat in arrive(desk, 5))
    Inquiry.objects.update(last_message_at=timezone.now())
    query, met = "", []

    for word in ("Next", "Next", "Previous", "Previous"):
        page = desk.agent.sees(f"/inbox/?{query}")
        query = html.unescape(re.search(rf'href="/inbox/\?([^"]+)">{word}<', page)[1])
        met.append(listed(desk.agent, query))

    assert met == [[c, d], [e], [c, d], [a, b]]


def test_next_goes_round_the_queue_and_ends_at_the_inbox(desk):
    older, newer = arrive(desk, 2)

    def after(chat):
        return desk.agent.browser.get(f"/inquiries/{chat.pk}/next/").url

    assert after(newer) == f"/inquiries/{older.pk}/?queue=open"
    assert after(older) == f"/inquiries/{newer.pk}/?queue=open"
    act(desk.agent, "close", seen(older))
    assert after(newer) == "/inbox/?queue=open"


def test_a_one_person_desk_is_not_shown_assignment(desk):
    (chat,) = arrive(desk, 1)
    signs = dict.fromkeys(("/inbox/", f"/inquiries/{chat.pk}/", "/shortcuts/"), "Assign to me")
    signs |= {"/inbox/filters/": "Unassigned", "/settings/routing/": "<th>Team</th>"}

    assert not any(sign in desk.admin.sees(url) for url, sign in signs.items())
    desk.hire("agent")
    assert all(sign in desk.admin.sees(url) for url, sign in signs.items())


def test_a_long_thread_is_folded_and_costs_no_more_queries_as_it_grows(desk):
    (chat,) = arrive(desk, 1)
    url = f"/inquiries/{chat.pk}/"
    act(desk.agent, "tag", seen(*arrive(desk, 1)), add="vip")
    few = queries_of(desk.agent, url)
    act(desk.agent, "tag", seen(*arrive(desk, 3)), add="vip")
    notes = [Message(inquiry_id=chat.pk, kind="note", body=f"Note {n}.") for n in range(100)]
    Message.objects.bulk_create(notes)

    assert queries_of(desk.agent, url) <= few + 1  # It counts those that are folded.
    assert "Note 69." not in desk.agent.sees(url)
    assert "Note 0." in desk.agent.sees(f"{url}?earlier=200")


def test_a_poll_is_answered_by_the_pulse_alone_until_something_changes(desk, monkeypatch):
    monkeypatch.setattr("infrastructure.pages.PULSE_SECONDS", 10**12)
    (chat,) = arrive(desk, 1)

    for url in (f"/inquiries/{chat.pk}/thread/", "/inbox/queue/"):
        felt = {"X-Pulse": desk.agent.browser.get(url)["X-Pulse"]}
        assert desk.agent.browser.get(url, headers=felt).status_code == 204
        chat.writes("Still there?", route="none")
        assert desk.agent.browser.get(url, headers=felt).status_code == 200


def test_an_agent_pages_through_their_teams_and_what_they_own_elsewhere_and_no_more(
    desk, monkeypatch
):
    monkeypatch.setattr(paging, "SIZE", 2)
    agent, chats = desk.agent, arrive(desk, 9)
    second, other = (Team.objects.create(name=name) for name in ("Second", "Other"))
    agent.user.teams.add(second)
    desk.hire("supervisor")  # Alone, they would have no “Mine”.
    places = [{"team": second}, {"team": other}, {"team": other, "owner": agent.user}]
    for chat, place in zip(chats, [*places, {"owner": agent.user}, *places], strict=False):
        Inquiry.objects.filter(pk=chat.pk).update(**place)

    found, query = [], "queue=open"
    while query:
        found += listed(agent, query)
        more = re.search(r'\?([^"]*after=[^"]*)">Next', agent.sees(f"/inbox/?{query}"))
        query = more and html.unescape(more[1])

    assert found == [chats[at].pk for at in (8, 7, 6, 4, 3, 2, 0)]
    assert [counts(agent)[name] for name in ("All open", "Mine", "Second")] == ["7", "3", "2"]
    assert "Other" not in counts(agent)


def test_counts_stop_at_999(desk):
    like = arrive(desk, 1)[0].inquiry
    Inquiry.objects.bulk_create(Inquiry(customer=like.customer, team=like.team) for _ in range(998))
    assert counts(desk.agent)["All open"] == "999"
    arrive(desk, 1)
    assert counts(desk.agent)["All open"] == "999+"
