from datetime import date, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import QueryDict
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, Team, User
from agent.reports.periods import Period
from agent.reports.selection import Selection
from infrastructure.forms import cleaned

MOST_YEARS = 5


def _day(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        validators=[MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))],
    )


def shortcuts() -> dict[Any, tuple[date, date]]:
    today = timezone.localdate()
    end_of_last_month = today - timedelta(today.day)
    return {
        _("7 days"): (today - timedelta(6), today),
        _("30 days"): (today - timedelta(29), today),
        _("This month"): (today.replace(day=1), today),
        _("Last month"): (end_of_last_month.replace(day=1), end_of_last_month),
        _("This year"): (today.replace(month=1, day=1), today),
    }


class SelectionForm(forms.Form):
    first = _day(_("From"))
    last = _day(_("To"))
    team = forms.ModelChoiceField(
        Team.objects.all(), label=_("Team"), required=False, empty_label=_("All teams")
    )

    def __init__(self, actor: User, query: QueryDict) -> None:
        today = timezone.localdate()
        super().__init__({"first": today - timedelta(29), "last": today, **query.dict()})
        self.actor = actor
        if not actor.can(Ability.ALL_TEAMS):
            team: Any = self.fields["team"]
            team.queryset, team.empty_label = actor.teams.all(), _("My teams")

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The period ends before it begins."))
        elif first and last and (last - first).days > MOST_YEARS * 366:
            too_long = _("A period can be at most %(years)s years long.")
            self.add_error("last", too_long % {"years": MOST_YEARS})

    @cached_property
    def selection(self) -> Selection:
        chosen = cleaned(self)
        period = Period(chosen["first"], chosen["last"], timezone.get_current_timezone())
        return Selection(actor=self.actor, period=period, team=chosen["team"])
