"""The money in a call of a tool held in a row, and what counts with it towards a ceiling."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from agent.custom.arguments import as_text, invalid
from agent.custom.changes import CustomCall
from agent.models import Action, CustomTool
from agent.scope import Scope
from infrastructure import money
from infrastructure.money import ZERO, Money
from infrastructure.text import one_line
from tickets.customers import contacts

COUNTED_FOR = timedelta(days=30)


def of(row: CustomTool, scope: Scope, values: Mapping[str, Any]) -> dict[str, Any]:
    """A CustomCall's fields about money."""
    value = _money_in(row, values)
    customer = scope.inquiry.customer_id if scope.inquiry else None
    payee = as_text(values.get(row.payee_argument or row.bound_argument, ""))
    whom, is_exact = _meant_by(payee) if row.payee_argument else (customer, True)
    if not (payee and whom):
        raise invalid(_("The call does not say whom it pays."))
    recipient = _digest(value.currency, whom)
    asker = _digest(value.currency, customer) if customer else ""
    earlier = _earlier(scope, recipient, asker)
    return {
        "amount": value.amount,
        "currency": value.currency,
        "recipient": recipient,
        "asker": asker,
        # It makes a warning, and autopilot leaves any card with a warning to people.
        "stranger": payee if customer and not (whom == customer and is_exact) else "",
        "given_before": sum((c.amount for c in earlier if c.recipient == recipient), ZERO),
        "given_to_others": sum((c.amount for c in earlier if c.recipient != recipient), ZERO),
    }


def _money_in(row: CustomTool, values: Mapping[str, Any]) -> Money:
    currency = str(values.get(row.currency, row.currency))
    if not money.is_currency(currency):
        raise invalid(_("Give an ISO 4217 code, such as USD."))
    written = str(values[row.amount_argument])
    # Plain digits only, so that the other side cannot read it as another sum.
    if not re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20})?", written) or not Decimal(written):
        raise invalid(_("The amount must be a number above zero, such as 12.50."))
    return Money(money.exact(Decimal(written), currency), currency)


def _meant_by(payee: str) -> tuple[int | str, bool]:
    """A customer's id or else tidied text, and whether no more than A to Z had to be lowered.

    Ceilings count every spelling together, but the other side may take an odd one for someone else.
    """
    text = one_line(payee).lower()
    with suppress(ValidationError):
        text = contacts.spelling(contacts.Kind.EMAIL, text)
        if customer := contacts.holder_of(contacts.Kind.EMAIL, text):
            return customer.pk, payee.encode().lower() == text.encode()
    return text, False


def _digest(currency: str, whom: int | str) -> str:
    return hashlib.sha256(json.dumps([currency, whom]).encode()).hexdigest()[:16]


def _earlier(scope: Scope, recipient: str, asker: str) -> list[CustomCall]:
    """By payee and by customer, so that neither many senders nor many payees gain anything."""
    sent = Action.objects.filter(
        Q(preview__recipient=recipient) | (Q(preview__asker=asker) if asker else Q()),
        order=None,
        status__in=[Action.Status.IN_FLIGHT, Action.Status.UNKNOWN, Action.Status.DONE],
        proposal__decided_at__date__gte=scope.day - COUNTED_FOR,
    )
    earlier = [*(action.change for action in sent), *scope.followed]
    calls = (change for change in earlier if isinstance(change, CustomCall))
    return [c for c in calls if c.recipient == recipient or (asker and c.asker == asker)]
