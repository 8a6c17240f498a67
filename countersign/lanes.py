"""Each kind of caller has its own threads, so that a flood of one does not queue up the others."""

from contextlib import nullcontext
from threading import Semaphore
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.task import ThreadedTaskDispatcher

from infrastructure import turns

FOR_PROGRAMS = ("/api/", "/mcp", "/webhooks/")
THREADS = {FOR_PROGRAMS: 8, ("/livez",): 1, ("",): 8}
"""By how the path begins. The probe must answer while all others wait for a database."""
PROGRAMS_AT_WORK = 2
"""Threads share one interpreter, so each more that computes slows every page."""


class Dispatcher(ThreadedTaskDispatcher):
    def __init__(self) -> None:
        super().__init__()
        self._lanes = {paths: ThreadedTaskDispatcher() for paths in THREADS}
        for paths, lane in self._lanes.items():
            lane.set_thread_count(THREADS[paths])

    def add_task(self, channel: Any) -> None:
        path = getattr(channel.requests[0], "path", "")  # A request that made no sense has none.
        lane = next(lane for paths, lane in self._lanes.items() if path.startswith(paths))
        lane.add_task(channel)


def with_turns(application: WSGIApplication) -> WSGIApplication:
    for_programs = Semaphore(PROGRAMS_AT_WORK)

    def answer(environ: dict[str, Any], start_response: Any) -> Any:
        is_program = environ["PATH_INFO"].startswith(FOR_PROGRAMS)
        with turns.taking(for_programs) if is_program else nullcontext():
            return application(environ, start_response)

    return answer
