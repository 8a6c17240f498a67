"""Each kind of caller has its own threads, so that a flood of one does not queue up the others."""

from typing import Any

from waitress.task import ThreadedTaskDispatcher

FOR_PROGRAMS = ("/api/", "/mcp", "/webhooks/")
THREADS = {FOR_PROGRAMS: 8, ("/livez",): 1, ("",): 8}
"""By how the path begins. The probe must answer while all others wait for a database."""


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
