"""Every report by the name of its export, and the pages that show them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from agent.reports import assistant, backlog, cards, money, paths, ratings, times, volume
from agent.reports.report import Report
from agent.reports.selection import Selection

REPORTS: dict[str, Callable[[Selection], Report]] = {
    "volume": volume.over_time,
    "intents": volume.by_intent,
    "backlog": backlog.by_age,
    "backlog-over-time": backlog.over_time,
    "times": times.overall,
    "first-replies": times.first_replies,
    "resolutions": times.resolutions,
    "decisions": cards.decisions,
    "approval-waits": cards.waits,
    "refunded-by-approver": money.by_approver,
    "refund-totals": money.by_state,
    "resolved-by-assistant": assistant.outcomes,
    "tokens": assistant.spending,
    "paths": paths.by_intent,
    "loop-sequences": paths.habits,
    "declines": paths.declines,
    "ratings": ratings.by_score,
}


class Page(NamedTuple):
    title: Any
    reports: tuple[str, ...]


PAGES = {
    "reports": Page(
        _("Overview"),
        ("volume", "times", "backlog", "ratings", "decisions", "intents", "refunded-by-approver"),
    ),
    "inquiry_reports": Page(_("Inquiries"), ("volume", "backlog-over-time", "intents", "backlog")),
    "time_reports": Page(_("Times"), ("times", "first-replies", "resolutions")),
    "approval_reports": Page(
        _("Approvals"), ("decisions", "approval-waits", "refunded-by-approver")
    ),
    "assistant_reports": Page(_("Assistant"), ("resolved-by-assistant", "tokens")),
    "path_reports": Page(_("Workflow or loop?"), ("paths", "loop-sequences", "declines")),
    "refund_register": Page(_("Refunds"), ("refund-totals",)),
}
"""By the name of their URL."""
