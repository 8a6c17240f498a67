import re
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.db import connection

from accounts.models import AuditEntry
from benchmarks.features.measuring import Figures

TRIES, PATIENCE = 3, 2


class NotTimed(Exception):
    """The URL does not answer a plain GET. It holds the status."""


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
    records: str = ""
    """An event that the audit log must gain, by the time that the worker is done."""
    check: Callable | None = None
    """Takes what `prepare` gave, and fails unless the change was made."""

    is_a_process: bool = False
    """It starts one, which no earlier try can warm up."""

    def measure(self, desk):
        """The median after one to warm up, unless that one took seconds."""
        if (first := self._once(desk)).ms > PATIENCE * 1000 or self.is_a_process:
            return first
        tries = [self._once(desk) for _ in range(TRIES)]
        return tries[-1]._replace(ms=statistics.median(each.ms for each in tries))

    def _once(self, desk):
        arguments, queries = [self.prepare()] if self.prepare else [], []
        since = AuditEntry.objects.latest("pk").pk

        def counted(execute, *statement):
            queries.append(None)
            return execute(*statement)

        with connection.execute_wrapper(counted):
            began = self._processor_time()
            answer = self.act(*arguments)
            ms = (self._processor_time() - began) * 1000
        assert re.search(self.expecting, answer), f"{self.name} answered: {answer[-1000:]}"
        desk.work()
        if self.records:
            events = set(AuditEntry.objects.filter(pk__gt=since).values_list("event", flat=True))
            assert self.records in events, f"{self.name} recorded {events}: {answer[:1000]}"
        if self.check:
            self.check(*arguments)
        return Figures(ms, len(queries), round(len(answer) / 1000))

    def _processor_time(self):
        """With that of the process that it started."""
        others = resource.getrusage(resource.RUSAGE_CHILDREN)
        waited_for = others.ru_utime + others.ru_stime if self.is_a_process else 0
        return time.process_time() + waited_for
