"""One page of a queue, for the inbox and for the pane beside an inquiry."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language

from accounts.context import StaffRequest
from accounts.models import AuditEntry, User
from infrastructure.pages import Fragment
from infrastructure.prepared import Argument, prepared
from tickets import signals
from tickets.models import Inquiry
from tickets.models.teamwork import in_teams_of
from tickets.queues import labels, paging
from tickets.queues.filters import Queue, Selection

BESIDE, ABOVE = 10, 3
"""How many rows are shown beside an inquiry, and how many of them may come before it."""
SHOWN = (
    *("subject", "address", "status", "priority"),
    *("last_message_at", "due_at", "snoozed_until", "revisions"),
)
JOINED = {
    "customer_name": F("customer__name"),
    "owner_name": F("owner__name"),
    "owner_email": F("owner__email"),
}


class Row(NamedTuple):
    inquiry: Inquiry
    tags: list[str]
    badges: list[Fragment]
    shown: str
    """All that decides how it looks, under which it is kept once rendered."""


def context(request: StaffRequest, selected: int | None = None) -> dict[str, Any]:
    selection = Selection(request.user, request.GET)
    read = partial(
        _following,
        request.user.pk,
        timezone.now(),
        reach=in_teams_of(request.user),
        teams=tuple(request.user.team_ids),
        queue=selection.queue,
        narrowing=selection.narrowing(),
    )
    page = paging.page(read, selection.ordering, request.GET)
    place = selection.query + page.here
    shown = _around(selected, page.inquiries) if selected else page.inquiries
    return {
        "selection": selection,
        "page": page,
        "place": place,
        "rows": _rows(request.user, shown, place, selected),
        "has_more": len(shown) < len(page.inquiries) or page.previous or page.next,
        "selected": selected,
    }


@prepared
def pulse() -> QuerySet[Any, int]:
    """Whatever changes a queue is audited."""
    return AuditEntry.objects.order_by("-pk").values_list("pk", flat=True)[:1]


def url_after(request: StaffRequest, inquiry: Inquiry) -> str:
    """The next inquiry in the queue that the query string names, or else that queue itself.

    Ask before changing the inquiry, since a reply moves it.
    """
    selection = Selection(request.user, request.GET)
    others, ordering = selection.inquiries().exclude(pk=inquiry.pk), selection.ordering
    following = (
        paging.following(others, ordering, paging.position_of(inquiry, ordering)).first()
        or paging.following(others, ordering, None).first()
    )
    return f"{following.get_absolute_url() if following else reverse('inbox')}?{selection.query}"


def _around(selected: int, inquiries: list[Inquiry]) -> list[Inquiry]:
    at = next((at for at, inquiry in enumerate(inquiries) if inquiry.pk == selected), 0)
    return inquiries[max(0, min(at - ABOVE, len(inquiries) - BESIDE)) :][:BESIDE]


def _rows(actor: User, inquiries: list[Inquiry], place: str, selected: int | None) -> list[Row]:
    tags, badges = defaultdict(list), defaultdict(list)
    for pk, name in labels.tags_of(*(each.pk for each in inquiries)):
        tags[pk].append(name)
    for pk, badge in signals.fill(signals.inquiry_badges, actor=actor, inquiries=inquiries):
        badges[pk].append(badge)
    viewer, rows = (place, get_language(), timezone.get_current_timezone_name()), []
    for each in inquiries:
        fields = [getattr(each, name) for name in ("pk", "is_overdue", *SHOWN, *JOINED)]
        shown = repr((viewer, each.pk == selected, fields, tags[each.pk], badges[each.pk]))
        rows.append(Row(each, tags[each.pk], badges[each.pk], shown))
    return rows


@prepared
def _following(
    me: Argument,
    now: Argument,
    *,
    reach: Q,
    teams: tuple[int, ...],
    queue: Queue,
    narrowing: Q,
    ordering: str,
    position: paging.Position | None,
) -> QuerySet[Inquiry]:
    def a_page(rows: QuerySet[Inquiry]) -> QuerySet[Inquiry]:
        return paging.following(rows, ordering, position)[: paging.SIZE + 1]

    held = Inquiry.objects.filter(queue.holds(me, now), narrowing)
    rows = held.within(reach)
    if reach and not narrowing and queue not in (Queue.MINE, Queue.OVERDUE):
        # A page of each team's and of their own, from an index each: other teams' are never read.
        ways = [Q(owner=me), *(Q(team=team) for team in teams)]
        pages = (a_page(held.within(way)).values("pk") for way in ways)
        first, *others = (Inquiry.objects.filter(pk__in=page).values("pk") for page in pages)
        rows = Inquiry.objects.filter(pk__in=first.union(*others, all=True))
    return a_page(rows.only(*SHOWN).annotate(**JOINED))
