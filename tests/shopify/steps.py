from datetime import timedelta

from django.db.models import F

from agent.models import OutsideCall
from tickets.connections import refresh
from tickets.models import Order


def fetched(theirs):
    refresh.search(theirs["name"])
    return Order.objects.get(source="shopify", number=theirs["name"])


def approved(desk, tool, theirs, **arguments):
    """The action, once a supervisor has asked for it and confirmed it."""
    card = desk.supervisor.ask(tool, order_number=fetched(theirs).number, **arguments)
    desk.supervisor.approve(card)
    return card.actions.get()


def later(desk, action, minutes=0):
    OutsideCall.objects.update(sent_at=F("sent_at") - timedelta(minutes=minutes))
    desk.sweep()
    action.refresh_from_db()
    return action.status


def card_of(desk, action):
    return desk.supervisor.sees(action.proposal.get_absolute_url())
