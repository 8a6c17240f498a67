"""Lets a fault strike at the worst time: while a worker waits for a stand-in's answer."""

import threading
from collections import Counter
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from tests.support.waiting import PATIENCE

MODEL, SHOP, MAIL = "in a model call", "after the shop acted", "after the mail was taken"


class Moments:
    def __init__(self):
        self._traps = {}

    def reach(self, moment, port):
        """A stand-in calls this before it answers the caller on `port`."""
        if trap := self._traps.pop(moment, None):
            callers, released = trap
            callers.put(port)
            released.wait(2 * PATIENCE)

    @contextmanager
    def caught(self, moment, within):
        """Yields the port of a caller, whose answer is held back meanwhile. None if none came."""
        callers, released = self._traps[moment] = SimpleQueue(), threading.Event()
        try:
            try:
                port = callers.get(timeout=within)
            except Empty:
                port = None
            yield port
        finally:
            self._traps.pop(moment, None)
            released.set()


class Tally(Counter):
    _lock = threading.Lock()

    def add(self, name, count=1):
        with self._lock:
            self[name] += count
