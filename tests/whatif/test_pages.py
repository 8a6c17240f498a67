import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Ability, Role, Team
from agent.models import AssistantSettings, Intent, Rerun, WhatIf
from agent.whatif import comparing, control
from tests.whatif.asking import NEW, Verdict, as_shown, start
from tickets.models import Inquiry


def filled_in(what_if):
    for rerun in what_if.reruns.all():
        result = comparing.proposed(rerun.run).model_dump()
        Rerun.objects.filter(pk=rerun.pk).update(verdict=Verdict.UNCHANGED, then=result, now=result)
    return what_if.get_absolute_url()


def test_it_takes_the_latest_inquiries_of_an_intent_or_one_run(desk):
    first, second = (desk.asks_for_refund(desk.order()).run for _ in range(2))
    person = desk.receive("I want to speak to a person").run
    refunds, one = Intent.objects.get(key="refund").pk, f"/quality/what-if/runs/{first.pk}/"

    def runs(*url, **typed):
        return {rerun.run for rerun in start(desk.supervisor, *url, **typed).reruns.all()}

    assert runs(inquiries=2) == {second, person}
    assert runs(intent=refunds) == {first, second}
    assert one in desk.supervisor.sees(first.get_absolute_url())
    assert runs(one) == {first}


def test_settings_that_were_not_touched_are_no_changes(desk):
    AssistantSettings.objects.update(policy="Be kind.\nBe brief.")
    desk.asks_for_refund(desk.order())
    assert start(desk.supervisor).changes == {}
    assert start(desk.supervisor, policy="").changes == {"policy": ""}


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"inquiries": 501}, "less than or equal to 500"),
        ({"most_cost": "NaN"}, "Enter a number"),
        ({"path_refund": "nowhere"}, "Select a valid choice"),
        ({"orders-return_days": -1}, "greater than or equal to 0"),
        ({"rule-phrases": "wholesale"}, "This field is required"),
        ({"rule-senders": "nobody"}, "is not an address"),
        ({}, "There is no recorded run"),
    ],
)
def test_bad_input_is_named_and_what_was_typed_stays(desk, typed, error):
    sent = as_shown(desk.supervisor) | {"policy": "My long policy"} | typed
    page = desk.supervisor.browser.post(NEW, sent).text
    assert error in page
    assert "My long policy" in page
    assert not WhatIf.objects.exists()


def test_a_cancelled_what_if_never_starts_and_a_dead_one_says_so(desk):
    desk.asks_for_refund(desk.order())
    with desk.paused():
        cancelled, dead = start(desk.supervisor), start(desk.supervisor)
        desk.supervisor.clicks(f"{cancelled.get_absolute_url()}cancel/")
        long_ago = timezone.now().replace(year=2020)
        WhatIf.objects.filter(pk=dead.pk).update(status="running", held_until=long_ago)
        control.WHAT_IFS.sweep()

    assert [each.status for each in WhatIf.objects.order_by("pk")] == ["cancelled", "interrupted"]
    assert not Rerun.objects.exclude(verdict=None).exists()
    assert desk.supervisor.clicks(f"{cancelled.get_absolute_url()}cancel/").status_code == 409


def test_a_filter_holds_while_the_results_come_in(desk):
    desk.receive("I want to speak to a person", subject="Unchanged result")
    with desk.paused():
        url = filled_in(start(desk.supervisor))
        desk.rung.clear()

    page = desk.supervisor.sees(f"{url}?only=different")

    [polled] = re.findall(rf'hx-get="({url}live/[^"]*)"', page)
    assert "Unchanged result" in desk.supervisor.sees(f"{url}live/")
    assert "Unchanged result" not in desk.supervisor.sees(polled)


def test_results_keep_to_the_viewers_teams_and_go_with_their_inquiry(desk):
    ours = desk.receive("I want to speak to a person", subject="Ours")
    theirs = desk.receive("I want to speak to a person", "omar@example.org", subject="Theirs")
    Inquiry.objects.filter(pk=theirs.pk).update(team=Team.objects.create(name="Trade"))
    role = Role.objects.get(key="agent")
    role.abilities = [*role.abilities, Ability.OVERSEE]
    role.save()
    url = filled_in(start(desk.supervisor))

    assert "Theirs" in desk.supervisor.sees(url)
    page = desk.agent.sees(url)
    assert ("Ours" in page, "Theirs" in page, "1 / 1" in page) == (True, False, True)
    assert [rerun.run for rerun in start(desk.agent).reruns.all()] == [ours.run]
    assert desk.agent.browser.get(f"/quality/what-if/runs/{theirs.run.pk}/").status_code == 404
    theirs.inquiry.delete()
    assert {rerun.run for rerun in Rerun.objects.all()} == {ours.run}


def test_the_pages_make_no_more_queries_for_more_results(desk):
    def queries():
        desk.asks_for_refund(desk.order())
        with desk.paused():
            url = filled_in(start(desk.supervisor))
            desk.rung.clear()
        with CaptureQueriesContext(connection) as made:
            desk.supervisor.sees(url)
            desk.supervisor.sees("/quality/what-if/")
        return len(made)

    assert queries() == queries()
