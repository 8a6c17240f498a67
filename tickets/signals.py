"""How the desk tells, and asks, whatever is built on top of it."""

from typing import Any

from django.dispatch import Signal

# Events. Those of an inquiry are sent inside the change's transaction, with it locked.

message_saved = Signal()
"""With `message`, and `route`: how its sender asked for it to be handled."""

reply_released = Signal()
"""With `reply`, which had not gone by mail: a person has sent it again, or passed it on by hand."""

taken_over = Signal()
"""With `inquiry` and `actor`: a person has replied, closed it, or said that it is theirs."""

inquiry_changed = Signal()
"""With `inquiry`, and `before`: what each field that was saved held until now."""

inquiry_merged = Signal()
"""With `inquiry`, `into` and `actor`, before the first one's messages move to the second."""

customers_changed = Signal()
"""With `inquiries`, locked: their customer has been merged or split, so what they reach is new."""

orders_changed = Signal()
"""With `order_ids`, once the change has been committed."""

ticket_linked = Signal()
"""With `inquiry_ids`, which have each gained a ticket, once that has been committed."""

# Slots. Each receiver gets `actor` and returns a list for the page to show.

inquiry_badges = Signal()
"""With `inquiries`. Returns (inquiry id, Fragment) pairs."""

inquiry_timeline = Signal()
"""With `inquiry`. Returns (time, Fragment) pairs."""

inquiry_panel = Signal()
"""With `inquiry`. Returns Fragments for its sidebar."""

audit_subjects = Signal()
"""With `subject`: an inquiry, order or ticket. Returns the audit names of what belongs to it."""

inquiry_pulse = Signal()
"""With `inquiry`. Returns cheap values that change when its part of the timeline does."""

intents = Signal()
"""Returns (key, name) pairs."""

order_notices = Signal()
"""With `order`. Returns Fragments, which go above its figures."""

order_panel = Signal()
"""With `order`. Returns Fragments."""

order_buttons = Signal()
"""With `order`. Returns Fragments, for an order beside a conversation."""

orders_panel = Signal()
"""Returns Fragments, for the list of orders."""

customer_panel = Signal()
"""With `inquiry`. Returns Fragments."""

ticket_panel = Signal()
"""With `ticket`. Returns Fragments."""


def fill(slot: Signal, **arguments: Any) -> list[Any]:
    answers: list[tuple[Any, Any]] = slot.send(sender=None, **arguments)
    return [part for _receiver, parts in answers for part in parts]
