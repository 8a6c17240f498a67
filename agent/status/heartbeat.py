"""A worker process says that it is alive: in the database, and in a file for its supervisor."""

import logging
import os
import socket
import threading
import time
import uuid
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import timezone

from agent.models import Watch, Worker
from agent.status import watching
from infrastructure import doorbell

logger = logging.getLogger(__name__)

BEAT_SECONDS = 5


class Heart:
    def __init__(self) -> None:
        name = f"{socket.gethostname()}:{os.getpid()}"
        self._worker = Worker(pk=uuid.uuid4(), name=name, started_at=timezone.now())
        self._writing, self._has_stopped = threading.Lock(), False

    def beat_forever(self, file: Path | None) -> None:
        while True:
            try:
                self.beat(file)
            except (OperationalError, InterfaceError) as error:
                logger.warning("The heartbeat cannot reach the database: %s", error)
            except Exception:
                logger.exception("The heartbeat failed")  # No reason to stop the work as well.
            close_old_connections()
            time.sleep(BEAT_SECONDS)

    def beat(self, file: Path | None = None) -> None:
        worker = self._worker
        worker.reaches_broker = not settings.REDIS_URL or doorbell.reaches_redis()
        with self._writing:
            if self._has_stopped:
                return
            if worker._state.adding:
                Watch.objects.bulk_create([Watch(pk=1)], ignore_conflicts=True)
            worker.seen_at = timezone.now()
            worker.save()
        if file and worker.reaches_broker:
            file.touch()
        watching.check_if_due()

    def stop(self) -> None:
        with self._writing:
            self._has_stopped = True
            if not self._worker._state.adding:
                Worker.objects.filter(pk=self._worker.pk).delete()
