"""The broker only says that there is work. The work is a row, and a sweeper rings again."""

import logging
import threading
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

_answered_here = threading.Event()


def answer_here() -> None:
    """Say that this process has workers, so that the in-memory broker is worth ringing."""
    _answered_here.set()


def ring(task: str, pk: int) -> None:
    transaction.on_commit(partial(_send, task, pk))


def reaches_redis() -> bool:
    import redis  # A desk with its broker in memory never needs it.

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2) as broker:
            return bool(broker.ping())
    except redis.RedisError:
        return False


def _send(task: str, pk: int) -> None:
    if not (settings.REDIS_URL or _answered_here.is_set()):
        return
    try:
        current_app.send_task(task, args=[pk], ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker is unreachable; the sweeper will find %s: %s", task, error)
