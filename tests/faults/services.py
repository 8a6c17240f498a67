"""Servers of the trial's own, which it is free to stop."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import psutil
import psycopg
import redis

from tests.support import dovecot, stacks
from tests.support.processes import free_port
from tests.support.tokens import TokenServer
from tests.support.waiting import PATIENCE, eventually


def program(name):
    """Debian keeps servers' programs off the PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    if found := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return found
    raise SystemExit(f"The trial needs {name}, which is not installed.")


@contextmanager
def reserved(port):
    """Bound but not listening, so that it refuses connections and nothing else can take it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", port))
        yield


class Service:
    def __init__(self, port, command, answers, **options):
        self.port, self._command, self._answers, self._options = port, command, answers, options

    def __enter__(self):
        self._start()
        return self

    def __exit__(self, *error):
        self._stop(signal.SIGINT)

    @contextmanager
    def stopped(self, number=signal.SIGTERM):
        self._stop(number)
        with reserved(self.port):
            yield self.port
        self._start()

    def _start(self):
        def is_up():
            assert self._child.poll() is None, f"{self._command[0]} did not start."
            with suppress(OSError, psycopg.OperationalError, redis.ConnectionError):
                self._answers().close()
                return True

        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._child = subprocess.Popen(self._command, **quiet | self._options)
        eventually(is_up, within=2 * PATIENCE)

    def _stop(self, number):
        children = psutil.Process(self._child.pid).children()
        self._child.send_signal(number)
        self._child.wait(2 * PATIENCE)
        for child in children:  # Dovecot's go on serving whoever is connected.
            with suppress(psutil.NoSuchProcess):
                child.kill()


class PostgreSQL(stacks.PostgreSQL):
    def __init__(self, folder):
        port, redis_port = free_port(), free_port()
        url = f"postgresql://countersign@127.0.0.1:{port}/postgres"
        self.variables = {"DATABASE_URL": url, "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0"}
        with ExitStack() as held:
            data = held.enter_context(tempfile.TemporaryDirectory(prefix="postgres-"))
            log = held.enter_context((folder / "postgres.txt").open("w"))
            options = {"cwd": data, "stdout": log, "stderr": log}
            if os.getuid() == 0:  # PostgreSQL refuses to run as root.
                shutil.chown(data, "postgres")
                options["user"] = "postgres"
            flags = "--username countersign --auth trust --encoding UTF8 --no-locale --no-sync"
            subprocess.run([program("initdb"), *flags.split(), data], check=True, **options)
            flags = f"-D {data} -k {data} -h 127.0.0.1 -p {port} -N 200"
            command = [program("postgres"), *flags.split()]
            self.database = held.enter_context(
                Service(port, command, lambda: psycopg.connect(url), **options)
            )
            flags = f"--bind 127.0.0.1 --port {redis_port} --dir {folder} --save"
            command = [program("redis-server"), *flags.split(), ""]
            self.broker = held.enter_context(Service(redis_port, command, self.redis))
            self.close = held.pop_all().close

    def redis(self):
        return redis.Redis.from_url(self.variables["REDIS_URL"], single_connection_client=True)


class Dovecot(dovecot.Dovecot):
    @cached_property
    def service(self):
        command = [program("dovecot"), "-F", "-c", self._configure()]
        address = ("127.0.0.1", self.port)
        return Service(self.port, command, lambda: socket.create_connection(address))


@contextmanager
def mailbox():
    with tempfile.TemporaryDirectory(prefix="dovecot-") as folder, TokenServer() as tokens:
        server = Dovecot(Path(folder), tokens)
        with server.service:
            yield dovecot.Account(server)
