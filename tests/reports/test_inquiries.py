"""Volume, backlog, times and ratings, against histories small enough to count by eye."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Team
from tests.reports.reading import MARCH, at, counted, exported, figures
from tickets.inquiries import conversation, merging
from tickets.mail import unsent
from tickets.models import Customer, Inquiry, Rating
from tickets.models.targets import Clock, Targets


def inquiry(began, **fields):
    usual = {"customer": Customer.objects.create(), "team": Team.objects.get(is_default=True)}
    began = at(began) if isinstance(began, str) else began
    return Inquiry.objects.create(created_at=began, **usual | fields)


def timed(began, **times):
    Clock.objects.update_or_create(inquiry=inquiry(began), defaults=times)


def test_volume_counts_what_began_in_the_period_and_is_not_spam(desk):
    inquiry("02-28 23:59:59", intent="refund")
    inquiry("03-01 00:00", intent="refund")
    inquiry("03-01 23:59:59", intent="refund")
    inquiry("03-02 00:00", intent="question")
    inquiry("03-02 09:00", intent="question", status="spam")
    inquiry("03-31 23:59:59")
    inquiry("04-01 00:00", intent="refund")

    by_day = counted(desk.supervisor, "volume", **MARCH)
    assert by_day == {"2026-03-01": 2, "2026-03-02": 1, "2026-03-31": 1}
    assert exported(desk.supervisor, "intents", **MARCH) == [
        ["Refund", "2", "50.0"],
        ["Not routed", "1", "25.0"],
        ["Question", "1", "25.0"],
    ]
    assert figures(desk.supervisor, **MARCH)["New inquiries"] == "4"


def test_a_merged_duplicate_is_neither_new_nor_closed(desk):
    first, again = (desk.receive("Hello?", route="none") for _ in range(2))
    desk.agent.does(merging.merge, again.inquiry, first.inquiry)
    assert exported(desk.supervisor, "backlog-over-time")[-1][1:] == ["1", "0", "1"]
    assert counted(desk.supervisor, "intents") == {"Not routed": 1}


def test_days_are_cut_in_the_desks_zone_across_a_clock_change_whoever_looks(desk):
    Targets.objects.create(pk=1, time_zone="America/New_York")
    inquiry("03-01 04:59")  # 23:59 on 28 February, five hours behind.
    inquiry("03-08 04:30")  # 23:30 on the 7th.
    inquiry("03-09 04:30")  # 00:30 on the 9th, now four hours behind.
    inquiry("04-01 03:59")  # 23:59 on the 31st.
    desk.supervisor.browser.cookies["zone"] = "Asia/Shanghai"

    by_day = counted(desk.supervisor, "volume", **MARCH)
    assert by_day == {"2026-03-07": 1, "2026-03-09": 1, "2026-03-31": 1}
    assert "America/New_York" in desk.supervisor.sees("/reports/")


def test_longer_periods_go_by_weeks_from_monday_and_then_by_months(desk):
    for began in ("01-04 12:00", "01-05 12:00", "01-11 12:00", "03-31 12:00"):
        inquiry(began)
    weeks = counted(desk.supervisor, "volume", first="2026-01-01", last="2026-03-31")
    months = counted(desk.supervisor, "volume", first="2026-01-01", last="2026-12-31")
    assert weeks == {"2026-01-01": 1, "2026-01-05": 2, "2026-03-30": 1}
    assert months == {"2026-01-01": 3, "2026-03-01": 1}


def test_the_backlog_is_what_is_not_closed_now_whatever_the_period(desk):
    for days, status in [(0, "open"), (0, "open"), (2, "waiting"), (8, "snoozed"), (400, "open")]:
        inquiry(timezone.now() - timedelta(days), status=status)
    for status in ("closed", "spam"):
        inquiry(timezone.now(), status=status)

    assert exported(desk.supervisor, "backlog", **MARCH) == [
        ["Under a day", "2", "0", "0"],
        ["1 to 7 days", "0", "1", "0"],
        ["7 to 30 days", "0", "0", "1"],
        ["Over 30 days", "1", "0", "0"],
    ]
    assert figures(desk.supervisor, **MARCH)["Backlog"] == "5"


def test_the_backlog_of_each_day_carries_over_what_came_before_the_period(desk):
    inquiry("02-01 12:00")
    inquiry("02-01 12:00", status="closed", closed_at=at("02-02 12:00"))
    inquiry("02-01 12:00", status="closed", closed_at=at("03-02 12:00"))
    inquiry("03-01 12:00", status="closed", closed_at=at("03-01 13:00"))
    inquiry("03-03 12:00", status="closed", closed_at=at("03-09 12:00"))
    inquiry("03-04 12:00")

    assert exported(
        desk.supervisor, "backlog-over-time", first="2026-03-01", last="2026-03-03"
    ) == [
        ["2026-03-01", "1", "1", "2"],
        ["2026-03-02", "0", "1", "1"],
        ["2026-03-03", "1", "0", "2"],
    ]


def test_times_are_the_fifth_and_ninth_of_ten_and_an_unanswered_inquiry_can_be_late(desk):
    for minutes in (7, 1, 10, 3, 5, 9, 2, 8, 4, 6):
        timed("03-02 09:00", first_reply_seconds=minutes * 60, first_reply_missed=minutes > 8)
    timed("03-03 09:00", first_reply_missed=True)
    for hours in (1, 30, 2):
        timed("03-04 09:00", resolution_seconds=hours * 3600, resolution_missed=hours > 24)
    timed("03-04 09:00")
    timed("04-01 09:00", first_reply_seconds=1, first_reply_missed=False)

    assert exported(desk.supervisor, "times", **MARCH) == [
        ["First reply", "10", "300", "540", "8", "3"],
        ["Resolution", "3", "7200", "108000", "2", "1"],
    ]
    assert exported(desk.supervisor, "first-replies", **MARCH)[:3] == [
        ["2026-03-01", "0", "", "", "0", "0"],
        ["2026-03-02", "10", "300", "540", "8", "2"],
        ["2026-03-03", "0", "", "", "0", "1"],
    ]
    assert exported(desk.supervisor, "resolutions", **MARCH)[3][1:4] == ["3", "7200", "108000"]
    assert figures(desk.supervisor, "times/", **MARCH) == {
        "First reply": "5 min",
        "Resolution": "2 h",
        "Targets met": "71.4%",  # 10 of 14.
    }


def test_an_inquiry_that_is_answered_and_closed_is_timed(desk):
    answered, _unanswered = (desk.receive("Hello?", route="none") for _ in range(2))
    desk.agent.reply(answered, "Hello.")
    desk.agent.does(unsent.mark_sent, answered.inquiry.messages.last())
    desk.agent.does(conversation.set_status, answered.inquiry, "closed")
    assert counted(desk.supervisor, "times") == {"First reply": 1, "Resolution": 1}
    assert "Nothing to count" not in desk.supervisor.sees("/reports/times/")


def test_ratings_count_when_they_are_given(desk):
    for score, given in [(5, "03-01"), (5, "03-15"), (1, "03-31"), (2, "04-01")]:
        Rating.objects.create(
            inquiry=inquiry("02-01 12:00"), score=score, rated_at=at(f"{given} 12:00")
        )
    assert counted(desk.supervisor, "ratings", **MARCH) == {"5": 2, "1": 1}
    assert figures(desk.supervisor, **MARCH)["Rating"] == "3.67"
