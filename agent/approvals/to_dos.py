"""Approved changes that a person must make in the shop: whose they are, and when they are late."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import audit
from accounts.models import User
from agent import gateway
from agent.models import Action, Proposal
from agent.proposals import settling, telling
from agent.rights.staff import can_see
from infrastructure.refusals import Refusal
from tickets.notifications import sending

MOST_A_ROUND = 50

GIVEN = gettext_lazy("A to-do on card %(number)s is yours now: %(what)s")
OVERDUE = gettext_lazy("A to-do on card %(number)s is overdue: %(what)s")


def visible_to(actor: User) -> QuerySet[Action]:
    return Action.objects.to_do().visible_to(actor)


def of(actor: User) -> QuerySet[Action]:
    """Their own, and those of anyone away whose deputy they are."""
    return visible_to(actor).filter(Q(owner=actor) | Q(owner__is_away=True, owner__deputy=actor))


def failures(actor: User) -> QuerySet[Proposal]:
    """A failed card with an inquiry has reopened it. One without would be seen by nobody."""
    return Proposal.objects.visible_to(actor).filter(
        status=Proposal.Status.FAILED,
        inquiry=None,
        is_raised_again=False,
        decided_at__gt=timezone.now() - Proposal.LIFETIME,
    )


@transaction.atomic
def reassign(actor: User, action: Action, owner: User) -> None:
    card = settling.hold_to_do(action)
    if not (owner.is_active and can_see(owner, card)):
        cause = _("%(person)s cannot see this card, so the to-do cannot be theirs.")
        raise Refusal("cannot_see", cause % {"person": owner})
    if owner.pk == action.owner_id:
        return
    action.move(owner=owner, is_reminded=False)
    gateway.record(actor, "action.reassigned", card, action, owner=owner.pk)
    sending.settle(action.topic)
    if owner != actor:
        telling.tell([owner], card, GIVEN, action.topic)


def remind_of_overdue() -> None:
    cards = Proposal.objects.filter(pk__in=_unreminded().values("proposal"))
    for card in cards.select_related("inquiry")[:MOST_A_ROUND]:
        _remind(card)


def _unreminded() -> QuerySet[Action]:
    return Action.objects.to_do().filter(is_reminded=False, due_at__lt=timezone.now())


@transaction.atomic
def _remind(card: Proposal) -> None:
    """Once for each owner, however many of a bulk card's to-dos are theirs."""
    card.lock()
    late = list(_unreminded().filter(proposal=card).select_related("owner"))
    Action.objects.filter(pk__in=[action.pk for action in late]).update(is_reminded=True)
    for owner, action in {action.owner: action for action in late}.items():
        is_heard = owner and sending.is_reached(owner, lambda reader: can_see(reader, card))
        people = [owner] if owner and is_heard else list(User.objects.admins())
        telling.tell(people, card, OVERDUE, action.topic)
        audit.record(None, "action.overdue", card, card.run_id, action=action.pk)
