"""Compares work with other work on the same machine, so that its speed does not matter."""

import gc
import time
from functools import cache
from itertools import count

PIECES, TRIES = 16, 5

_endings = count()


def outgrows(read, unit, size, start="", times=4):
    """Whether `unit`, repeated to this size, takes so many times longer whole than in pieces.

    Linear work takes as long either way, and a square sixteen times as long. A square shows on
    every try, which a busy moment or a first import does not.
    """

    def text(length):
        ending = "".join(chr(ord("q") + int(digit)) for digit in str(next(_endings)))
        return f"{start}{unit * (length // len(unit))}{ending}"  # No cache has seen it.

    def is_slower_whole():
        whole = _seconds(read, [text(size)])
        pieces = [text(size // PIECES) for _piece in range(PIECES)]
        return whole > _noticeable() and whole > times * _seconds(read, pieces)

    return all(is_slower_whole() for _try in range(TRIES))


@cache
def _noticeable():
    """A few hundredths of a second on a usual machine. Less work than this stalls nothing."""
    return min(_seconds(str, range(400_000)) for _try in range(TRIES))


def _seconds(work, values):
    """Of this thread's own work, so that a busy machine changes little."""
    gc.disable()
    try:
        started = time.thread_time()
        for value in values:
            work(value)
        return time.thread_time() - started
    finally:
        gc.enable()
