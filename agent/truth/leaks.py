"""What a model can be talked into passing on: a stranger's link, or a code that is for staff."""

import re

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agent.models import Run
from agent.truth.claims import LONGEST_QUOTE
from agent.truth.record import Record
from infrastructure.text import fold
from tickets.models import Message

_ENDINGS = "com|net|org|io|co|cn|uk|ru|ly|cc|biz|info|xyz|top|vip|link|shop|site|store|online|app"
_REST = r"[a-z0-9._~:/?#@!$&*+,;=%-]"
_LINK = re.compile(
    rf"""(?:https?://|www\.)[^\s<>"'()\[\]\u3000-\u303f]{_REST}*"""
    # Mail programs make a link of a bare name too.
    rf"|(?<![a-z0-9@.-])(?:[a-z0-9-]{{1,63}}\.){{1,9}}"
    rf"(?:[a-z]{{2,24}}(?=/[a-z0-9])|(?:{_ENDINGS})(?![a-z0-9@-])){_REST}*"
)
_TRIMMINGS = re.compile(r"^(?:https?://)?(?:www\.)?")
_CUE = r"(?i:codes?|coupons?|vouchers?|promo|passwords?|pin)\b|[码券]"
_CODE = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Z0-9]{0,30}[A-Z]{2})(?=[A-Z]{0,30}[0-9])[A-Z0-9]{4,30}(?![A-Za-z0-9])"
    rf"|(?:{_CUE})(?: is)?[ :：\"“'是为]{{0,3}}([A-Z]{{4,30}})(?![A-Za-z0-9])"
)


def fault_in(reply: str, record: Record) -> str:
    if link := _foreign_link(reply, record):
        cause = _("The reply has a link to %s, which comes from neither the shop nor its staff.")
        return cause % Truncator(link).chars(LONGEST_QUOTE)
    if code := _code_of_the_policy(reply, record):
        return _("The reply gives the code %s, which only a person may pass on.") % code
    return ""


def links_in(text: str) -> list[str]:
    found = _LINK.findall(fold(text))
    return [_TRIMMINGS.sub("", link).rstrip(".,;:!?*/") for link in found]


def codes_in(policy: str) -> list[str]:
    """Words in capitals, in the sentences that speak of a code."""
    sentences = (each for each in re.split(r"[\n。]|\. ", policy) if re.search(_CUE, each))
    return [found[1] or found[0] for each in sentences for found in _CODE.finditer(each)]


def _foreign_link(reply: str, record: Record) -> str:
    if not (links := links_in(reply)):
        return ""
    said = record.inquiry.messages.filter(kind=Message.Kind.REPLY).values_list("body", flat=True)
    told = Run.objects.filter(inquiry=record.inquiry).values_list("instruction", flat=True)
    orders = record.for_reply(reply).orders_with("shipments")
    parcels = [each.url for order in orders for each in order.shipments.all()]
    ours = set(links_in("\n".join([record.shop_words, *said, *told, *parcels])))
    # A result may only be repeating the customer, as a ticket's description does.
    ours |= set(links_in(record.found)) - set(links_in(record.conversation))
    ours |= {link.partition("/")[0] for link in ours}
    return next((link for link in links if link not in ours), "")


def _code_of_the_policy(reply: str, record: Record) -> str:
    """One that a public article has too, or that is already in the conversation, is no secret."""
    for code in codes_in(record.records.policy):
        is_given = code in (reply if code.isalpha() else fold(reply).upper())
        if is_given and fold(code) not in fold(f"{record.conversation}\n{record.found}"):
            return code
    return ""
