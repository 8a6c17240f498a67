import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import connection

TRIES, PATIENCE = 3, 2


class NotTimed(Exception):
    """The URL does not answer a plain GET. It holds the status."""


class Figures(NamedTuple):
    ms: float
    queries: int
    kilobytes: int


@dataclass
class Case:
    interface: str
    name: str
    act: Callable
    """Is timed. It takes what `prepare` gives, and returns the answer as text."""
    expecting: str
    """A pattern that only the real answer has."""
    prepare: Callable | None = None
    url_name: str = ""

    def measure(self, desk):
        """The median after one to warm up, unless that one took seconds."""
        if (first := self._once(desk)).ms > PATIENCE * 1000:
            return first
        tries = [self._once(desk) for _ in range(TRIES)]
        return tries[-1]._replace(ms=statistics.median(each.ms for each in tries))

    def _once(self, desk):
        arguments, queries = [self.prepare()] if self.prepare else [], []

        def counted(execute, *statement):
            queries.append(None)
            return execute(*statement)

        with connection.execute_wrapper(counted):
            began = time.process_time()
            answer = self.act(*arguments)
            ms = (time.process_time() - began) * 1000
        assert re.search(self.expecting, answer), f"{self.name} answered: {answer[-1000:]}"
        desk.work()
        return Figures(ms, len(queries), round(len(answer) / 1000))
