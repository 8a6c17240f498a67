import re
from datetime import UTC, date

import pytest
from django.urls import reverse

from agent.models import Run
from agent.reports import units
from agent.reports.catalogue import PAGES, REPORTS
from agent.reports.charts import Chart
from agent.reports.periods import Period
from tests.reports.reading import counted, exported, figures, team_lead
from tests.support.queries import queries_of
from tickets.mail import unsent
from tickets.models import Inquiry, Rating

pytestmark = pytest.mark.usefixtures("midday")

EXPORTS = [*REPORTS, "refunds"]


def work(desk):
    """Something for each report to count."""
    done, to_do = (desk.asks_for_refund(desk.order(source=each)) for each in ("ledger", "manual"))
    for chat in (done, to_do):
        desk.supervisor.approve(chat.proposal)
    desk.agent.does(unsent.mark_sent, done.inquiry.messages.get(kind="reply"))
    Rating.objects.create(inquiry=done.inquiry, score=5)
    Run.objects.filter(inquiry=done.pk).update(prompt_tokens=100)
    habit = {"intent": "refund", "path": "agent", "declined": "Unclear.", "status": "done"}
    run = done.run
    Run.objects.filter(pk=run.pk).update(**habit)
    for _ in range(4):
        Run.objects.create(inquiry=run.inquiry, actor=run.actor, ended_at=run.ended_at, **habit)
    return Inquiry.objects.filter(pk__in=[done.pk, to_do.pk])


def everything(person, **query):
    files = {name: exported(person, name, **query) for name in EXPORTS}
    tabs = ("", "times/", "approvals/", "assistant/", "paths/")
    return files | {tab: figures(person, tab, **query) for tab in tabs}


def test_no_count_or_export_covers_a_team_that_the_viewer_is_not_in(desk):
    lead, wholesale = team_lead(desk)
    work(desk)
    before, before_for_all = everything(lead), everything(desk.supervisor)
    assert before == before_for_all

    work(desk).update(team=wholesale)

    assert everything(lead) == before
    for_all = everything(desk.supervisor)
    assert [name for name in EXPORTS if for_all[name] == before[name]] == ["resolutions"]
    assert everything(desk.supervisor, team=lead.user.team_ids[0]) == before
    assert lead.browser.get("/reports/volume.csv", {"team": wholesale.pk}).status_code == 400
    assert "Wholesale" not in lead.sees("/reports/")


def test_an_inquiry_of_another_team_counts_for_its_owner_as_it_opens_for_them(desk):
    lead, wholesale = team_lead(desk)
    work(desk).update(team=wholesale, owner=lead.user)
    assert counted(lead, "intents") == {"Refund": 2}


def test_reports_are_for_those_who_oversee(desk):
    urls = [*map(reverse, PAGES), *(f"/reports/{name}.csv" for name in EXPORTS)]
    assert {desk.agent.browser.get(url).status_code for url in urls} == {403}
    assert {desk.supervisor.browser.get(url).status_code for url in urls} == {200}
    assert desk.supervisor.browser.get("/reports/nothing.csv").status_code == 404


def test_a_bad_period_is_refused_with_its_cause_and_is_kept(desk):
    for first, last, cause in [
        ("2026-03-02", "2026-03-01", "ends before it begins"),
        ("2001-01-01", "2026-03-01", "at most 5 years"),
        ("2026-02-30", "2026-03-01", "Enter a valid date"),
        ("9999-12-30", "9999-12-31", "2999"),
    ]:
        query = {"first": first, "last": last}
        page = desk.supervisor.browser.get("/reports/refunds/", query)
        download = desk.supervisor.browser.get("/reports/refunds.csv", query)
        assert (page.status_code, download.status_code) == (400, 400)
        assert cause in page.text
        assert cause in download.text
        assert f'value="{first}"' in page.text


def test_no_page_makes_more_queries_for_more_rows_or_has_a_style_attribute(desk):
    work(desk)
    few = [queries_of(desk.supervisor, reverse(name)) for name in PAGES]
    work(desk)
    desk.admin.refund(desk.order(currency="EUR"), "1.00")
    assert [queries_of(desk.supervisor, reverse(name)) for name in PAGES] == few
    assert not re.search(r"\sstyle=", desk.supervisor.sees("/reports/"))


def test_columns_are_drawn_to_the_scale_of_a_round_axis():
    chart = Chart(Period(date(2026, 3, 1), date(2026, 3, 3), UTC), {"Inquiries": [37, 0, 10]})
    assert [level.text for level in chart.levels] == ["0", "20", "40"]
    assert [(bar.y, bar.height, bar.title) for bar in chart.bars] == [
        ("7.50%", "92.50%", "Mar 1 · Inquiries: 37"),
        ("75.00%", "25.00%", "Mar 3 · Inquiries: 10"),
    ]


@pytest.mark.parametrize(
    ("seconds", "text"), [(0, "0 s"), (90, "2 min"), (3599, "1 h"), (93_660, "26 h 1 min")]
)
def test_durations_are_written_to_the_minute_and_never_in_days(seconds, text):
    assert units.DURATION(seconds) == text
