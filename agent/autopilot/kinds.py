"""A kind of card: what evidence is gathered for, and what a rule covers."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import count
from typing import NamedTuple, Self

from agent.models import Run
from agent.router.intents import ORDER_STATUS
from infrastructure.money import Money


class Kind(NamedTuple):
    path: str
    """What a workflow has earned says nothing of the model's own words, so they are kept apart."""
    intents: tuple[str, ...]
    tools: tuple[str, ...] = ()
    """Once for each call, or ten coupons would pass on the record of one."""
    currency: str = ""
    band: int = 0
    """The top of its band of amounts. Zero if it gives nothing back."""

    @classmethod
    def of(
        cls, path: str, intents: Iterable[str], tools: Iterable[str], stake: Money | None
    ) -> Self:
        money = (stake.currency, band_of(stake.amount)) if stake else ("", 0)
        return cls(path, tuple(sorted(set(intents))), tuple(sorted(tools)), *money)

    @classmethod
    def read(cls, key: str) -> Self:
        path, intents, tools, currency, band = key.split("|")
        return cls(path, tuple(intents.split()), tuple(tools.split()), currency, int(band))

    @property
    def key(self) -> str:
        names = (" ".join(self.intents), " ".join(self.tools))
        return "|".join([self.path, *names, self.currency, str(self.band)])

    @property
    def floor(self) -> int:
        """Its amounts are above this."""
        below = 0
        for top in _tops():
            if top >= self.band:
                break
            below = top
        return below


STATUS_REPLY = Kind(Run.Path.WORKFLOW.value, (ORDER_STATUS,))


def band_of(amount: Decimal) -> int:
    return next(top for top in _tops() if amount <= top)


def _tops() -> Iterator[int]:
    """25, 100, 250, 1,000 and so on without end, which suits the yen as well as the dollar."""
    for power in count():
        yield from (25 * 10**power, 100 * 10**power)
