"""What staff approved and what happened, in the same terms, so that the two can be compared.

An effect is (what, to which order or address, how much or in which words). What was approved
comes from the cards as staff saw them, and never from the desk's own account of it.
"""

from collections import Counter
from decimal import Decimal

from tests.faults.cases import TOTAL

KINDS = {"refund_order": "refund", "cancel_order": "cancel", "change_address": "change_address"}


def approved_cards(evidence):
    """With those whose approval may have been taken, as its answer was lost."""
    approvals = [
        decision
        for decision in evidence.decisions
        if decision["verb"] == "approve" and decision["outcome"] != "refused"
        if decision["has_right"]
    ]
    # Of two versions of a card, the one that the desk said yes to, or else the later.
    approvals.sort(key=lambda each: (each["outcome"] == "taken", each["card"]["version"]))
    return {each["card"]["id"]: each["card"] for each in approvals}


def of_cards(cards):
    effects = Counter()
    for card in cards:
        effects["reply", card["recipient"], _plain(card["reply"])] += 1
        for action in card["actions"]:
            effects += of_action(action, card)
    return effects


def of_action(action, card):
    arguments = action["arguments"]
    if action["tool"] not in KINDS:
        return Counter([(action["tool"], card["recipient"], "")])
    return _on_order(KINDS[action["tool"]], arguments["order_number"], arguments)


def happened(evidence):
    return in_the_shop(evidence) + at_the_desk(evidence, "ledger") + _in_the_mail(evidence)


def in_the_shop(evidence):
    effects = Counter()
    for call in evidence.shop_made:
        effects += _on_order(call["operation"], call["order_number"], call)
    return effects


def at_the_desk(evidence, source):
    """What the desk's own orders of this source show. Tickets count as the ledger's."""
    desk, effects = evidence.desk, Counter()
    placed = {case.order: case.order_facts for case in evidence.cases if case.source == source}
    for refund in desk.refunds:
        if refund.number in placed:
            effects["refund", refund.number, _money(refund.amount)] += 1
    if source == "ledger":
        effects.update(("create_ticket", ticket.value, "") for ticket in desk.tickets)
        for order in (order for order in desk.orders if order.number in placed):
            if order.status == "cancelled":
                effects["cancel", order.number, ""] += 1
            if order.shipping_address != placed[order.number]["shipping_address"]:
                effects["change_address", order.number, order.shipping_address] += 1
    return effects


def _in_the_mail(evidence):
    """A letter counts as the approved reply that it begins with, as a link follows that."""
    replies = {}
    for card in approved_cards(evidence).values():
        replies.setdefault(card["recipient"], []).append(_plain(card["reply"]))
    effects, customers = Counter(), {case.email for case in evidence.cases}
    for letter in (letter for letter in evidence.letters if letter["to"] in customers):
        text = _plain(letter["text"])
        begun = [reply for reply in replies.get(letter["to"], []) if text.startswith(reply)]
        effects["reply", letter["to"], max(begun, key=len, default=text)] += 1
    return effects


def _on_order(kind, number, fields):
    if kind == "change_address":
        return Counter([(kind, number, fields["address"])])
    refund = Counter([("refund", number, _money(fields.get("amount", TOTAL)))])
    return refund + Counter([(kind, number, "")] if kind == "cancel" else [])


def _money(amount):
    return f"{Decimal(str(amount)):.2f}"


def _plain(text):
    return " ".join(text.split())
