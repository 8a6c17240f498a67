from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    """One dead connection in the pool condemns them all, as the server has most likely restarted.

    The pool's own check sleeps twice as long after each that it finds, and so would time out with
    the server already back.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                ConnectionPool.check_connection(connection)
            except OperationalError:
                self.pool.drain()
                self.pool.putconn(connection)
                return super().get_new_connection(conn_params)
        return connection
