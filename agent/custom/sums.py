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
    whom = scope.inquiry.customer_id if scope.inquiry else _named_in(row, values)
    recipient = hashlib.sha256(json.dumps([value.currency, whom]).encode()).hexdigest()[:16]
    return {
        "amount": value.amount,
        "currency": value.currency,
        "recipient": recipient,
        "given_before": _given_before(scope, recipient),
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


def _named_in(row: CustomTool, values: Mapping[str, Any]) -> object:
    """Whom the arguments mean, however they are spelt and whatever optional remarks come along."""
    remarks = {"reason", row.amount_argument, row.currency}
    names = set(row.schema.get("required", [])) - remarks or values.keys() - remarks
    texts = [one_line(as_text(values.get(name))).lower() for name in sorted(names)]
    for text in texts:
        with suppress(ValidationError):
            address = contacts.spelling(contacts.Kind.EMAIL, text)
            customer = contacts.holder_of(contacts.Kind.EMAIL, address)
            return customer.pk if customer else address
    return [row.name, texts]


def _given_before(scope: Scope, recipient: str) -> Decimal:
    sent = Action.objects.filter(
        order=None,
        status__in=[Action.Status.IN_FLIGHT, Action.Status.UNKNOWN, Action.Status.DONE],
        proposal__decided_at__date__gte=scope.day - COUNTED_FOR,
        preview__recipient=recipient,
    )
    earlier = [*(action.change for action in sent), *scope.followed]
    same = (c for c in earlier if isinstance(c, CustomCall) and c.recipient == recipient)
    return sum((change.amount for change in same), ZERO)
