"""What a file cannot change about an order that is known already."""

from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from infrastructure import money
from infrastructure.refusals import Refusal
from tickets.models import Order

ASSUMED = "assumed"
"""Holds the fields that an answer filled in, each with the values that the file allows, if any."""
# Most shops' exports have no word for a delivery, so “shipped” is not behind it.
STAGES = {"pending": 0, "processing": 1, "shipped": 2, "delivered": 2, "cancelled": 3}


def drop_assumptions(facts: dict[str, Any], order: Order) -> None:
    """Puts what is known in their place, so that the preview shows that too."""
    assumed = facts.get(ASSUMED, {})
    facts.update({name: getattr(order, name) for name in assumed})
    if "currency" not in assumed:
        return
    if assumed["currency"] and order.currency not in assumed["currency"]:
        cause = _("Its sign is not that of %(code)s.") % {"code": order.currency}
        raise Refusal("other_currency", cause)
    for part in (facts, *facts["lines"]):
        amounts = {name: value for name, value in part.items() if isinstance(value, Decimal)}
        part.update({name: money.exact(each, order.currency) for name, each in amounts.items()})


def is_older(facts: dict[str, Any], order: Order) -> bool:
    """Exports bear no date, so this goes by what does not run backwards.

    The shop may not have heard of what was done here, so lacking that is no sign of age.
    """
    ahead = STAGES[facts["status"]] - STAGES[order.status]
    if ahead and "status" not in order.done_here:
        return ahead < 0
    lacks_a_refund = not order.done_here and facts.get("refunded", order.refunded) < order.refunded
    return lacks_a_refund or (order.has_chargeback and facts.get("chargeback") is False)
