"""Lets the web server answer what it has been asked and then fall silent, as waitress cannot."""

import time
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from waitress.task import WSGITask

from infrastructure import shutdown

IDLE_SECONDS = 0.5
"""A connection that was used more lately than this may have its next request on the way."""

sockets: dict[int, Any] = {}
"""Waitress's own map of its listeners and connections."""


class Task(WSGITask):
    def build_response_header(self) -> bytes:
        if shutdown.begun.is_set():
            self.set_close_on_finish()
        return super().build_response_header()


def stop_listening() -> None:
    for server in _all(BaseWSGIServer):
        # In the server's thread, and past its own `close`, which would also close this trigger.
        server.trigger.pull_trigger(lambda server=server: wasyncore.dispatcher.close(server))


def is_answering() -> bool:
    """Connections that are only being kept open do not count."""
    return bool(_all(BaseWSGIServer)) or any(map(_is_busy, _all(HTTPChannel)))


def _is_busy(channel: HTTPChannel) -> bool:
    is_recent = time.time() - channel.last_activity < IDLE_SECONDS
    return bool(channel.request or channel.requests or channel.total_outbufs_len or is_recent)


def _all(kind: type) -> list[Any]:
    return [each for each in list(sockets.values()) if isinstance(each, kind)]
