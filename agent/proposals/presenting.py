"""A card as one viewer sees it. `cards` fetches what it reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from accounts.models import User
from agent.approvals import urgency
from agent.high_risk import clearance
from agent.models import Action, Proposal
from agent.proposals.edits import RAISABLE
from agent.rights import approval
from agent.rights.staff import Staff
from agent.truth import cards as truth
from agent.truth.record import Record, Records
from infrastructure.money import Money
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
    earlier_tickets: list[int]
    """Those of its inquiry, if it would open another."""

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
        return customer_of(self.proposal)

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
        if numbers := ", ".join(f"#{number}" for number in self.earlier_tickets):
            found.append(
                _("Approving opens another ticket. This inquiry already has %s.") % numbers
            )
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


def customer_of(proposal: Proposal) -> int | None:
    if proposal.inquiry:
        return proposal.inquiry.customer_id
    customers = {action.order.customer_id for action in proposal.live_actions() if action.order}
    return customers.pop() if len(customers) == 1 else None
