"""Everything that a card shows, gathered for many cards in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db.models import Prefetch, Q, QuerySet, Subquery, prefetch_related_objects
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from accounts.models import Desk, User
from agent.approvals import urgency
from agent.high_risk import clearance
from agent.models import Action, AutopilotRule, Proposal
from agent.proposals.edits import RAISABLE
from agent.rights import approval
from agent.rights.staff import Staff
from agent.truth import cards as truth
from agent.truth.record import Record, Records
from infrastructure.money import Money
from infrastructure.prepared import Argument, fill, listed, prepared
from infrastructure.refusals import cause_of
from tickets.inquiries import conversation
from tickets.models import Inquiry, Order


@dataclass
class Card:
    proposal: Proposal
    viewer: User
    staff: Staff
    refunds_this_year: list[Money]
    records: Records
    rejections: list[str]
    predates_a_restore: bool

    @cached_property
    def actions(self) -> list[Action]:
        return self.proposal.live_actions()

    @property
    def done_before(self) -> list[Action]:
        return self.records.done_here[self.proposal.inquiry_id or 0]

    @property
    def dropped(self) -> list[Action]:
        return [action for action in self.proposal.actions.all() if action.is_dropped]

    @property
    def totals(self) -> list[Money]:
        return approval.given_back(self.actions)

    @property
    def customer_id(self) -> int | None:
        """Empty unless it is about exactly one."""
        return _customer_of(self.proposal)

    @property
    def wait(self) -> str:
        since = self.proposal.created_at
        if timezone.now() - since < timedelta(minutes=1):
            return _("Just arrived")
        return _("Waiting %(time)s") % {"time": timesince(since)}

    @property
    def refunded_this_year(self) -> list[Money]:
        return approval.totals(self.refunds_this_year)

    @cached_property
    def refusal(self) -> str:
        """Why this viewer may not approve it."""
        role = self.staff.roles[self.viewer.role_id]
        refusal = cause_of(approval.require_role, role, self.proposal, self.actions)
        if self.is_high_risk and not refusal:
            return cause_of(clearance.require_second_person, self.viewer, self.proposal)
        return refusal

    @property
    def is_high_risk(self) -> bool:
        return clearance.is_high_risk(self.actions)

    @property
    def tally(self) -> list[tuple[str, int]]:
        return Counter(action.get_status_display() for action in self.actions).most_common()

    @property
    def to_do_count(self) -> int:
        return sum(action.status == Action.Status.AWAITING_PERSON for action in self.actions)

    @property
    def reasons(self) -> list[str]:
        reasons = (action.arguments.get("reason") for action in self.actions)
        return list(dict.fromkeys(each for each in reasons if each and isinstance(each, str)))

    @property
    def warnings(self) -> list[str]:
        found = [action.change.exception for action in self.actions]
        found += [_("An earlier card here was rejected. %s") % why for why in self.rejections]
        if self.predates_a_restore:
            found.append(
                _(
                    "This was asked before the desk was restored from a backup, and may have been "
                    "dealt with already. Check the shop and the sent mail first."
                )
            )
        if self.proposal.inquiry and self.proposal.inquiry.status == Inquiry.Status.SPAM:
            found.append(_("This inquiry is marked as spam."))
        customer = self.proposal.inquiry and self.proposal.inquiry.customer
        if customer and customer.account_status != customer.AccountStatus.ACTIVE:
            status = customer.get_account_status_display().lower()
            found.append(_("This customer's account is %s.") % status)
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def approvers(self) -> list[User]:
        """The viewer first, and those who are away last."""
        able = self.staff.approvers_of(self.proposal)
        return sorted(able, key=lambda person: (person != self.viewer, person.is_away))

    @property
    def urgency(self) -> str:
        return urgency.reason_for(self.proposal)

    @cached_property
    def blocker(self) -> str:
        """Why nobody can approve it just now."""
        if cause := cause_of(conversation.require_live, self.proposal.inquiry):
            return cause
        for order in self._orders:
            if hasattr(order, "reservation"):
                return _("Another approved card is still being carried out on order %s.") % order
        if self.is_high_risk:
            return cause_of(clearance.require_ready, self.proposal, self.actions)
        return cause_of(truth.require_truthful, self.proposal, self.records)

    @property
    def can_overrule(self) -> bool:
        """Whether only an objection to the reply stands in this viewer's way."""
        objection = self.blocker and truth.objection_to(self.proposal, self.records)
        return bool(objection) and self.blocker == objection and not self.refusal

    @cached_property
    def doubts(self) -> list[str]:
        """Reasons to doubt that the request comes from whoever placed the order."""
        return [] if self.is_confirmed else list(self._doubts())

    @property
    def is_confirmed(self) -> bool:
        on_orders = {action.pk for action in self.actions if action.order_id}
        return bool(on_orders) and on_orders <= set(self.proposal.confirmed)

    @property
    def can_ask_to_confirm(self) -> bool:
        return bool(self.doubts) and any(order.customer_email for order in self._orders)

    @property
    def has_unread_words(self) -> bool:
        return any(m.pk > self.proposal.drafted_through for m in self.proposal.messages.all())

    @property
    def can_be_raised(self) -> bool:
        proposal = self.proposal
        has_content = bool(self.actions or proposal.reply)
        return has_content and proposal.status in RAISABLE and not proposal.is_raised_again

    @cached_property
    def imported_orders(self) -> list[Order]:
        """Those that it acts on or speaks of, and whose facts are only as fresh as a file."""
        proposal, orders = self.proposal, self._orders
        if not orders and proposal.inquiry:
            theirs = Record(proposal.inquiry, [], self.records, reply=proposal.reply).orders
            orders = [order for order in theirs if order.number.lstrip("#") in proposal.reply]
        return [order for order in orders if order.imported_at]

    @property
    def _orders(self) -> list[Order]:
        return list(
            {action.order_id: action.order for action in self.actions if action.order}.values()
        )

    def _doubts(self) -> Iterator[str]:
        inquiry = self.proposal.inquiry
        if inquiry is None:
            return
        if not all(message.is_verified for message in self.proposal.messages.all()):
            if inquiry.address:
                yield _("Unverified sender: anyone could have written as %s.") % inquiry.address
            else:
                yield _("Unverified: nobody has proved who this customer is.")
        for order in self._orders:
            if order.customer_id != inquiry.customer_id:
                yield _("Order %s is not this customer's. Staff linked it.") % order


def for_viewer(viewer: User, rows: QuerySet[Proposal]) -> list[Card]:
    return in_order(viewer, list(rows.values_list("pk", flat=True)))


def in_order(viewer: User, ids: list[int]) -> list[Card]:
    if not ids:
        return []
    proposals = sorted(_proposals(*ids), key=lambda proposal: ids.index(proposal.pk))
    waiting = [proposal for proposal in proposals if proposal.is_pending]
    nameless = [p.inquiry.customer for p in proposals if p.inquiry and not p.inquiry.customer.name]
    _give_actions(proposals)
    prefetch_related_objects(waiting, "messages__attachments", "inquiry__mailbox")
    prefetch_related_objects(nameless, "contacts")
    by_autopilot = [proposal for proposal in proposals if proposal.autopilot_rule_id]
    if by_autopilot:
        rules = AutopilotRule.objects.select_related("turned_on_by")
        prefetch_related_objects(by_autopilot, Prefetch("autopilot_rule", rules))
    staff = Staff()
    refunds = _refunds_this_year(waiting) if waiting else {}
    rejections = _rejections(waiting) if waiting else {}
    older = _before_the_restore(waiting) if waiting else set()
    records = Records(proposal.inquiry for proposal in waiting if proposal.inquiry)
    return [
        Card(
            proposal,
            viewer,
            staff,
            refunds.get(_customer_of(proposal), []),
            records,
            rejections.get(proposal.inquiry_id, []),
            proposal.pk in older,
        )
        for proposal in proposals
    ]


def _give_actions(proposals: list[Proposal]) -> None:
    found = _actions(*(proposal.pk for proposal in proposals))
    for proposal in proposals:
        fill(proposal.actions, [action for action in found if action.proposal_id == proposal.pk])


@prepared
def _actions(*proposals: Argument) -> QuerySet[Action]:
    actions = Action.objects.filter(proposal__in=listed(proposals))
    return actions.select_related("order__reservation", "owner")


@prepared
def _proposals(*ids: Argument) -> QuerySet[Any]:
    related = ("inquiry__customer", "requester", "decided_by", "review", "reply_check", "api_key")
    cards = Proposal.objects.filter(pk__in=listed(ids)).select_related(*related)
    return cards.annotate(restored_at=Subquery(Desk.objects.values("restored_at")))


def _before_the_restore(proposals: list[Any]) -> set[int]:
    """Also those for mail that was fetched again afterwards."""
    if (then := proposals[0].restored_at) is None:
        return set()
    older = Proposal.objects.filter(
        Q(created_at__lt=then)
        | Q(run__created_at__lt=then)
        | Q(messages__created_at__lt=then)
        | Q(messages__incoming__received_at__lt=then),
        pk__in=[proposal.pk for proposal in proposals],
    )
    return set(older.values_list("pk", flat=True))


def _customer_of(proposal: Proposal) -> int | None:
    if proposal.inquiry:
        return proposal.inquiry.customer_id
    customers = {action.order.customer_id for action in proposal.live_actions() if action.order}
    return customers.pop() if len(customers) == 1 else None


def _refunds_this_year(proposals: list[Proposal]) -> dict[int | None, list[Money]]:
    orders = Order.objects.filter(
        customer__in={_customer_of(proposal) for proposal in proposals} - {None},
        refunded_at__gt=timezone.now() - timedelta(days=365),
    )
    refunds: dict[int | None, list[Money]] = defaultdict(list)
    for customer, amount, currency in orders.values_list("customer", "refunded", "currency"):
        refunds[customer].append(Money(amount, currency))
    return refunds


def _rejections(proposals: list[Proposal]) -> dict[int | None, list[str]]:
    inquiries = [proposal.inquiry_id for proposal in proposals if proposal.inquiry_id]
    rejected = Proposal.objects.filter(inquiry__in=inquiries, status=Proposal.Status.REJECTED)
    reasons: dict[int | None, list[str]] = defaultdict(list)
    for inquiry_id, reason in rejected.values_list("inquiry", "reason"):
        reasons[inquiry_id].append(reason)
    return reasons
