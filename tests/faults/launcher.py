"""The `countersign` command, with task messages doubled and refused connections noted.

It listens to Celery's own signals, so it works on either broker and the product has no hook.
"""

import os
import random
import socket
import threading
from contextlib import suppress

from celery import current_app, signals
from kombu.exceptions import OperationalError

from countersign import cli

COPY = "copy-of-"
SHARE = 0.2
DELAYS = (0, 0, 0.05, 0.5, 6)
"""At once, so that the two race, and up to well after the first has ended."""

_random = random.Random(os.environ["FAULTS_SEED"])
_connect = socket.socket.connect


def note(line):
    with open(os.environ["FAULTS_JOURNAL"], "a") as journal:  # noqa: PTH123
        journal.write(f"{line}\n")


@signals.before_task_publish.connect
def double(sender, headers, body, **kwargs):
    if not headers["id"].startswith(COPY) and _random.random() < SHARE:
        threading.Timer(_random.choice(DELAYS), _send, [sender, body[0], headers["id"]]).start()


def _send(task, arguments, original):
    with suppress(OperationalError):
        current_app.send_task(task, arguments, task_id=COPY + original, ignore_result=True)


@signals.task_prerun.connect
def count(task_id, args, **kwargs):
    if task_id.startswith(COPY) and args:  # Sweeps are doubled too, but they are not counted.
        note("doubled")


def connect(self, address):
    try:
        _connect(self, address)
    except ConnectionRefusedError:
        note(f"refused {address[1]}")
        raise


if __name__ == "__main__":
    socket.socket.connect = connect
    cli.main()
