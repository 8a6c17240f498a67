"""The built-in intents. Each but `other` has a workflow."""

from django.utils.translation import gettext_lazy as _

ORDER_STATUS = "order_status"
CANCEL_ORDER = "cancel_order"
REFUND = "refund"
RETURN_OR_EXCHANGE = "return_or_exchange"
CHANGE_ADDRESS = "change_address"
TECHNICAL_FAULT = "technical_fault"
COMPLAINT = "complaint"
QUESTION = "question"
WANTS_HUMAN = "wants_human"
OTHER = "other"

NAMES = {
    ORDER_STATUS: _("Order status"),
    CANCEL_ORDER: _("Cancel an order"),
    REFUND: _("Refund"),
    RETURN_OR_EXCHANGE: _("Return or exchange"),
    CHANGE_ADDRESS: _("Change of address"),
    TECHNICAL_FAULT: _("Technical fault"),
    COMPLAINT: _("Complaint"),
    QUESTION: _("Question"),
    WANTS_HUMAN: _("Wants a person"),
    OTHER: _("Other"),
}

WITH_WORKFLOW = frozenset(NAMES) - {OTHER}
ORDER_CHANGES = frozenset({CANCEL_ORDER, REFUND, RETURN_OR_EXCHANGE, CHANGE_ADDRESS})
"""These need the customer to have asked in so many words."""
ABOUT_ORDERS = ORDER_CHANGES | {ORDER_STATUS}
