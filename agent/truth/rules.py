"""No false promises: a reply may claim only what is done, or is staged on its own card."""

from collections.abc import Iterator

from babel.numbers import get_currency_symbol
from django.utils.functional import cached_property
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agent.truth import days, denials, evidence, numbers, sums
from agent.truth.claims import (
    ARRIVAL,
    DELIVERED,
    LABEL,
    LONGEST_QUOTE,
    SHIPPED,
    Claim,
    claims_in,
    sentences,
)
from agent.truth.evidence import Evidence
from agent.truth.phrases import CUES
from agent.truth.record import Record
from infrastructure.amounts import amounts_in
from infrastructure.text import fold, one_line
from tickets.changes import Effect

_TRIMMINGS = '"-*#. 。'


def fault_in(reply: str, record: Record) -> str:
    return false_claim(reply, record) or invented_figure(reply, record)


def false_claim(reply: str, record: Record) -> str:
    record = record.for_reply(reply)
    judge = _Judge(reply, record)
    for claim in dict.fromkeys(claims_in(reply)):
        if not (judge.accepts(claim) or is_quoted(claim.sentence, record)):
            quote = Truncator(claim.sentence).chars(LONGEST_QUOTE)
            return _("The reply says “%s”, but nothing done or proposed bears that out.") % quote
    for sentence in denials.false_ones(reply, record):
        quote = Truncator(sentence).chars(LONGEST_QUOTE)
        return _("The reply says “%s”, but the record says otherwise.") % quote
    return ""


def invented_figure(reply: str, record: Record) -> str:
    record, reply = record.for_reply(reply), CUES["example"].sub(" ", fold(reply))
    if number := numbers.invented(reply, record):
        return _("The reply names order %s, which is nowhere in the record.") % number
    if amount := sums.invented(reply, record):
        return _("The reply names a sum of %s, which is nowhere in the record.") % amount
    return ""


def claims_a_deed(text: str) -> bool:
    """Whether the text tells of any action as done or promised. An order's state is none."""
    return any(claim.kind not in {SHIPPED, DELIVERED} for claim in claims_in(text))


def is_quoted(sentence: str, record: Record) -> bool:
    """A policy in the shop's own words is no claim about this customer."""
    words = fold(sentence).rpartition(': "')[2].strip(_TRIMMINGS)
    # A line break may end a heading, or merely wrap a sentence.
    theirs = sentences(record.shop_words) + sentences(one_line(record.shop_words))
    return any(fold(each).strip(_TRIMMINGS) == words for each in theirs)


class _Judge:
    def __init__(self, reply: str, record: Record) -> None:
        self.reply, self.record = reply, record

    def accepts(self, claim: Claim) -> bool:
        if claim.kind == LABEL:
            # The desk sends none, but a shop whose policy speaks of labels does.
            is_usual = claim.is_promise and CUES["labels"].search(fold(self.record.shop_words))
            return bool(is_usual) and self.accepts(claim._replace(kind=Effect.RETURN))
        return any(self._bears_out(found, claim) for found in self._evidence(claim))

    def _evidence(self, claim: Claim) -> Iterator[list[Evidence]]:
        yield self._staged
        if CUES["once_more"].search(claim.clause):
            return  # What was done before is no second time.
        yield self._present
        if claim.may_be_history:
            yield self._present + self._past

    def _bears_out(self, found: list[Evidence], claim: Claim) -> bool:
        fitting = [
            each
            for each in found
            if each.kind == claim.kind and (claim.is_promise or not each.is_pending)
        ]
        if keys := {each.order_key for each in fitting} - {""}:
            named = self._orders_in(claim.clause)
            if not keys.issuperset(named):
                return False
            if about := named or self._orders_in(claim.sentence) or self._only_order:
                fitting = [each for each in fitting if each.order_key in about]
        if claim.kind == Effect.REFUND and CUES["awaits_parcel"].search(fold(claim.sentence)):
            fitting = [each for each in fitting if each.is_pending]
        if claim.kind in {SHIPPED, DELIVERED, ARRIVAL}:
            return any(days.agree(claim.clause, each.days) for each in fitting)
        return bool(fitting) and (claim.kind != Effect.REFUND or _sums_agree(fitting, claim))

    def _orders_in(self, text: str) -> list[str]:
        return numbers.orders_named(text, self._keys)

    @cached_property
    def _keys(self) -> set[str]:
        return {order.key for order in self.record.orders}

    @cached_property
    def _only_order(self) -> list[str]:
        """If the reply names one order and the card has no other, "it" is that order."""
        named = set(self._orders_in(self.reply))
        staged = {each.order_key for each in self._staged} - {""}
        return list(named) if len(named | staged) == 1 else []

    @cached_property
    def _staged(self) -> list[Evidence]:
        return list(evidence.of_actions(self.record.actions))

    @cached_property
    def _present(self) -> list[Evidence]:
        return list(evidence.of_the_present(self.record))

    @cached_property
    def _past(self) -> list[Evidence]:
        """Another order's old refund is no answer about the one that the customer named."""
        found = list(evidence.of_the_past(self.record))
        if self._orders_in(self.reply):
            return found
        asked_about = self._keys.intersection(self._orders_in(self.record.conversation))
        return [each for each in found if not asked_about or each.order_key in {"", *asked_about}]


def _sums_agree(refunds: list[Evidence], claim: Claim) -> bool:
    if CUES["in_full"].search(claim.clause) and all(each.is_partial for each in refunds):
        return False
    signs = "".join(get_currency_symbol(each.currency, "en") for each in refunds if each.currency)
    if signs and any(sign in claim.clause and sign not in signs for sign in "$€£"):
        return False
    true = {amount for each in refunds for amount in each.amounts}
    # A clause may name other sums too, but not as the one that is refunded.
    named = amounts_in(claim.clause)
    refunded = [
        s for text in CUES["sum_refunded"].findall(claim.clause) for s in amounts_in(text)[:1]
    ]
    return not named or (any(true & s for s in named) and all(true & s for s in refunded))
