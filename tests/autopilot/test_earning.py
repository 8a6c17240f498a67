from urllib.parse import urlencode

import pytest
from django.urls import reverse

from agent.autopilot import evidence, rules
from agent.autopilot.evidence import Evidence
from agent.models import AutopilotRule
from agent.proposals.edits import Wanted
from tests.autopilot.steps import REFUNDS, earn, refund, terms, turn_on
from tests.support.desk import refused
from tests.support.queries import queries_of

PAGE = f"{reverse('autopilot_rule')}?{urlencode({'of': REFUNDS.key})}"
CEILINGS = {"per_action": "90", "per_customer": "100", "per_day": "200", "sample_percent": "10"}


def test_the_bound_is_wilsons():
    from scipy.stats import binomtest

    for hits, trials in [(0, 5), (1, 1), (35, 35), (81, 263), (97, 100)]:
        expected = binomtest(hits, trials).proportion_ci(method="wilson").low
        assert evidence.lower_bound(hits, trials) == pytest.approx(expected)


@pytest.mark.parametrize("rejected", [0, 1, 7, 300])
def test_the_shortfall_is_just_enough(rejected):
    needed = Evidence(rejected=rejected).shortfall

    assert Evidence(needed, rejected=rejected).is_earned
    assert not Evidence(needed - 1, rejected=rejected).is_earned


def test_only_people_are_evidence_and_an_edit_counts_against_the_kind_as_proposed(desk):
    approved, cut, rejected, keyed, answered = (
        refund(desk, customer=f"{n}@example.org") for n in range(5)
    )
    turn_on(desk)
    desk.supervisor.approve(approved.proposal)
    less = cut.proposal.actions.get().arguments | {"amount": "10.00", "items": []}
    desk.supervisor.edit(cut.proposal, calls=[Wanted("refund_order", less)], reply="Refunded.")
    desk.supervisor.approve(cut.proposal)
    desk.supervisor.reject(rejected.proposal)
    url = f"/api/v1/proposals/{keyed.proposal.pk}/approve/"
    assert desk.admin.api().post(url, {"version": 1}).status_code == 200
    desk.agent.reply(answered, "Let me look.")
    refund(desk)

    assert evidence.of(REFUNDS.key) == Evidence(unchanged=36, edited=2, rejected=1, autopilot=1)
    page = desk.supervisor.sees(reverse("autopilot"))
    assert "36 of 39 approved unchanged" in page
    assert "At least 79.6%" in page
    assert "Turn off" not in page


def test_a_rule_needs_the_bar_an_admin_and_a_look_at_those_very_ceilings(desk):
    earn(desk, times=34)
    admin = desk.admin.user
    _rehearsal, proof = rules.preview(admin, terms())
    with refused("not_earned"):
        rules.turn_on(admin, terms(), proof)
    earn(desk, times=1)
    with refused("not_allowed"):
        rules.turn_on(desk.supervisor.user, terms(), proof)
    with refused("not_previewed"):
        rules.turn_on(admin, terms(per_day=1001), proof)
    with refused("not_previewed"):
        rules.turn_on(desk.hire("admin", "other").user, terms(), proof)

    rules.turn_on(admin, terms(), proof)

    assert AutopilotRule.objects.on().get().turned_on_by == admin


def test_the_rehearsal_shows_what_people_rejected_and_what_each_ceiling_held(desk):
    earn(desk, times=100)
    asked = [("a", "80"), ("a", "80"), ("b", "95"), ("c", "80"), ("d", "80")]
    chats = [refund(desk, f"{total}.00", f"{name}@example.org") for name, total in asked]
    refund(desk, verified=False)
    desk.supervisor.approve(chats[0].proposal)
    desk.supervisor.reject(chats[3].proposal)
    refund(desk, customer="c@example.org")

    response = desk.admin.browser.post(PAGE, CEILINGS)

    seen = response.context["rehearsal"]
    assert (seen.amount, seen.mistakes) == (160, [(chats[3].proposal, "rejected")])
    reasons = ["per_customer", "per_action", "per_day", "unverified", "overruled"]
    assert seen.left == dict.fromkeys(reasons, 1)
    assert "1 card that people rejected or edited" in response.text
    proof = {"proof": response.context["proof"]}
    changed = desk.admin.browser.post(PAGE, CEILINGS | proof | {"per_day": "900"})
    assert "It is not on yet" in changed.text
    assert not AutopilotRule.objects.exists()
    assert desk.admin.browser.post(PAGE, CEILINGS | proof).status_code == 302
    assert AutopilotRule.objects.get().per_day == 200


def test_bad_ceilings_are_named_and_kept(desk):
    earn(desk)
    bad = {"per_action": "101", "per_customer": "0", "per_day": "1.005", "sample_percent": "0"}

    response = desk.admin.browser.post(PAGE, bad | {"proof": "x"})

    assert response.context["form"].errors.keys() == bad.keys()
    assert 'value="1.005"' in response.text
    assert desk.admin.browser.get(f"{PAGE}x").status_code == 404


def test_the_list_takes_no_more_queries_for_more_kinds(desk):
    turn_on(desk)
    before = queries_of(desk.admin, reverse("autopilot"))
    for band in (25, 250):
        turn_on(desk, REFUNDS._replace(band=band))

    assert queries_of(desk.admin, reverse("autopilot")) == before
