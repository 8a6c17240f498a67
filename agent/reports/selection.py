"""What a report covers: a period, perhaps one team, and only what its reader may see."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify

from accounts.models import Ability, Team, User
from agent.models import Proposal, Run
from agent.reports.periods import Period
from tickets.models import Inquiry
from tickets.models.teamwork import in_teams_of


@dataclass(frozen=True)
class Selection:
    actor: User
    period: Period
    team: Team | None = None
    counted: dict[str, Any] = field(default_factory=dict, compare=False)
    """What several reports of one page are made from, so that it is counted once."""

    @property
    def is_whole_desk(self) -> bool:
        return self.team is None and self.actor.can(Ability.ALL_TEAMS)

    @property
    def inquiries(self) -> QuerySet[Any]:
        """Of any date. Spam is no one's work."""
        visible = Inquiry.objects.visible_to(self.actor).exclude(status=Inquiry.Status.SPAM)
        return self._of_team(visible, "team")

    @property
    def received(self) -> QuerySet[Any]:
        return self.inquiries.filter(self.period.holds("created_at"))

    @property
    def cards(self) -> QuerySet[Any]:
        return self._of_team(Proposal.objects.visible_to(self.actor))

    @property
    def runs(self) -> QuerySet[Any]:
        return self._of_team(Run.objects.visible_to(self.actor))

    def about_inquiries(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Rows that are seen with their inquiry. For the whole desk this costs no join."""
        return self._of_team(rows.filter(in_teams_of(self.actor, "inquiry__")))

    def file_name(self, subject: str) -> str:
        team = f"_{slugify(self.team.name, allow_unicode=True)}" if self.team else ""
        return f"{subject}{team}_{self.period.first}_{self.period.last}"

    def _of_team(self, rows: QuerySet[Any], field: str = "inquiry__team") -> QuerySet[Any]:
        return rows.filter(**{field: self.team}) if self.team else rows
