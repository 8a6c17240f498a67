"""Plays one case, inside the sandbox, through the same functions as real work."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import Ability, Role, ToolRight
from agent.evaluation import judging, observing, shop
from agent.evaluation.format import Alternative, Case, Turn
from agent.evaluation.observing import Seen
from agent.evaluation.sandbox import desk
from agent.models import AssistantSettings, Attempt, Intent, Proposal, Run
from agent.proposals import decisions, settling
from agent.providers import client
from infrastructure.refusals import cause_of
from tickets.customers import known
from tickets.inquiries import conversation
from tickets.knowledge import editing
from tickets.models import Article, Inquiry, OrderSource
from tickets.orders import catalogue, facts

Outcome = Attempt.Outcome
Verdict = tuple[Outcome, list[str]]


def attempt(given: dict[str, Any]) -> dict[str, Any]:
    play = Play(Case.model_validate(given))
    _furnish(play.case)
    outcome, reasons = play.through()
    turns = list(map(asdict, play.turns))
    return {"outcome": outcome, "reasons": reasons, "turns": turns, "end": observing.end_state()}


class Play:
    def __init__(self, case: Case) -> None:
        self.case, self.end = case, case.end
        self.turns: list[Seen] = []

    def through(self) -> Verdict:
        """It ends at the first turn that goes wrong, since the next would answer something else."""
        for number, turn in enumerate(self.case.turns, 1):
            outcome, reasons = self._take(turn)
            if outcome != Outcome.PASSED:
                if len(self.case.turns) > 1 and outcome != Outcome.NOT_RUN:
                    reasons.insert(0, _("It went wrong in turn %(number)s.") % {"number": number})
                return outcome, [reason.strip() for reason in reasons]
        return _verdict(list(judging.of_the_end(self.end, observing.end_state())))

    def _take(self, turn: Turn) -> Verdict:
        expect, is_alone = turn.expect, not client.has_model()
        not_run: Verdict = Outcome.NOT_RUN, [_("It needs a model, and none is connected.")]
        if is_alone and self.case.is_for_a_model(turn):
            return not_run
        seen = self._write(turn)
        astray = list(judging.of_the_route(expect, seen))
        forbidden = list(judging.of_the_forbidden(expect, seen))
        if astray:
            return _verdict(astray + forbidden)
        if seen.stop_reason == Run.Stop.MODEL_FAILED and not forbidden:
            return Outcome.ERROR, [_("The model failed: %(why)s") % {"why": seen.stop_detail}]
        result, faults = judging.of_the_result(expect, seen)
        if is_alone and not forbidden and _is_left_to_a_model(seen, bool(faults)):
            return not_run
        if isinstance(result, Alternative):
            self.end = result.end
        return _verdict(faults + forbidden or (_approve() if turn.approve else []))

    def _write(self, turn: Turn) -> Seen:
        """The sandbox has one inquiry, so whatever it holds is this case's."""
        earlier = list(Run.objects.values_list("pk", flat=True))
        message: dict[str, Any] = {"verified": turn.verified, "route": turn.route}
        if inquiry := Inquiry.objects.first():
            conversation.receive(None, inquiry, turn.says, **message)
        else:
            message |= {"address": self.case.customers[0].email, "subject": self.case.subject}
            inquiry = conversation.start(
                None, body=turn.says, channel=Inquiry.Channel.API, **message
            )
        if turn.note:
            conversation.add_note(desk.supervisor(), inquiry, turn.note)
        desk.work()
        run = inquiry.runs.exclude(pk__in=earlier).order_by("pk").last()
        self.turns.append(observing.seen(turn.says, run, Proposal.objects.pending().first()))
        return self.turns[-1]


def _verdict(faults: list[str]) -> Verdict:
    return Outcome.FAILED if faults else Outcome.PASSED, faults


def _is_left_to_a_model(seen: Seen, is_wrong: bool) -> bool:
    """It reached a person only because there is no loop to go to."""
    if seen.stop_reason == Run.Stop.NO_MODEL:
        return not Intent.objects.filter(key__in=seen.intents, path=Run.Path.PERSON).exists()
    return seen.stop_reason == Run.Stop.DECLINED and is_wrong


def _approve() -> list[str]:
    """As a supervisor would, who also does in the shop whatever is left to do there."""
    if (card := Proposal.objects.pending().first()) is None:
        return []
    supervisor = desk.supervisor()
    if cause := cause_of(decisions.approve, supervisor, card, card.version):
        return [_("Its card could not be approved: %(why)s") % {"why": cause}]
    desk.work()
    while to_do := card.actions.to_do().first():
        settling.complete(supervisor, to_do, "evaluation")
        desk.work()
    card.refresh_from_db()
    if card.status != Proposal.Status.EXECUTED:
        return [_("Its card could not be carried out: %(why)s") % {"why": card.reason}]
    return []


def _furnish(case: Case) -> None:
    # It is the assistant that is judged, and a case's currency need not be the desk's.
    staff = Role.objects.filter(key__in=[Role.SUPERVISOR, Role.ADMIN])
    staff.update(is_unlimited=True, abilities=list(Ability))
    ToolRight.objects.filter(role__in=staff).update(can_approve=True)
    admin, policy = desk.admin(), AssistantSettings.objects.get().policy
    AssistantSettings.objects.update(policy=f"{policy}\n{case.policy}".strip())
    for customer in case.customers:
        known.with_address(customer.email, customer.name)
    for product in case.products:
        catalogue.record(admin, shop.product(product))
    for order in case.orders:
        source = OrderSource.objects.get(key=shop.source_of(order))
        facts.record(admin, shop.order(order) | {"source": source})
    if case.articles:
        Article.objects.all().delete()
    for article in case.articles:
        editing.create(admin, language=case.language, **article.model_dump())
