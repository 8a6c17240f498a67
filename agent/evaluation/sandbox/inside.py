"""The sandbox's own side. It has no workers: a job calls `desk.work` for that."""

import json
import logging
import os
import shutil
import signal
import sqlite3
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from queue import SimpleQueue
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.utils.module_loading import import_string

from agent.evaluation.sandbox import copying
from agent.providers import client, spending
from agent.router import learning, lessons

logger = logging.getLogger(__name__)


class Parent:
    def __init__(self) -> None:
        self.orders: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self.calls: dict[str, threading.Event] = {}
        self.outages: list[str] = []
        self._speaking = threading.Lock()
        self._output, sys.stdout = sys.stdout, sys.stderr
        threading.Thread(target=self._listen, daemon=True).start()

    def say(self, **message: Any) -> None:
        line = json.dumps(message, cls=DjangoJSONEncoder)
        with self._speaking:
            try:
                print(line, file=self._output, flush=True)
            except BrokenPipeError:
                _vanish()

    @contextmanager
    def pay(self, provider: object, cost: Decimal, tokens: int) -> Iterator[spending.Bill]:
        """A call that is over the cap gets no answer: the parent ends this process."""
        call, bill = uuid.uuid4().hex, spending.Bill()
        self.calls[call] = threading.Event()
        self.say(call=call, cost=cost, tokens=tokens, is_over=False)
        self.calls[call].wait()
        try:
            yield bill
        except client.ModelFailed as failure:
            self.outages.append(str(failure))
            raise
        finally:
            self.say(call=call, cost=bill.cost, tokens=bill.tokens, is_over=True)

    def _listen(self) -> None:
        try:
            for message in map(json.loads, sys.stdin.buffer):
                if "allowed" in message:
                    self.calls[message["allowed"]].set()
                else:
                    self.orders.put(message)
        finally:
            _vanish()  # The pipe closes when the parent dies, however it dies.


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    parent = Parent()
    spending.pay_through(parent.pay)
    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
    call_command("createcachetable")
    copying.install(parent.orders.get())
    _warm_up()
    untouched = sqlite3.connect(":memory:")
    _database().backup(untouched)
    while True:
        parent.say(**_do(parent, **parent.orders.get()))
        untouched.backup(_database())


def _do(parent: Parent, job: str, given: Any) -> dict[str, Any]:
    parent.calls.clear()
    parent.outages.clear()
    function, result, error = import_string(job), None, ""
    began = time.monotonic()
    try:
        result = function(given)
    except Exception as raised:
        logger.exception("%s failed in the sandbox", job)
        error = "".join(traceback.format_exception_only(raised)).strip()[:1000]
    return {
        "result": result,
        "error": error,
        "outages": list(dict.fromkeys(parent.outages)),
        "model_calls": len(parent.calls),
        "duration_ms": (time.monotonic() - began) * 1000,
    }


def _warm_up() -> None:
    """So that the first job's time is its own."""
    learning.catch_up(learning.LONGEST_TRAINING)
    learning.best_for(lessons.current())
    if client.has_model() or client.has_small_model():
        import openai  # noqa: F401


def _database() -> sqlite3.Connection:
    connection.ensure_connection()
    database: sqlite3.Connection = connection.connection
    return database


def _vanish() -> None:
    shutil.rmtree(settings.DATA_DIR, ignore_errors=True)
    os._exit(0)
