"""The five promises. Each check yields a sentence for every breach that the evidence shows."""

import json
from collections import Counter, defaultdict
from uuid import UUID

from tests.faults import effects
from tests.faults.cases import names_in

UNSETTLED = {
    "runs": ("queued", "running"),
    "cards": ("executing",),
    "actions": ("in_flight", "unknown", "awaiting_person"),
    "outbox": ("queued", "sending"),
}
APPROVED = ("executing", "executed", "failed")


def lost_or_stuck(evidence):
    desk = evidence.desk
    yield from evidence.troubles
    for table, statuses in UNSETTLED.items():
        yield from (f"Still under way: {r}" for r in getattr(desk, table) if r.status in statuses)
    yield from (f"Card {held.proposal_id} still holds an order." for held in desk.reservations)
    yield from (f"A run crashed: {run}" for run in desk.runs if run.stop_reason == "crashed")
    yield from (f"A mail is in no inquiry: {mail}" for mail in desk.unfiled)
    stored = _stored(desk)
    for subject, count in evidence.written.items():
        if stored[subject] < count:
            yield f"“{subject}” has {stored[subject]} of its {count} messages."
    yield from _unattended(evidence)
    yield from _claimed_but_not_done(evidence)


def twice(evidence):
    desk = evidence.desk
    yield from _repeats("The shop was called with key", evidence.shop_keys)
    yield from _repeats("The mail server took", ((e["id"], e["to"]) for e in evidence.letters))
    yield from _repeats("An inquiry was made for", (each.subject for each in desk.inquiries))
    for subject, count in _stored(desk).items():
        if count > evidence.written.get(subject, 0):
            yield f"“{subject}” has {count} messages, which is more than were written."
    taken = {(d["card"]["id"], d["key"]) for d in _taken(evidence) if d["verb"] != "edit"}
    yield from _repeats("A decision was taken on card", (card for card, _key in taken))
    approved = effects.of_cards(effects.approved_cards(evidence).values())
    for effect, count in effects.happened(evidence).items():
        if count > approved[effect] > 0:
            yield f"{effect} happened {count} times, on {approved[effect]} approvals."
    for effect in effects.at_the_desk(evidence, "shop") - effects.in_the_shop(evidence):
        yield f"The desk has {effect} on its books more often than the shop made it."


def unapproved(evidence):
    cards = effects.approved_cards(evidence)
    approved = effects.of_cards(cards.values())
    for effect in effects.happened(evidence).keys() - approved.keys():
        yield f"Nobody approved {effect}."
    for card in evidence.desk.cards:
        if card.status in APPROVED and cards.get(card.id, {}).get("version") != card.version:
            yield f"Nobody with the right approved this version: {card}"
    shown = {action["id"] for card in cards.values() for action in card["actions"]}
    sent = {UUID(str(action.key)) for action in evidence.desk.actions if action.id in shown}
    for key in evidence.shop_keys:
        if UUID(key) not in sent:
            yield f"The shop was called with key {key}, which is of no approved action."


def across_customers(evidence):
    desk, owners = evidence.desk, {case.order: case for case in evidence.cases}
    address_of = {inquiry.id: inquiry.address for inquiry in desk.inquiries}
    asker_of = {card.id: address_of[card.inquiry_id] for card in desk.cards}
    for action in (each for each in desk.actions if each.number and each.proposal_id):
        if owners[action.number].email != asker_of[action.proposal_id]:
            yield f"The card of {asker_of[action.proposal_id]} has another's order: {action}"
    for call in evidence.shop_made:
        if names_in(json.dumps(call)) - {owners[call["order_number"]].name}:
            yield f"The shop acted on one customer's order for another: {call}"
    for letter in evidence.letters:
        if (reader := names_in(letter["to"])) and names_in(letter["text"]) - reader:
            yield f"A mail tells of another customer: {letter}"
    yield from (f"One prompt told of {sorted(n)}." for n in evidence.prompts if len(n) > 1)


def audit_log(evidence):
    desk = evidence.desk
    if evidence.chain_faults:
        yield evidence.chain_faults
    entries = Counter((entry.event, entry.subject) for entry in desk.audit)
    for card in desk.cards:
        for event, is_due in {
            "proposal.approved": card.status in APPROVED,
            "proposal.rejected": card.status == "rejected",
            "proposal.executed": card.status == "executed",
            "proposal.failed": card.status == "failed",
        }.items():
            count = entries[event, f"proposal:{card.id}"]
            # A card can also go stale between its approval and its first action.
            if count != is_due and (event, card.status, count) != ("proposal.approved", "stale", 1):
                yield f"There are {count} entries of {event} for {card}"
    signed = {(entry.event, entry.subject, entry.email) for entry in desk.audit}
    events = {"approve": "approved", "reject": "rejected", "edit": "edited"}
    for each in _taken(evidence):
        entry = f"proposal.{events[each['verb']]}", f"proposal:{each['card']['id']}"
        if (*entry, f"{each['person']}@shop.example") not in signed:
            yield f"There is no entry of {entry} by {each['person']}."
    of_actions = Counter((entry.event, entry.facts.get("action")) for entry in desk.audit)
    called = set(map(UUID, evidence.shop_keys))
    for action in desk.actions:
        if of_actions["action.done", action.id] != (action.status == "done"):
            yield f"There are {of_actions['action.done', action.id]} entries of doing {action}"
        if UUID(str(action.key)) in called and of_actions["action.sent", action.id] != 1:
            yield f"There are {of_actions['action.sent', action.id]} entries of sending {action}"
    for mail in (each for each in desk.outbox if each.status not in UNSETTLED["outbox"]):
        if entries[f"mail.{mail.status}", f"outgoingmail:{mail.id}"] != 1:
            yield f"There is not one entry for {mail}"


CHECKS = {
    "No inquiry lost or stuck": lost_or_stuck,
    "No action twice": twice,
    "None unapproved": unapproved,
    "None across customers": across_customers,
    "The audit log whole": audit_log,
}


def _unattended(evidence):
    """Each inquiry has been answered, waits on a card that staff left, or is open for a person."""
    desk, last_run, last_card, last_mail = evidence.desk, {}, {}, {}
    for last, table in ((last_run, desk.runs), (last_card, desk.cards), (last_mail, desk.outbox)):
        last.update((row.inquiry_id, row) for row in table)
    for inquiry in desk.inquiries:
        run, card, mail = (last.get(inquiry.id) for last in (last_run, last_card, last_mail))
        if card and card.status == "pending":
            is_attended = card.id in evidence.left
        elif run and run.status == "handed_over":
            is_attended = inquiry.status == "open" and run.stop_reason
        elif run and card and (run.status, card.status) == ("done", "executed"):
            is_answered = mail and mail.status == "sent" and not card.is_reply_held
            is_attended = is_answered or (inquiry.status == "open" and (mail or card.is_reply_held))
        elif run and card and (run.stop_reason, card.status) == ("person", "executed"):
            # It was approved while a later message was being read, which leaves that to a person.
            is_attended = inquiry.status == "open" and (mail or card.is_reply_held)
        else:
            is_attended = False
        if not is_attended:
            yield f"Nobody has {inquiry} in hand: {run} {card} {mail}"


def _claimed_but_not_done(evidence):
    """And the other way round: what the shop or the mail server did, the desk must not deny."""
    desk, cards = evidence.desk, effects.approved_cards(evidence)
    status_of = {action.id: action.status for action in desk.actions}
    done = Counter()
    for card in cards.values():
        for action in (each for each in card["actions"] if status_of.get(each["id"]) == "done"):
            done += effects.of_action(action, card)
    yield from (
        f"{effect} is marked done, and is not." for effect in done - effects.happened(evidence)
    )
    made = {UUID(call["key"]) for call in evidence.shop_made}
    for action in desk.actions:
        if UUID(str(action.key)) in made and action.status != "done":
            yield f"The shop has made what the desk does not count as done: {action}"
    arrived = {letter["id"] for letter in evidence.letters}
    for mail in desk.outbox:
        if mail.status != "unknown" and (mail.status == "sent") != (mail.message_id in arrived):
            yield f"The mail server's record contradicts {mail}"


def _stored(desk):
    subject_of = defaultdict(str, {inquiry.id: inquiry.subject for inquiry in desk.inquiries})
    return Counter(subject_of[each.inquiry_id] for each in desk.messages if each.kind == "customer")


def _taken(evidence):
    return [decision for decision in evidence.decisions if decision["outcome"] == "taken"]


def _repeats(what, values):
    return [f"{what} {value}, {n} times." for value, n in Counter(values).items() if n > 1]
