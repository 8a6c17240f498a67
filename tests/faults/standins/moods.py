import socket
import threading
from contextlib import contextmanager

from tests.faults import cases
from tests.faults.services import reserved

SLOW = 2


class Moods:
    """Deals each call its fault, or None, and counts those that it has dealt."""

    def __init__(self, name, faults, calm, trial):
        self._name, self._faults, self._fired = name, faults, trial.fired
        self._deck = cases.deal([*faults, *[None] * calm], trial.random(name))
        self._lock = threading.Lock()
        self.kinds = [f"{name}: {fault}" for fault in faults]

    def next(self):
        with self._lock:
            fault = next(self._deck)
        if fault:
            self._fired.add(f"{self._name}: {fault}")
        return self._faults.get(fault)


@contextmanager
def not_listening(server):
    server.shutdown()
    server.socket.close()
    with reserved(server.server_port):
        yield server.server_port
    server.socket = socket.create_server(server.server_address, backlog=512)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
