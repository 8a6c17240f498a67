from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple


class Spread(NamedTuple):
    median: int | None = None
    ninetieth: int | None = None


def spread_of(counts: Iterable[Sequence[int]]) -> Spread:
    """From values and how often each occurred. By nearest rank, so both are among the values."""
    ranked = sorted(map(tuple, counts))
    up_to = list(accumulate(n for _value, n in ranked))
    places = (bisect_left(up_to, ceil(up_to[-1] * tenths / 10)) for tenths in (5, 9) if ranked)
    return Spread(*(ranked[place][0] for place in places))
