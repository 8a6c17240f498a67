"""The inbox's list of queues, teams and saved views, with their counts."""

from typing import Any, NamedTuple

from django.db.models import IntegerField, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import Ability, Team, User
from infrastructure.prepared import Argument, prepared
from tickets.models import Inquiry
from tickets.models.queues import SavedView
from tickets.queues.filters import Queue

MOST_COUNTED = 999
COUNTED: tuple[Queue, ...] = tuple(
    queue for queue in Queue if queue not in (Queue.CLOSED, Queue.SPAM)
)

Ids = tuple[int, ...]


class Entry(NamedTuple):
    label: str
    query: str
    total: str = ""
    is_shared_work: bool = False
    """It means nothing on a one-person desk."""


def context(actor: User) -> dict[str, Any]:
    teams, sees_all = list(Team.objects.all()), actor.can(Ability.ALL_TEAMS)
    own = [team for team in teams if sees_all or team.pk in actor.team_ids]
    listed = own if len(teams) > 1 else []
    [counts] = _counts(
        actor.pk,
        timezone.now(),
        own=tuple(team.pk for team in own),
        others=tuple(team.pk for team in teams if team not in own),
        listed=tuple(team.pk for team in listed),
    )
    totals = dict(zip([*COUNTED, *listed], map(_written, counts), strict=True))
    return {
        "queues": [
            Entry(
                str(queue.label),
                f"queue={queue}",
                totals.get(queue, ""),
                is_shared_work=queue.is_shared_work,
            )
            for queue in Queue
        ],
        "teams": [
            Entry(str(team), f"queue={Queue.OPEN}&team={team.pk}", totals[team]) for team in listed
        ],
        "views": list(SavedView.objects.visible_to(actor)),
    }


def _written(total: int) -> str:
    return f"{MOST_COUNTED}+" if total > MOST_COUNTED else str(total or "")


class _Count(Subquery):
    """Of no more rows than are needed, so that it costs the same on a desk of any size."""

    template = "(SELECT count(*) FROM (%(subquery)s) AS few)"
    output_field = IntegerField()
    empty_result_set_value = 0

    def __init__(self, *conditions: Q) -> None:
        # No merged inquiry is in these queues, and without that condition an index alone answers.
        super().__init__(Inquiry.objects.filter(*conditions).values("status")[: MOST_COUNTED + 1])


@prepared
def _counts(me: Argument, now: Argument, *, own: Ids, others: Ids, listed: Ids) -> QuerySet[Any]:
    def of(held: Q) -> Any:
        if not others:
            return _Count(held)
        # Apart, each is a stretch of an index. Together they mean reading other teams' rows.
        return _Count(held, Q(team__in=own)) + _Count(held, Q(team__in=others, owner=me))

    queues = (of(queue.holds(me, now)) for queue in COUNTED)
    teams = (_Count(Queue.OPEN.holds(me, now), Q(team=team)) for team in listed)
    return User.objects.filter(pk=me).values_list(*queues, *teams)
