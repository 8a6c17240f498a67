"""The parts that `serve`, `worker` and `demo` run: web server, Celery workers and beat."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from celery.beat import Scheduler, Service
from celery.worker import consumer, state
from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from accounts.models import Desk
from agent.status.heartbeat import Heart
from countersign import draining, lanes
from countersign.celery import QUEUE_THREADS, app, app_for
from infrastructure import doorbell, heap, large_bodies, leases, shutdown

logger = logging.getLogger(__name__)

WebServer = BaseWSGIServer | MultiSocketServer

# A run holds a socket and SQLite's two files, and a shell allows as few as 256 unless asked.
OPEN_FILES = 8192
TRIM_SECONDS = 5
YOUNG_OBJECTS = 5000
"""Between collections. Python's own figure is less than one run makes and frees."""

_heart = Heart()
_workers: dict[str, Any] = {}
_hurry = threading.Event()


class Consumer(consumer.Consumer):
    def on_close(self) -> None:
        """What was taken from a lost broker is in the pool already, so there is nothing to drop.

        Celery would walk sets that the other workers' threads are changing, and could die of it.
        """


def start_workers(heartbeat_file: Path | None = None) -> None:
    _allow_open_files()
    _catch_signals()
    doorbell.answer_here()
    app.loader.import_default_modules()
    if settings.MODEL:
        import openai  # noqa: F401 - slow to import, so the first run should not have to.
    for queue, threads in QUEUE_THREADS.items():
        _workers[queue] = worker = app_for(queue).WorkController(
            hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
            pool="threads",
            consumer_cls=Consumer,
            concurrency=threads,
            use_eventloop=False,  # Celery has one event loop a process; these are several workers.
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
            queues=[queue],
        )
        _in_background(queue, worker.start)
    beat = Service(app, max_interval=1, scheduler_cls=Scheduler)
    _in_background("beat", beat.start)
    _in_background("heartbeat", partial(_heart.beat_forever, heartbeat_file))


def listen(host: str, port: int) -> WebServer:
    """Comes first, so that a process that cannot have its port has not yet touched any work."""
    if not 0 < port < 2**16:
        raise CommandError(f"Cannot listen on port {port}: ports go from 1 to 65535.")
    _allow_open_files()
    HTTPChannel.parser_class, HTTPChannel.task_class = large_bodies.Parser, draining.Task
    options: dict[str, Any] = {"max_request_body_size": 32 * 2**20}
    if settings.TRUSTED_PROXY:
        options |= {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    try:
        return create_server(
            lanes.with_turns(get_wsgi_application()),
            map=draining.sockets,
            _dispatcher=lanes.Dispatcher(),
            host=host,
            port=port,
            url_scheme="https" if settings.HTTPS else "http",
            connection_limit=900,
            asyncore_use_poll=True,
            **options,
        )
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}") from error


def start_web(server: WebServer, port: int) -> str:
    """Returns the address to open."""
    _catch_signals()
    Desk.objects.update(local_port=port)
    _in_background("web", server.run)
    return Desk.objects.get().url


def run_until_stopped() -> NoReturn:
    connection.close()
    # Otherwise each full collection walks every loaded module, and all requests wait for it.
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    while not shutdown.begun.wait(TRIM_SECONDS):
        _retire_idle_threads()
        heap.trim()
    _finish()
    _exit(0)


def _retire_idle_threads() -> None:
    """A burst leaves hundreds. They end once nothing refers to their executor."""
    busy = {request.hostname for request in list(state.requests.values())}
    for worker in _workers.values():
        if worker.hostname not in busy and worker.pool:
            worker.pool.executor = ThreadPoolExecutor(worker.concurrency)


def _catch_signals() -> None:
    def stop(number: int, frame: object) -> None:
        is_second_ctrl_c = number == signal.SIGINT and shutdown.begun.is_set()
        (_hurry if is_second_ctrl_c else shutdown.begun).set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _finish() -> None:
    """Take nothing new, and wait for the requests and for the tasks that must not be cut."""
    deadline = time.monotonic() + shutdown.SECONDS
    draining.stop_listening()
    for queue, worker in _workers.items():
        worker.consumer.call_soon(worker.consumer.cancel_task_queue, queue)
    while draining.is_answering() or shutdown.is_waiting():
        if _hurry.wait(0.02) or time.monotonic() > deadline:
            logger.warning("Stopping with requests or work still under way")
            return


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < most:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _in_background(name: str, work: Callable[[], object]) -> None:
    def work_or_exit() -> None:
        try:
            work()
        finally:
            # Better to be restarted than to look healthy with a part missing.
            logger.critical("The %s thread has stopped", name, exc_info=sys.exception())
            _exit(1)

    threading.Thread(target=work_or_exit, name=name, daemon=True).start()


def _exit(status: int) -> NoReturn:
    """Every step is already saved, so there is no reason to wait out the model calls under way."""
    try:
        leases.release_all()
        _heart.stop()
        sys.stdout.flush()
    finally:
        logging.disable()  # Or threads would report the end of their children as faults.
        shutdown.leave_nothing()
        os._exit(status)
