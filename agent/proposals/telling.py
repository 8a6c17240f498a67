"""Notifications about a card. They name its tools and sums, and never quote its customer."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from agent.models import Proposal
from agent.rights import approval, staff
from agent.tools import TOOLS
from tickets.notifications import sending


def tell(people: Iterable[User], card: Proposal, sentence: StrOrPromise, topic: str = "") -> None:
    """`sentence` is lazy, and may hold the card's %(number)s and %(what)s it does."""

    def text() -> str:
        return str(sentence) % {"number": card.pk, "what": _in_brief(card)}

    news = sending.News(text, card.get_absolute_url(), card.inquiry, topic)
    sending.tell(people, news, may_hear=lambda person: staff.can_see(person, card))


def _in_brief(card: Proposal) -> str:
    actions = card.live_actions()
    labels = map(str, TOOLS.labels([action.tool for action in actions]).values())
    return " · ".join([*labels, *map(str, approval.given_back(actions))]) or _("Reply")
