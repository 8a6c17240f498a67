"""What a report covers: a period, perhaps one team, and only what its reader may see."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.text import slugify

from accounts.models import Ability, Team, User
from agent.models import Proposal, Run
from agent.reports.periods import Period
from agent.reports.sql import listed
from tickets.models import Inquiry
from tickets.models.teamwork import in_teams_of


@dataclass(frozen=True)
class Scope:
    """Rows of any date. With no actor, those of the whole desk."""

    actor: User | None = None
    team: Team | None = None
    only: Collection[int] | None = None
    """The inquiries to which it is narrowed."""
    has_loose: bool = False
    """Though narrowed, it has the runs and cards that belong to no inquiry."""
    is_to_the_second: bool = False
    """Pages show durations to the minute, and summaries keep no more."""

    @property
    def sees_all(self) -> bool:
        return self.team is None and (self.actor is None or self.actor.can(Ability.ALL_TEAMS))

    @property
    def is_whole_desk(self) -> bool:
        return self.sees_all and self.only is None

    @property
    def inquiries(self) -> QuerySet[Any]:
        """Spam is no one's work."""
        visible = Inquiry.objects.within(self.reach()).exclude(status=Inquiry.Status.SPAM)
        return visible if self.only is None else visible.filter(pk__in=listed(self.only))

    @property
    def cards(self) -> QuerySet[Any]:
        return self._work(Proposal.objects.all())

    @property
    def runs(self) -> QuerySet[Any]:
        return self._work(Run.objects.all())

    def about_inquiries(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Rows that are seen with their inquiry. For the whole desk this costs no join."""
        visible = rows.filter(self.reach("inquiry__"))
        return visible if self.only is None else visible.filter(inquiry__in=listed(self.only))

    def reach(self, through: str = "") -> Q:
        """For rows that have a team and an owner."""
        visible = in_teams_of(self.actor, through) if self.actor else Q()
        return visible & self._of_team(through)

    def _work(self, rows: Any) -> QuerySet[Any]:
        visible: QuerySet[Any] = rows.visible_to(self.actor) if self.actor else rows
        if self.only is not None:
            loose = Q(inquiry=None) if self.has_loose else Q()
            visible = visible.filter(Q(inquiry__in=listed(self.only)) | loose)
        return visible.filter(self._of_team("inquiry__"))

    def _of_team(self, through: str) -> Q:
        return Q(**{f"{through}team": self.team.pk}) if self.team else Q()


@dataclass(frozen=True, kw_only=True)
class Selection(Scope):
    actor: User = field(kw_only=True)
    period: Period
    counted: dict[str, Any] = field(default_factory=dict, compare=False)
    """What several reports of one page are made from, so that it is counted once."""

    def file_name(self, subject: str) -> str:
        team = f"_{slugify(self.team.name, allow_unicode=True)}" if self.team else ""
        return f"{subject}{team}_{self.period.first}_{self.period.last}"
