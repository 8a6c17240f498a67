"""How a process stops: it starts nothing new, finishes what must not be cut, and leaves nothing.

It ends without unwinding its threads, of which hundreds may be waiting on a model. So whatever
would outlive it, such as a child or a folder of customers' data, is made here.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

SECONDS = 45
"""Longer than a tool, a shop or a mail server is given to answer."""

begun = threading.Event()

_lock = threading.RLock()
_under_way: set[object] = set()
_undoings: list[Callable[[], None]] = []


@contextmanager
def waited_for() -> Iterator[None]:
    """Look at `begun` inside the block, so that work is either seen or never started."""
    _under_way.add(token := object())
    try:
        yield
    finally:
        _under_way.discard(token)


def is_waiting() -> bool:
    return bool(_under_way)


@contextmanager
def child(command: list[Any], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """It is killed when the block ends. With `start_new_session`, so is all that it started."""
    with _lock:
        process = subprocess.Popen(command, **options)  # noqa: S603
        _undoings.append(kill := partial(_kill, process, options.get("start_new_session", False)))
    try:
        yield process
    finally:
        _undo(kill)
        for pipe in filter(None, [process.stdin, process.stdout, process.stderr]):
            with suppress(BrokenPipeError):
                pipe.close()


@contextmanager
def temporary_folder() -> Iterator[Path]:
    with _lock:
        folder = Path(tempfile.mkdtemp(prefix="countersign-"))
        _undoings.append(remove := partial(shutil.rmtree, folder, ignore_errors=True))
    try:
        yield folder
    finally:
        _undo(remove)


def leave_nothing() -> None:
    """The process's last act. The lock is kept, so that no thread makes more."""
    _lock.acquire()
    for undoing in reversed(_undoings):
        undoing()


def _undo(undoing: Callable[[], None]) -> None:
    undoing()
    with _lock:
        _undoings.remove(undoing)


def _kill(process: "subprocess.Popen[bytes]", leads_a_group: bool) -> None:
    if leads_a_group and sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
