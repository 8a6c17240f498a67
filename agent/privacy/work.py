"""Erases a customer from runs, cards and what the assistant has learned."""

from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from agent.models import (
    Action,
    Case,
    Example,
    Lesson,
    Proposal,
    ReplyCheck,
    Rerun,
    RiskReview,
    Run,
    Step,
)
from agent.models.actions import ActionQuerySet
from agent.models.proposals import ProposalQuerySet
from agent.privacy import mentions, retention
from agent.privacy.holdings import Holdings, ids
from agent.proposals import upkeep
from agent.runs import lifecycle
from infrastructure import bulk
from infrastructure.money import ZERO
from infrastructure.refusals import Conflict
from tickets.changes import ERASED
from tickets.models import Inquiry, Notification

IMPERSONAL = ("order_number", "amount", "items", "ticket_id", "status", "kind", "priority")
"""The arguments that a kept action keeps."""


class Work:
    """Making one reads whatever has no index to find it by, so that `erase` need not."""

    def __init__(self, own: Holdings) -> None:
        self.own, names = own, own.marks.are_in
        loose = Action.objects.filter(order=None, proposal__inquiry=None)
        self.loose_actions = mentions.scan(loose, ["arguments", "preview", "error"], own.are_in)
        self.loose_actions |= ids(Action.objects.filter(key__in=own.tickets.values("key")))
        self.loose_actions |= own.openings
        named = mentions.scan(Lesson.objects.all(), ["text"], names)
        self.lessons = named | ids(Lesson.objects.filter(proposal__in=own.cards))
        self.examples = mentions.scan(Example.objects.all(), ["text"], names)
        self.examples |= ids(Example.objects.filter(inquiry__in=own.inquiries))
        self.other_runs = self._with_those_tied(self._that_read_of_them(named))

    def actions(self) -> ActionQuerySet:
        return Action.objects.filter(pk__in=self.own.actions | self.loose_actions)

    def cards(self) -> ProposalQuerySet:
        others = Proposal.objects.filter(pk__in=self.actions().values("proposal"))
        return Proposal.objects.filter(pk__in=ids(self.own.cards, others)).order_by("pk")

    def require_settled(self) -> None:
        """Money may be moving, and whoever has to settle that needs to know whose it is."""
        if action := self.actions().open().first():
            cause = _("An action on card #%(card)s is “%(status)s”. Settle it first.")
            values = {"card": action.proposal_id, "status": action.get_status_display()}
            raise Conflict("action_unsettled", cause % values)
        if card := self.cards().filter(status=Proposal.Status.EXECUTING).first():
            cause = _("Card #%(card)s is being carried out. Wait until it has finished.")
            raise Conflict("card_under_way", cause % {"card": card.pk})

    def hold(self) -> None:
        """In the usual order: inquiry, card, run, order."""
        self.other_runs = self._with_those_tied(self.other_runs)
        runs = Run.objects.filter(pk__in=self.other_runs)
        others = {*self.cards().values_list("inquiry"), *runs.values_list("inquiry")}
        inquiries = ids(self.own.inquiries) | {pk for (pk,) in others if pk}
        _lock(Inquiry.objects.filter(pk__in=inquiries))
        _lock(self.cards())
        _lock(Run.objects.filter(pk__in=self.other_runs | ids(self.own.runs)))
        _lock(self.own.orders)

    def erase(self) -> None:
        """What is left on their inquiries goes with those, and a worker then loses its lease."""
        own, cards, actions = self.own, self.cards(), self.actions()
        self._stop_others(cards.pending().exclude(pk__in=own.cards))
        Lesson.objects.filter(pk__in=self.lessons).delete()
        Lesson.objects.filter(proposal__in=own.cards).delete()
        Example.objects.filter(pk__in=self.examples).delete()
        Case.objects.filter(proposal__in=own.cards).delete()
        Action.objects.filter(run__in=own.runs, proposal=None).delete()
        urls = [reverse("card", args=[pk]) for pk in ids(own.cards)]
        Notification.objects.filter(inquiry=None, url__in=urls).delete()

        # Reports of refunds, ceilings and grants all count from these.
        is_money = Q(order__isnull=False) | Q(stake__gt=ZERO) | Q(grant__isnull=False)
        approved = own.cards.filter(status__in=[Proposal.Status.EXECUTED, Proposal.Status.FAILED])
        words = dict.fromkeys(("reply", "recipient", "replaced_reply", "reasoning", "reason"), "")
        approved.filter(pk__in=actions.filter(is_money).values("proposal")).update(
            inquiry=None, run=None, is_reply_held=False, **words
        )
        stay = ids(cards, Proposal.objects.filter(run__in=self.other_runs)) - ids(own.cards)
        Proposal.objects.filter(pk__in=stay, inquiry=None).update(reasoning="")
        mentions.redact(Proposal.objects.filter(pk__in=stay), words, own.marks)
        ReplyCheck.objects.filter(proposal__in=cards).update(objection="")
        RiskReview.objects.filter(proposal__in=cards).update(findings=[], opinion="")
        kept = actions.exclude(proposal__in=own.cards)
        changed = [self._without_them(action) for action in kept]
        bulk.update(Action, changed, ["arguments", "preview", "reference", "error"])
        self._clear(self.other_runs)

    def _that_read_of_them(self, lessons: set[int]) -> set[int]:
        """Staff's requests, alerts and schedules, and other customers' runs."""
        own, desks = self.own, Run.objects.filter(inquiry=None)
        found = mentions.scan(desks, ["instruction", "answer", "stop_detail"], own.marks.are_in)
        calls = Step.objects.filter(run__in=desks, kind=Step.Kind.TOOL)
        steps = mentions.scan(calls, ["sent", "answered"], own.are_in)
        if Lesson.objects.filter(pk__in=lessons, times_recalled__gt=0).exists():
            recalled = Step.objects.filter(kind=Step.Kind.MEMORY)
            steps |= mentions.scan(recalled, ["answered"], own.marks.are_in)
        return found | ids(Run.objects.filter(steps__in=steps))

    def _with_those_tied(self, found: set[int]) -> set[int]:
        own = self.own
        links = Inquiry.linked_orders.through.objects.filter(order__in=own.orders)
        found = found | ids(
            Run.objects.filter(review__proposal__in=self.cards()),
            Run.objects.filter(actions__in=self.actions()),
            Run.objects.filter(inquiry__in=links.values("inquiry")),
        )
        return (found | ids(Run.objects.filter(parent__in=found))) - ids(own.runs)

    def _stop_others(self, waiting: QuerySet[Proposal]) -> None:
        reason = gettext_noop("A customer whom it concerned has been erased.")
        for card in waiting:
            upkeep.close(card, Proposal.Status.STALE, reason=reason)
            lifecycle.hand_over(card.inquiry, card.own_run(), Run.Stop.STALE, reason)
        for run in Run.objects.working().filter(pk__in=self.other_runs):
            lifecycle.hand_over(run.inquiry, Run.objects.filter(pk=run.pk), Run.Stop.STALE, reason)

    def _without_them(self, action: Action) -> dict[str, Any]:
        arguments = {
            name: value if name in IMPERSONAL else ERASED
            for name, value in action.arguments.items()
        }
        removed_from, change = self.own.marks.removed_from, action.change.without_person()
        return {
            "id": action.pk,
            "arguments": removed_from(arguments, only=["items"]),
            "preview": removed_from(
                change.dump(), only=["name", "items", "public_title", "fingerprint"]
            ),
            "reference": removed_from(action.reference)[:200],
            "error": action.error and ERASED,
        }

    def _clear(self, pks: set[int]) -> None:
        runs = Run.objects.filter(pk__in=pks)
        retention.remove_traces(pks, Run.TraceGone.ERASED)
        Rerun.objects.filter(run__in=pks).delete()
        runs.exclude(answer="").update(answer=ERASED)
        mentions.redact(runs, ["instruction", "stop_detail", "progress"], self.own.marks)


def _lock(rows: QuerySet[Any]) -> None:
    list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))
