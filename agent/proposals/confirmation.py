"""Asks an order's own address whether a request that came from elsewhere is really theirs."""

from collections import defaultdict

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import audit, mail
from accounts.models import Desk, User
from agent.models import Action, Proposal
from agent.rights import approval
from infrastructure.refusals import Conflict
from tickets.inquiries import conversation
from tickets.mail import letters, outbox

SALT = "confirmation"


@transaction.atomic
def ask(actor: User, proposal: Proposal) -> None:
    if not mail.is_set_up():
        raise Conflict("no_mail", _("Mail is not set up, so the desk cannot ask."))
    proposal.lock()
    conversation.require_live(proposal.inquiry)
    by_address: dict[str, list[Action]] = defaultdict(list)
    for action in proposal.live_actions():
        if action.order and action.order.customer_email:
            by_address[action.order.customer_email].append(action)
    if not (proposal.is_pending and by_address):
        raise Conflict("nobody_to_ask", _("This card has no waiting order with an address to ask."))
    desk = Desk.objects.get()
    language = _language_of(proposal)
    for address, actions in by_address.items():
        token = signing.dumps([action.pk for action in actions], salt=SALT)
        link = desk.url + reverse("confirm", args=[token])
        with translation.override(language):
            text = render_to_string(
                "mail/confirm.txt", {"actions": actions, "link": link, "desk": desk}
            )
            outbox.queue_notice(address, _("Please confirm a request about your order"), text)
    proposal.move(confirmation_asked_at=timezone.now())
    audit.record(actor, "proposal.confirmation_asked", proposal, proposal.run_id)


@login_not_required
def confirm_page(request: HttpRequest, token: str) -> HttpResponse:
    try:
        ids = signing.loads(token, salt=SALT, max_age=Proposal.LIFETIME)
    except signing.BadSignature:
        raise Http404 from None
    actions = list(Action.objects.filter(pk__in=ids, status=Action.Status.STAGED))
    # Only a button confirms, because mail scanners open every link.
    is_confirmed = request.method == "POST" and bool(actions)
    if is_confirmed:
        _confirm(actions)
    context = {"actions": actions, "is_confirmed": is_confirmed}
    if not actions:
        return render(request, "contact/confirm.html", context)
    with translation.override(_language_of(Proposal.objects.get(actions=actions[0]))):
        return render(request, "contact/confirm.html", context)


def _language_of(proposal: Proposal) -> str:
    return letters.language_of(proposal.inquiry) if proposal.inquiry else settings.LANGUAGE_CODE


@transaction.atomic
def _confirm(actions: list[Action]) -> None:
    proposal, ids = Proposal.objects.get(actions=actions[0]), [action.pk for action in actions]
    proposal.lock()
    proposal.move(confirmed=sorted({*proposal.confirmed, *ids}))
    approval.weigh_again(proposal)
    audit.record(None, "proposal.confirmed", proposal, proposal.run_id, actions=ids)
