"""The desk went on after its backup, and nothing says how far.

So whatever was about to leave the desk may have left, and none of it goes on without a person.
"""

from dataclasses import dataclass
from datetime import datetime

from django.apps import apps
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import audit
from accounts.models import Desk, Session, User
from agent import gateway
from agent.autopilot import health
from agent.backups import databases
from agent.models import Action, AutopilotRule, Grant, OutsideCall, Proposal, Worker
from agent.proposals import execution, outcomes
from infrastructure.languages import in_english
from tickets.mail.sending import delivery
from tickets.models import OutgoingMail
from tickets.models.announcements import Addressee
from tickets.notifications import sending
from tickets.ticketing import announcing

IDS_SKIPPED, IDS_A_SECOND = 1_000_000, 10
"""The second part keeps two restores of one backup apart."""

MAY_BE_DONE = gettext_noop("The desk was restored from a backup. This may have been done since.")
MAY_BE_SENT = gettext_noop("The desk was restored from a backup. This may have been sent since.")


@dataclass(frozen=True)
class Held:
    cards: int
    mails: int
    rules: int
    grants: int


@in_english()
def make_safe(made_at: datetime) -> Held:
    """Call in a transaction, while nothing else runs."""
    _skip_ids(made_at)
    Desk.objects.update(restored_at=timezone.now(), backed_up_at=made_at)
    Worker.objects.all().delete()  # They were the old desk's, and would be listed as gone.
    # Mail comes first, since the notices that the other steps send are new.
    mails = _hold_mail()
    held = Held(_stop_cards(), mails, _suspend_autopilot(), _revoke_grants())
    Session.objects.all().delete()  # Any of them may have been ended since.
    audit.record(None, "desk.restored", made_at=made_at)
    _tell_everyone(made_at)
    return held


def _skip_ids(made_at: datetime) -> None:
    """Ids that were given out since are in links, mails and other programs' records."""
    seconds = max(0, int((timezone.now() - made_at).total_seconds()))
    for model in apps.get_models():
        if isinstance(model._meta.pk, models.BigAutoField):
            databases.engine().skip_ids(model._meta.db_table, IDS_SKIPPED + IDS_A_SECOND * seconds)


def _hold_mail() -> int:
    while Addressee.objects.filter(status=Addressee.Status.WAITING).exists():
        announcing.send_some()  # Only as far as the outbox.
    mails = OutgoingMail.objects.filter(status__in=OutgoingMail.UNDER_WAY)
    for mail in mails:
        delivery.doubt(mail, MAY_BE_SENT)
    return len(mails)


def _stop_cards() -> int:
    cards = Proposal.objects.filter(status=Proposal.Status.EXECUTING)
    staged = Action.objects.filter(proposal__in=cards, status=Action.Status.STAGED)
    for action in staged.filter(is_dropped=False):
        if action.change.needs_a_person:
            action.move(status=Action.Status.AWAITING_PERSON)
        elif action.change.is_outside:
            # As after a worker's death in mid-call: it is looked up by its key, and never sent.
            action.move(status=Action.Status.IN_FLIGHT)
            OutsideCall.objects.update_or_create(
                action=action, defaults={"sent_at": timezone.now()}
            )
    for action in Action.objects.filter(
        status__in=[Action.Status.AWAITING_PERSON, Action.Status.IN_FLIGHT]
    ):
        _doubt(action)
    for card in cards:
        execution.fail(card, MAY_BE_DONE)
    return len(cards)


def _doubt(action: Action) -> None:
    card: Proposal = Proposal.objects.get(actions=action)
    action.move(
        status=Action.Status.UNKNOWN,
        error=MAY_BE_DONE,
        owner=action.owner or card.approver(),
        due_at=timezone.now() + outcomes.SETTLE_WITHIN,
    )
    gateway.record(None, "action.unknown", card, action)


def _suspend_autopilot() -> int:
    """Its ceilings have forgotten what it gave back since."""
    rules = AutopilotRule.objects.on()
    for rule in rules:
        health.suspend(rule, AutopilotRule.Ending.RESTORED)
    return len(rules)


def _revoke_grants() -> int:
    """They may have been used up or revoked since."""
    grants = Grant.objects.in_force()
    for grant in grants:
        Grant.objects.filter(pk=grant.pk).update(revoked_at=timezone.now())
        audit.record(None, "grant.revoked", grant)
    return len(grants)


def _tell_everyone(made_at: datetime) -> None:
    def text() -> str:
        return _(
            "The desk was restored from a backup of %(time)s. Later replies and refunds are "
            "missing here, so check before you repeat one."
        ) % {"time": f"{made_at:%Y-%m-%d %H:%M} UTC"}

    # With a query, or landing on the inbox after signing in would count as having read it.
    news = sending.News(text, reverse("inbox", query={"queue": "open"}))
    sending.tell(User.objects.active(), news, may_hear=lambda person: True)
