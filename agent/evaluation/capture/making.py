"""Turns a run into a case: its conversation and orders as they stood, with stand-ins for people."""

from typing import Any

import tomli_w
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.evaluation import library
from agent.evaluation.capture import keeping, shop
from agent.evaluation.capture.stand_ins import Known, StandIns
from agent.evaluation.capture.verdicts import Kind, Verdict
from agent.models import Action, Proposal, Run
from agent.whatif.past import Past
from infrastructure.refusals import Refusal
from tickets.models import Contact, Inquiry, Message, Variant

MOST_TURNS, MOST_CHARACTERS = 20, 50_000


def from_run(actor: User, run: Run) -> str:
    """The case's name. One that was made before is left alone, since it may have been edited."""
    audit.require(actor, Ability.OVERSEE)
    inquiry, past = _source(run)
    verdict = Verdict.on(run, past.record)
    name = f"run-{run.pk}-{verdict.kind}"
    if name not in library.files():
        remarks = [verdict.kind.label, *_omissions(past)]
        case = tomli_w.dumps(_case(run, inquiry, past, verdict), multiline_strings=True)
        keeping.add(actor, name, "".join(f"# {each}\n" for each in remarks) + case, run)
    return name


def _source(run: Run) -> tuple[Inquiry, Past]:
    if run.inquiry is None:
        cause = _("A case is a conversation with a customer, and this run had none.")
    elif run.trace_gone:
        cause = run.get_trace_gone_display()
    elif run.is_working:
        cause = _("This run is still working. Try again when it has finished.")
    elif run.instruction and run.trigger != Run.Trigger.REJECTION:
        cause = _("This run followed an instruction from staff, which a case cannot hold.")
    elif (past := Past.of(run)) is None:
        cause = _("This run was interrupted, so there is no record of what it began from.")
    else:
        return run.inquiry, past
    raise Refusal("not_a_case", cause)


def _case(run: Run, inquiry: Inquiry, past: Past, verdict: Verdict) -> dict[str, Any]:
    said = _said(past)
    [then] = past.record.facts["inquiry"]
    known = _known(inquiry, past, verdict)
    written = [message.body for message, _was_answered in said]
    hide = StandIns(known, [then["subject"], *written, past.record.reply, verdict.reply])
    email = hide.email(then["address"])
    turns: list[dict[str, Any]] = [
        {"says": hide.text(message.body), "verified": message.is_verified, "approve": was_answered}
        for message, was_answered in said
    ]
    if past.record.facts["path"] == Run.Path.AGENT and run.trigger == Run.Trigger.MESSAGE:
        turns[-1]["route"] = "agent"
    turns[-1]["expect"] = verdict.expectation(known.references, hide)
    parts = {
        "orders": [shop.order(each, past.began_at, email, hide) for each in past.orders],
        "products": shop.products(past, hide),
    }
    return {
        "title": " ".join(hide.text(then["subject"] or written[-1]).split())[:80],
        "kind": "normal" if verdict.kind == Kind.APPROVED else "edge",
        "language": "zh" if inquiry.language == "zh" else "en",
        "needs_model": run.path == Run.Path.AGENT,
        "subject": hide.text(said[0][0].subject)[:200],
        "customers": [{"email": email, "name": hide.text(inquiry.customer.name)[:200]}],
        **{name: rows for name, rows in parts.items() if rows},
        "turns": turns,
    }


def _said(past: Past) -> list[tuple[Message, bool]]:
    """The customer's messages, each with whether a reply came before their next.

    Those that were acted on already are left out, since the orders show what came of them.
    """
    done = [each for each in past.rows("actions", Action) if each.status == Action.Status.DONE]
    cards = {each.proposal_id for each in done}
    settled = (each.drafted_through for each in past.rows("cards", Proposal) if each.pk in cards)
    messages = past.messages.filter(pk__gt=max(settled, default=0), is_thanks=False)
    thread = list(messages.exclude(kind=Message.Kind.NOTE))
    said = [
        (message, after is not None and after.kind == Message.Kind.REPLY)
        for message, after in zip(thread, [*thread[1:], None], strict=False)
        if message.kind == Message.Kind.CUSTOMER and message.body.strip()
    ][-MOST_TURNS:]
    if not said:
        raise Refusal("not_a_case", _("The customer had written nothing for this run to answer."))
    if sum(len(message.body) for message, _was_answered in said) > MOST_CHARACTERS:
        raise Refusal("not_a_case", _("This conversation is too long to be a case."))
    return said


def _known(inquiry: Inquiry, past: Past, verdict: Verdict) -> Known:
    known = Known(names=[inquiry.customer.name, past.record.facts["customer"][0]["name"]])
    lists = {Contact.Kind.EMAIL.value: known.emails, Contact.Kind.PHONE.value: known.phones}
    for contact in inquiry.customer.contacts.all():
        lists.get(contact.kind, known.names).append(contact.value)
    for order, lines, parcels in past.orders:
        known.emails.append(order.customer_email)
        known.addresses += [order.address_text, *order.done_here.get("old_addresses", [])]
        if isinstance(order.shipping_address, dict):
            known.names += [text for key, text in order.shipping_address.items() if "name" in key]
        known.references += filter(None, [order.number, *(p.tracking_number for p in parcels)])
        known.kept += [line.sku for line in lines]
    known.kept += [variant.sku for variant in past.rows("variants", Variant)]
    known.addresses += [str(each.arguments.get("address", "")) for each in verdict.actions]
    return known


def _omissions(past: Past) -> list[str]:
    lines = [line for each in past.orders for line in each.lines]
    if any(line.given_back or line.returning or line.returned for line in lines):
        return [_("Some items had been returned or made good before. Only the money is shown.")]
    return []
