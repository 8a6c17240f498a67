"""What calls cost, in US dollars, and the cap on a day's total. Days are in UTC."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from agent.models import Provider, Spending
from agent.providers.answers import ModelFailed

NOTHING, SMALLEST = Decimal(0), Decimal("1e-8")


@dataclass
class Bill:
    cost: Decimal = NOTHING
    tokens: int = 0


Payer = Callable[[Provider, Decimal, int], AbstractContextManager[Bill]]
_payer: Payer | None = None


def cost_of(provider: Provider, small: bool, prompt: int, cached: int, completion: int) -> Decimal:
    fresh, reused, written = (
        (provider.small_input_price, provider.small_cached_price, provider.small_output_price)
        if small
        else (provider.input_price, provider.cached_price, provider.output_price)
    )
    counts = [(prompt - cached, fresh), (cached, fresh if reused is None else reused)]
    total = sum((n * (price or NOTHING) for n, price in [*counts, (completion, written)]), NOTHING)
    return (total / 10**6).quantize(SMALLEST)


def format_cost(cost: Decimal) -> str:
    if 0 < cost < Decimal("0.0001"):
        return "<$0.0001"
    return f"${cost:,.2f}" if cost >= 1 or cost == round(cost, 2) else f"${cost:.4f}"


def today() -> Decimal:
    return Spending.objects.filter(day=_day()).values_list("cost", flat=True).first() or NOTHING


def pay(provider: Provider, cost: Decimal, tokens: int) -> AbstractContextManager[Bill]:
    """For a call that is expected to take this much."""
    return _payer(provider, cost, tokens) if _payer else within_cap(provider, cost)


def pay_through(payer: Payer) -> None:
    """In a sandbox, whose own database is thrown away, the real desk keeps the account."""
    global _payer
    _payer = payer


@contextmanager
def within_cap(provider: Provider, estimate: Decimal = SMALLEST) -> Iterator[Bill]:
    """The estimate is set aside first, so that calls made side by side cannot all slip under."""
    day, bill, held = _day(), Bill(), NOTHING
    if provider.daily_cap is not None:
        held = max(estimate, SMALLEST)
        if not _add(day, held, cost__lte=provider.daily_cap - held):
            cap = format_cost(provider.daily_cap)
            raise ModelFailed(_("Today's spending cap of %s has been reached.") % cap)
    try:
        yield bill
    finally:
        if bill.cost != held:
            _add(day, bill.cost - held)


def _day() -> date:
    return timezone.now().date()


def _add(day: date, amount: Decimal, **condition: Decimal) -> bool:
    row = Spending.objects.filter(day=day, **condition)
    if row.update(cost=F("cost") + amount):
        return True
    Spending.objects.bulk_create([Spending(day=day)], ignore_conflicts=True)
    return bool(row.update(cost=F("cost") + amount))
