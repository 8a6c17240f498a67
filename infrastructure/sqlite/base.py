import time
from collections import defaultdict, deque
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

IDLE_SECONDS = 5
_spares: dict[str, deque[tuple[Connection, float]]] = defaultdict(deque)
"""For each file, with the time since when each has been idle. The last is the next to be used."""


class DatabaseWrapper(base.DatabaseWrapper):
    """A thread hands its connection on between pieces of work, as it does on PostgreSQL.

    Each holds the whole schema and a cache, which is too much to keep for each of hundreds of
    threads, and too slow to read again for each request.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return self._spare.pop()[0]
        except IndexError:
            return super().get_new_connection(conn_params)

    def close_if_unusable_or_obsolete(self) -> None:
        if self.connection is None:
            return
        if self.in_atomic_block or not self.autocommit or self.connection.in_transaction:
            super().close_if_unusable_or_obsolete()
        else:
            idle, self.connection = self.connection, None
            self._spare.append((idle, now := time.monotonic()))
            with suppress(IndexError):  # Another thread has taken it.
                if now - self._spare[0][1] > IDLE_SECONDS:
                    self._spare.popleft()[0].close()

    @property
    def _spare(self) -> deque[tuple[Connection, float]]:
        return _spares[str(self.settings_dict["NAME"])]
