"""Who may approve a card. The page, the click and the execution all ask here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from accounts import roles
from accounts.models import Ability, Role, User
from agent.custom.changes import CustomCall
from agent.models import Action, AutopilotRule, Proposal
from agent.tools import TOOLS
from infrastructure.money import LIMIT, ZERO, Money
from infrastructure.refusals import Forbidden
from tickets.orders.changes import AddressChange, OrderChange


def require_decider(actor: User) -> None:
    if not actor.is_active:
        raise Forbidden("not_allowed", _("%s can no longer decide cards.") % actor)
    if actor.api_key and not actor.api_key.can_approve:
        raise Forbidden("key_cannot_approve", _("This API key was not made to decide proposals."))
    if actor.autopilot_rule:
        is_on = AutopilotRule.objects.on().filter(pk=actor.autopilot_rule).exists()
        if not (is_on and actor.can(Ability.ADMINISTER)):
            raise Forbidden("autopilot_off", _("Its autopilot rule was turned off or suspended."))


def require_approver(actor: User, proposal: Proposal, actions: Sequence[Action]) -> None:
    require_decider(actor)
    require_role(actor.role, proposal, actions)


def require_role(role: Role, proposal: Proposal, actions: Sequence[Action]) -> None:
    for name in dict.fromkeys(action.tool for action in actions):
        if not role.may_approve(name):
            cause = _("The %(role)s role may not approve “%(tool)s”.")
            raise Forbidden("not_allowed", cause % {"role": role, "tool": TOOLS.label(name)})
    if proposal.reply and Ability.APPROVE_REPLIES not in role.abilities:
        raise Forbidden("not_allowed", _("The %s role may not approve replies.") % role)
    if Ability.APPROVE_EXCEPTIONS not in role.abilities:
        for exception in exceptions(proposal, actions):
            cause = _("%(exception)s The %(role)s role may not approve that.")
            raise Forbidden("exception", cause % {"exception": exception, "role": role})
    for value in at_stake(actions):
        roles.require_ceiling(role, value)


def within_rights_of(actor: User) -> Q:
    """The waiting cards that `require_role` would let this person approve, for lists and counts."""
    role = actor.role
    beyond = ~Q(tool__in=role.approvable)
    if Ability.APPROVE_EXCEPTIONS not in role.abilities:
        beyond |= Q(is_exception=True)
    if not role.is_unlimited:
        beyond |= over(Money(amount, currency) for currency, amount in role.limits.items())
    can_reply = Q() if Ability.APPROVE_REPLIES in role.abilities else Q(reply="")
    return can_reply & has_no_action(beyond)


def over(limits: Iterable[Money]) -> Q:
    """Actions whose card has more at stake than one of these, or something in another currency."""
    within = Q(stake=ZERO)
    for limit in limits:
        within |= Q(currency=limit.currency, stake__lte=limit.amount)
    return ~within


def has_no_action(such: Q) -> Q:
    return Q(~Exists(Action.objects.filter(such, proposal=OuterRef("pk"), is_dropped=False)))


def weigh(proposal: Proposal, actions: Sequence[Action]) -> None:
    """Note on each action what approving it takes. The caller saves them."""
    stakes = {value.currency: value.amount for value in at_stake(actions)}
    for action in actions:
        action.is_exception = any(exceptions(proposal, [action]))
        action.currency = action.change.money.currency if action.change.money else ""
        action.stake = min(stakes.get(action.currency, ZERO), LIMIT - 1)


def weigh_again(proposal: Proposal) -> None:
    actions = proposal.live_actions()
    weigh(proposal, actions)
    Action.objects.bulk_update(actions, ["is_exception", "stake", "currency"])


def exceptions(proposal: Proposal, actions: Sequence[Action]) -> Iterator[str]:
    for action in actions:
        if action.change.exception:
            yield action.change.exception
        if isinstance(action.change, AddressChange) and not _is_from_owner(proposal, action):
            yield _("The new address comes from someone who is not proven to own the order.")


def _is_from_owner(proposal: Proposal, action: Action) -> bool:
    if proposal.inquiry is None or action.pk in proposal.confirmed:
        return True
    is_theirs = action.order and action.order.customer_id == proposal.inquiry.customer_id
    return bool(is_theirs) and all(message.is_verified for message in proposal.messages.all())


def given_back(actions: Iterable[Action]) -> list[Money]:
    return totals(action.change.money for action in actions)


def totals(sums: Iterable[Money | None]) -> list[Money]:
    by_currency: dict[str, Decimal] = defaultdict(Decimal)
    for money in filter(None, sums):
        by_currency[money.currency] += money.amount
    return [Money(amount, currency) for currency, amount in by_currency.items()]


def at_stake(actions: Sequence[Action]) -> list[Money]:
    return totals([*given_back(actions), *_given_back_before(actions)])


def _given_back_before(actions: Sequence[Action]) -> list[Money]:
    """Counted against the ceiling too, so that splitting a refund gains nothing."""
    changes = [action.change for action in reversed(actions) if action.change.money]
    orders = {c.before.id: c.before for c in changes if isinstance(c, OrderChange)}
    others = {c.recipient: c for c in changes if isinstance(c, CustomCall)}
    askers = {c.asker: c for c in changes if isinstance(c, CustomCall)}
    return [
        *(order.money(order.given_back) for order in orders.values()),
        *(Money(call.given_before, call.currency) for call in others.values()),
        *(Money(call.given_to_others, call.currency) for call in askers.values()),
    ]
