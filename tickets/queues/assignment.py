"""Who has an inquiry: by hand, or in turn."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Team, User
from infrastructure.prepared import Argument, prepared
from tickets.models import Inquiry
from tickets.notifications.sending import notify


@transaction.atomic
def assign(actor: User | None, inquiry: Inquiry, owner: User | None) -> None:
    inquiry.lock()
    if inquiry.owner == owner:
        return
    inquiry.change(owner=owner)
    audit.record(actor, "inquiry.assigned", inquiry, owner=owner and owner.pk)
    if owner and owner != actor:
        number = {"number": inquiry.pk}
        notify([owner], inquiry, lambda: _("Inquiry #%(number)s was assigned to you.") % number)


@transaction.atomic
def move(actor: User, inquiry: Inquiry, team: Team) -> None:
    """Its owner keeps it only if they are in that team too."""
    inquiry.lock()
    if inquiry.team_id == team.pk:
        return
    owner = team.members.filter(pk=inquiry.owner_id or 0).first()
    audit.record(actor, "inquiry.moved", inquiry, team=team.pk)
    inquiry.change(team=team, owner=owner)


def assign_in_turn(inquiry: Inquiry) -> None:
    """To whoever is present and has gone longest without one. Call with the inquiry locked."""
    if inquiry.owner_id or inquiry.status != Inquiry.Status.OPEN:
        return
    if not (team := _taking_turns.first(inquiry.team_id)):
        return
    joined = User.objects.active().exclude(last_login=None)
    present = joined.filter(teams=team, is_away=False)
    if person := present.order_by(F("last_assigned_at").asc(nulls_first=True), "pk").first():
        User.objects.filter(pk=person.pk).update(last_assigned_at=timezone.now())
        assign(None, inquiry, person)


@prepared
def _taking_turns(team: Argument) -> QuerySet[Team]:
    """Simultaneous arrivals queue on its row, so that each sees whose turn the last took."""
    return Team.objects.select_for_update(no_key=True).filter(pk=team, assigns_in_turn=True)
