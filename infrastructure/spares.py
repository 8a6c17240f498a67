"""Connections that are costly to make, and so are handed on from one thread to the next."""

from collections import deque
from contextlib import suppress
from time import monotonic
from typing import Generic, Protocol, TypeVar

IDLE_SECONDS = 3


class Closable(Protocol):
    def close(self) -> None: ...


Spare = TypeVar("Spare", bound=Closable)


class Spares(Generic[Spare]):
    """The last to be left is the next to be taken, so that those of a burst fall out of use."""

    def __init__(self) -> None:
        self._idle: deque[tuple[Spare, float]] = deque()

    def take(self) -> Spare | None:
        with suppress(IndexError):
            return self._idle.pop()[0]
        return None

    def leave(self, spare: Spare) -> None:
        self._idle.append((spare, now := monotonic()))
        with suppress(IndexError):  # Other threads have taken the rest.
            while now - self._idle[0][1] > IDLE_SECONDS:
                self._idle.popleft()[0].close()

    def close(self) -> None:
        while spare := self.take():
            spare.close()
