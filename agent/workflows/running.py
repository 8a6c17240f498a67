"""Runs the workflows for a route, and carries on where one had asked the customer something."""

from collections.abc import Callable
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agent.events import alerts
from agent.models import Intent, Proposal, Run, Schedule
from agent.proposals.drafts import Reply
from agent.providers import client
from agent.router import intents, wording
from agent.router.routing import Route
from agent.runs.work import Work
from agent.workflows import events, orders, refunds, replies, returns, status, talk, tickets
from agent.workflows.case import Ask, Case, Progress
from infrastructure.prepared import Argument, prepared
from tickets.inquiries import reading
from tickets.models import Inquiry, Ticket

WORKFLOWS: dict[str, Callable[[Case], None]] = {
    intents.ORDER_STATUS: status.order_status,
    intents.CANCEL_ORDER: orders.cancel,
    intents.REFUND: refunds.refund,
    intents.RETURN_OR_EXCHANGE: returns.return_or_exchange,
    intents.CHANGE_ADDRESS: orders.new_address,
    intents.TECHNICAL_FAULT: tickets.technical_fault,
    intents.COMPLAINT: tickets.complaint,
    intents.QUESTION: talk.question,
    intents.WANTS_HUMAN: talk.wants_human,
    intents.OTHER: talk.greeting,
}
FOR_EVENTS: dict[str, Callable[[Work], str]] = {
    alerts.WORKFLOW: events.incident,
    Schedule.Job.CHASE_UNSHIPPED: events.chase_unshipped,
}
SHORT_ANSWER = 200


def in_context(work: Work, inquiry: Inquiry, route: Route) -> Route:
    """Words that say little alone may answer a workflow's question, or follow up on a ticket."""
    if work.run.path or route.takes_back:
        return route
    words, progress = work.draft.new_words(), _progress(work, inquiry)
    if _is_greeting(inquiry, route, words):
        return replace(route, path=Run.Path.WORKFLOW, reason=_("It does not say what they need."))
    if set(progress.asking) - {intents.OTHER} and _is_answer(route, progress, words):
        wanted, reason = progress.asking, _("It answers the question that a workflow asked.")
    elif route.intents == [intents.OTHER] and _is_follow_up(inquiry, words):
        wanted, reason = [intents.TECHNICAL_FAULT], _("It follows up on an open ticket.")
    else:
        return route
    if Intent.objects.filter(key__in=wanted).exclude(path=Run.Path.WORKFLOW).exists():
        return route
    return replace(route, intents=wanted, path=Run.Path.WORKFLOW, reason=reason)


def run(work: Work, inquiry: Inquiry, wanted: list[str]) -> Reply:
    earlier = _progress(work, inquiry)
    new = [reading.new_part(text) for text in work.draft.new_words()]
    is_answer = bool(set(earlier.asking) & set(wanted))
    progress = _carried_on(work, earlier, wanted, new, is_answer=is_answer)
    answer = "\n".join(new) if is_answer else ""
    for intent in wanted:
        case = Case(work, inquiry, intent, wanted, progress, earlier, answer)
        try:
            WORKFLOWS[intent](case)
        except Ask as question:
            case.say(question.key, **question.values)
            progress.asking.append(intent)
            progress.asked.append(question.key)
    return _reply(work, inquiry, progress, earlier)


def _carried_on(
    work: Work, earlier: Progress, wanted: list[str], new: list[str], *, is_answer: bool
) -> Progress:
    """An answer goes on from the earlier words, and a waiting card keeps its other sentences."""
    has_card = bool(work.draft.carried)
    return Progress(
        words=[*earlier.words, *new] if is_answer else new,
        asked=earlier.asked if is_answer else [],
        said={i: parts for i, parts in earlier.said.items() if has_card and i not in wanted},
        stays_open=earlier.stays_open and (is_answer or has_card),
    )


def _reply(work: Work, inquiry: Inquiry, progress: Progress, earlier: Progress) -> Reply:
    draft = work.draft
    is_unchanged = (
        draft.carried and draft.actions == draft.carried and progress.said == earlier.said
    )
    if is_unchanged and draft.card and draft.card.reply:
        return Reply(draft.card.reply, draft.card.reasoning, earlier.model_dump())  # Edits stay.
    parts = dict.fromkeys(part for said in progress.said.values() for part in said)
    text = replies.compose(inquiry, draft.actions, after=list(parts))
    return Reply(text, progress=progress.model_dump())


def _progress(work: Work, inquiry: Inquiry) -> Progress:
    """Of the card whose words the customer is answering: the waiting one, or the last one sent."""
    card = work.draft.card if work.draft.carried else None
    if card is None:
        card = _last_executed.first(inquiry.pk)
    return Progress.model_validate((card and card.run and card.run.progress) or {})


@prepared
def _last_executed(inquiry: Argument) -> QuerySet[Proposal]:
    executed = Proposal.objects.filter(inquiry=inquiry, status=Proposal.Status.EXECUTED)
    return executed.order_by("-pk")[:1]


def _is_answer(route: Route, progress: Progress, words: list[str]) -> bool:
    """Unless it is plainly a new request. "A replacement, please" answers the offer of one."""
    if not any(words):  # Only files, which no workflow can read.
        return "ask_photo" in progress.asked
    others = set(route.intents) - {*progress.asking, intents.OTHER, intents.QUESTION}
    if "offer_replacement" in progress.asked:
        others.discard(intents.RETURN_OR_EXCHANGE)
    if sum(len(reading.new_part(text)) for text in words) < SHORT_ANSWER:
        # A bare order number or address looks like these to the router.
        others -= {intents.ORDER_STATUS, intents.CHANGE_ADDRESS, intents.TECHNICAL_FAULT}
    return not others


def _is_greeting(inquiry: Inquiry, route: Route, words: list[str]) -> bool:
    """Later in a conversation, "hello?" chases an answer. A model can greet for itself."""
    if (
        client.has_model()
        or route.intents != [intents.OTHER]
        or not all(map(wording.only_calls, words))
    ):
        return False
    is_for_a_person = Intent.objects.filter(key=intents.OTHER, path=Run.Path.PERSON)
    return inquiry.messages.count() == len(words) and not is_for_a_person.exists()


def _is_follow_up(inquiry: Inquiry, words: list[str]) -> bool:
    is_news = any(map(wording.follows_up, words)) or not client.has_model()
    faults = inquiry.tickets.exclude(status=Ticket.Status.RESOLVED)
    return is_news and all(map(str.strip, words)) and faults.exists()
