import selectors
from math import inf
from time import monotonic
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool

TRUSTED_SECONDS = 1
SELECTOR = getattr(selectors, "PollSelector", selectors.SelectSelector)


class DatabaseWrapper(base.DatabaseWrapper):
    """One dead connection in the pool condemns them all, as the server has most likely restarted.

    The pool's own check sleeps twice as long after each that it finds, and so would time out with
    the server already back.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool and not _was_just_alive(connection):
            try:
                ConnectionPool.check_connection(connection)
            except OperationalError:
                self.pool.drain()
                self.pool.putconn(connection)
                return super().get_new_connection(conn_params)
        return connection

    def _close(self) -> None:
        if self.connection is not None:
            self.connection.returned_at = monotonic()
        super()._close()  # type: ignore[misc]


def _was_just_alive(connection: Any) -> bool:
    """Spares a busy process a round trip. A server that stops makes its sockets readable."""
    is_recent = monotonic() - getattr(connection, "returned_at", -inf) < TRUSTED_SECONDS
    if not is_recent or connection.closed:
        return False
    with SELECTOR() as selector:
        selector.register(connection, selectors.EVENT_READ)
        return not selector.select(0)
