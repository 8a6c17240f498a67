import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from accounts.models import AuditEntry
from agent.models import AssistantSettings, Run, RunRecord, SharedText, Step
from agent.privacy import retention
from agent.replay import texts
from agent.replay.calls import calls_in
from agent.whatif import scene
from agent.whatif.past import Past
from tests.support.model import refund, say

EXPIRED = "trace has expired"


@pytest.fixture
def answered(desk, model):
    def answered():
        model.will(refund(desk.order(), "5.00"), say("Sorry."))
        chat = desk.receive("It broke", route="agent")
        desk.supervisor.approve(chat.proposal)
        return chat

    return answered


def days_pass(days):
    """For the rows, and for what this process remembers of the texts."""
    span = timedelta(days)
    Run.objects.update(created_at=F("created_at") - span, ended_at=F("ended_at") - span)
    SharedText.objects.update(used_at=F("used_at") - span)
    texts._stored.update({version: until - span for version, until in texts._stored.items()})


def is_exact(run):
    calls = calls_in(list(run.steps.all()))
    versions = {v for step in run.steps.all() for v in step.sent.get("versions", {}).values()}
    return (
        bool(calls) and all(c.is_exact for c in calls) and set(texts.shared(versions)) == versions
    )


def test_an_old_trace_goes_and_every_way_to_it_says_so(desk, answered):
    run, boss = answered().run, desk.supervisor
    days_pass(181)
    figures = Run.objects.values("prompt_tokens", "cost", "tools_called", "worked_ms", "status")
    before = list(figures.all()), list(AuditEntry.objects.values())

    retention.sweep()

    assert [model.objects.count() for model in (Step, RunRecord, SharedText)] == [0, 0, 0]
    assert (list(figures.all()), list(AuditEntry.objects.values())) == before
    assert "proposal.approved" in boss.sees(f"/runs/{run.pk}/")
    for url in (
        f"/runs/{run.pk}/",
        f"/runs/{run.pk}/replay/3/",
        reverse("what_if_of_run", args=[run.pk]),
    ):
        assert EXPIRED in boss.sees(url)
    assert EXPIRED in boss.clicks(reverse("make_case", args=[run.pk]))["HX-Trigger"]
    assert boss.api().get(f"/api/v1/runs/{run.pk}/").json()["trace_gone"] == "expired"
    call_command("trace", run.pk, stdout=(printed := io.StringIO()))
    assert EXPIRED in printed.getvalue()
    boss.sees(run.inquiry.get_absolute_url())


def test_an_admin_sets_the_days_or_keeps_traces_for_ever(desk, answered, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 1)
    answered(), answered()
    days_pass(179)
    retention.sweep()
    days_pass(1000)
    assert desk.admin.clicks("/settings/privacy/", {"trace_days": ""}).status_code == 302
    assert desk.admin.clicks("/settings/privacy/", {"trace_days": 0}).status_code == 200
    retention.sweep()
    assert not Run.objects.exclude(trace_gone="").exists()

    desk.admin.clicks("/settings/privacy/", {"trace_days": 1100})
    retention.sweep()

    assert not Step.objects.exists()
    assert desk.audited("retention.changed") == [{}, {"days": 1100}]


def test_an_inquiry_keeps_its_traces_while_a_run_is_live_or_a_card_undecided(desk, answered, model):
    chat = answered()
    first = chat.run
    model.will(say("Hello again."))
    with desk.paused():
        chat.writes("And now?", route="agent")
        days_pass(200)
        retention.sweep()
        assert is_exact(first)
    Run.objects.update(status="done", ended_at=timezone.now() - timedelta(200))
    retention.sweep()
    assert is_exact(first)
    assert is_exact(chat.run)

    desk.supervisor.approve(chat.proposal)
    retention.sweep()

    assert not first.steps.exists()


def test_a_what_if_does_not_guess_at_an_earlier_run_that_has_expired(desk, answered, model):
    chat = answered()
    days_pass(200)
    model.will(say("Hello again."))
    chat.writes("And now?", route="agent")
    desk.supervisor.approve(chat.proposal)
    retention.sweep()

    with pytest.raises(scene.Unknowable, match="expired"):
        scene.of(Past.of(chat.run))


@pytest.mark.parametrize("is_sweep_first", [True, False])
def test_a_text_that_a_new_run_takes_up_again_is_kept(desk, answered, is_sweep_first):
    AssistantSettings.objects.update(policy="The old policy.")
    answered()
    days_pass(200)
    AssistantSettings.objects.update(policy="The new policy.")

    if is_sweep_first:
        retention.sweep()
    new = answered().run
    retention.sweep()

    assert is_exact(new)
    assert not SharedText.objects.filter(text="The old policy.").exists()
