"""Whether each sum in a reply is in the record, or follows from it by plain arithmetic."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations, product

from agent.models import Action
from agent.truth import evidence
from agent.truth.record import Record
from infrastructure.amounts import amounts_in, possible_amounts
from tickets.orders.changes import Exchange, OrderChange, ReturnRequest

# Arithmetic is bounded, both for speed and because enough terms would add up to anything.
MOST_ADDED, MOST_SIGNED, NEIGHBOURS, LATEST_ORDERS = 8, 4, 4, 20

Sums = set[Decimal]


def invented(reply: str, record: Record) -> Decimal | None:
    named = amounts_in(reply)
    known, sources = {Decimal(0)}, _sources(record)
    while any(not readings & known for readings in named):
        if (more := next(sources, None)) is None:
            return _first_underived(named, known, _price_differences(record))
        known |= more
    return None


def _sources(record: Record) -> Iterator[Sums]:
    """The cheapest first."""
    yield _of_actions(record.actions)
    yield _of_actions([*record.done_here, *record.actions]) | _of_actions(record.done_to_orders)
    yield set(_of_orders(record))
    yield possible_amounts(f"{record.conversation}\n{record.found}\n{record.shop_words}")


def _of_actions(actions: Sequence[Action]) -> Sums:
    changes = [action.change for action in actions]
    found = {change.money.amount for change in changes if change.money}
    balances = []
    for change in changes:
        if isinstance(change, OrderChange):
            for state in (change.before, change.after):
                found |= {state.paid, state.refunded, state.refundable}
                found |= {value for line in state.lines for value in (line.unit_price, line.worth)}
            balances.append(_balance(change))
            found.add(abs(change.before.paid - balances[-1]))
    found |= {amount for each in evidence.of_actions(actions) for amount in each.amounts}
    return found | _totals(balances) | {abs(sum(balances, Decimal(0)))}


def _balance(change: OrderChange) -> Decimal:
    """In the customer's favour."""
    if isinstance(change, ReturnRequest):
        return change.due_back
    return -change.difference if isinstance(change, Exchange) else change.refund


def _of_orders(record: Record) -> Iterator[Decimal]:
    orders = record.orders_with("lines", "payments")
    for order in orders:
        yield from (order.total, order.paid, order.refunded, order.refundable)
        yield from (order.discount, order.tax, order.shipping, order.total - order.shipping)
        yield from (payment.amount for payment in order.payments.all())
        for line in order.lines.all():
            yield from (line.unit_price, line.total or line.unit_price * line.quantity)
    for order in orders[:LATEST_ORDERS]:
        lines = order.lines.all()
        yield from _totals([line.unit_price * line.quantity for line in lines])
        for line in lines:
            yield from (line.unit_price * n for n in range(min(line.quantity, MOST_ADDED)))
    yield from _totals([order.paid for order in orders])


def _price_differences(record: Record) -> Sums:
    """Between something that they bought and something that was looked up."""
    orders = record.orders_with("lines")[:LATEST_ORDERS]
    bought = [line.unit_price for order in orders for line in order.lines.all()][:100]
    prices = set().union(*amounts_in(record.found)[:1000])
    return {abs(price - paid) for price in prices for paid in bought}


def _first_underived(named: list[Sums], known: Sums, differences: Sums) -> Decimal | None:
    """A reply may show its working: it may add, subtract or round the sums nearby."""
    differences, known = differences - known, known | differences
    ordered = list({min(readings & known or readings): None for readings in named})
    for at, value in enumerate(ordered):
        if value not in known:
            near = ordered[max(0, at - MOST_ADDED) : at + NEIGHBOURS + 1]
            terms = [each for each in near if each in known]
            steps = [each for each in ordered[:at] if each in differences][-MOST_ADDED:]
            derived = chain(_totals(terms), _totals(steps), _signed_totals(terms + steps[-2:]))
            if value not in chain(map(round, terms), derived):
                return value
            known.add(value)
    return None


def _totals(values: Sequence[Decimal]) -> Sums:
    totals = {Decimal(0)}
    for value in values[:MOST_ADDED]:
        totals |= {total + value for total in totals}
    return set(map(abs, totals))


def _signed_totals(values: Sequence[Decimal]) -> Iterable[Decimal]:
    for count in range(2, MOST_SIGNED + 1):
        for first, *rest in combinations(values, count):
            for terms in product(*((value, -value) for value in rest)):
                yield abs(sum(terms, first))
