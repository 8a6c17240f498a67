from collections import defaultdict
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

from infrastructure.spares import Spares

_for_file: dict[str, Spares[Connection]] = defaultdict(Spares)


class DatabaseWrapper(base.DatabaseWrapper):
    """A thread hands its connection on between pieces of work, as it does on PostgreSQL.

    Each holds the whole schema and a cache, which is too much to keep for each of hundreds of
    threads, and too slow to read again for each request.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        return self._spares.take() or super().get_new_connection(conn_params)

    def close_if_unusable_or_obsolete(self) -> None:
        if self.connection is None:
            return
        if self.in_atomic_block or not self.autocommit or self.connection.in_transaction:
            super().close_if_unusable_or_obsolete()
        else:
            idle, self.connection = self.connection, None
            self._spares.leave(idle)

    @property
    def _spares(self) -> Spares[Connection]:
        return _for_file[str(self.settings_dict["NAME"])]
