"""The sandbox asks before each model call, and the desk pays for it out of its own daily cap."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.translation import gettext as _

from agent.models import Provider
from agent.providers import client, spending
from agent.providers.spending import Bill

SHARE_OF_THE_DAY = Decimal("0.8")
"""The rest of the daily cap is kept for live inquiries."""


class Capped(Exception):
    pass


@dataclass
class Budget:
    most_cost: Decimal
    most_tokens: int
    """Holds where prices are unknown, and every call seems free."""
    cost: Decimal = Decimal(0)
    tokens: int = 0
    _under_way: dict[str, tuple[ExitStack, Bill]] = field(default_factory=dict)

    def allow(self, call: str, cost: Decimal, tokens: int) -> None:
        """The estimate counts as spent until `settle` knows better."""
        if self.cost + cost > self.most_cost:
            cause = _("The next call would pass the cap of %(cost)s.")
            raise Capped(cause % {"cost": client.format_cost(self.most_cost)})
        if self.tokens + tokens > self.most_tokens:
            cause = _("The next call would pass the cap of %(tokens)s tokens.")
            raise Capped(cause % {"tokens": f"{self.most_tokens:,}"})
        provider, held = Provider.current(), ExitStack()
        if provider.daily_cap is not None:
            provider.daily_cap *= SHARE_OF_THE_DAY
        try:
            bill = held.enter_context(spending.within_cap(provider, cost))
        except client.ModelFailed:
            raise Capped(_("The rest of today's spending cap is kept for customers.")) from None
        self._under_way[call] = held, bill
        self._charge(bill, cost, tokens)

    def settle(self, call: str, cost: Decimal, tokens: int) -> None:
        held, bill = self._under_way.pop(call)
        with held:
            self._charge(bill, cost, tokens)

    def close(self) -> None:
        """A call that was cut off may well be billed, so its estimate stands."""
        while self._under_way:
            _call, (held, _bill) = self._under_way.popitem()
            held.close()

    def _charge(self, bill: Bill, cost: Decimal, tokens: int) -> None:
        self.cost += cost - bill.cost
        self.tokens += tokens - bill.tokens
        bill.cost, bill.tokens = cost, tokens
