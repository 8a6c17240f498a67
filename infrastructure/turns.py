"""Hundreds of threads may wait on the network, but only a few compute or hold a connection."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# While some wait for PostgreSQL, another can compute. SQLite's work is this process's own.
_turns = threading.Semaphore(4 if connection.vendor == "postgresql" else 1)
_in_line: dict[object, object] = {}
_held: ContextVar[threading.Semaphore | None] = ContextVar("held", default=None)


def in_turn(work: Callable[[int], None], pk: int) -> None:
    """A backlog is rung for again, so work that is already in line does not join it twice."""
    place = object()
    if _in_line.setdefault((work, pk), place) is not place:
        return
    with taking(_turns):
        del _in_line[work, pk]
        work(pk)


def is_in_line(work: Callable[[int], None], pk: int) -> bool:
    return (work, pk) in _in_line


@contextmanager
def taking(turns: threading.Semaphore) -> Iterator[None]:
    """Hold one of these for the length of the block, except during its network calls."""
    with turns:
        token = _held.set(turns)
        try:
            yield
        finally:
            _held.reset(token)


@contextmanager
def network_call() -> Iterator[None]:
    """Give up the turn and the pooled connection for the length of the block."""
    if connection.in_atomic_block:
        raise RuntimeError("A transaction must not be held across a network call.")
    connection.close_if_unusable_or_obsolete()
    if turns := _held.get():
        turns.release()
    try:
        yield
    finally:
        if turns:
            turns.acquire()
