"""Sentences that deny what the record holds."""

from collections.abc import Iterator

from agent.truth import evidence, numbers
from agent.truth.claims import claims_in, sentences
from agent.truth.phrases import CUES, DENIALS
from agent.truth.record import Record
from infrastructure.text import fold


def false_ones(reply: str, record: Record) -> Iterator[str]:
    staged = {each.kind for each in evidence.of_actions(record.actions)}
    # "We cannot refund the postage" is fair in a reply that tells of what the card does do.
    is_told = any(claim.kind in staged for claim in claims_in(reply))
    deeds = [] if is_told else [DENIALS[kind] for kind in staged if kind in DENIALS]
    for sentence in dict.fromkeys(sentences(reply)):
        folded = fold(sentence)
        if any(deed.search(folded) for deed in deeds) or (_has_none(folded) and record.orders):
            yield sentence


def speaks_of_missing_orders(reply: str) -> bool:
    return any(CUES["no_orders"].search(fold(sentence)) for sentence in sentences(reply))


def _has_none(folded: str) -> bool:
    return bool(CUES["no_orders"].search(folded)) and not numbers.orders_named(folded, [])
