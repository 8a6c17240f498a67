"""The `countersign` command in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.waiting import PATIENCE, eventually

INSTALLED_HERE = Path(sys.executable).with_name("countersign")
NOT_INHERITED = (
    *("COUNTERSIGN_", "OPENAI_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"),
    *("DJANGO_", "PYTHONPATH"),
    "PYTHONDONTWRITEBYTECODE",  # An installed desk is compiled once, and not at every start.
)


def free_port():
    """Left in TIME_WAIT, so that for a minute only a server that asks for it by number gets it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Command:
    """Runs in `folder`, away from the checkout, with no settings but `variables`."""

    def __init__(self, folder, program=INSTALLED_HERE, **variables):
        self.folder, self.program = folder, program
        self.variables = {"COUNTERSIGN_DATA_DIR": str(folder / "data"), **variables}
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.started:
            process.stop(signal.SIGKILL)

    def run(self, *arguments):
        return subprocess.run(
            **self._launch(arguments), capture_output=True, text=True, timeout=2 * PATIENCE
        )

    def output(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def start(self, *arguments):
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".log", delete=False) as log:
            child = subprocess.Popen(**self._launch(arguments), stdout=log, stderr=log)
        self.started.append(Process(child, Path(log.name)))
        return self.started[-1]

    def start_demo(self, *arguments):
        """Returns the address that it prints."""
        line = self.start("demo", "--port", free_port(), *arguments).says("The demo is at")
        return line.split()[-1]

    @property
    def log(self):
        """All that the processes from `start` have printed."""
        return "".join(process.log for process in self.started)

    def _launch(self, arguments):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
        return {
            "args": [self.program, *map(str, arguments)],
            "cwd": self.folder,
            "env": inherited | self.variables,
            "stdin": subprocess.DEVNULL,
        }


class Process:
    def __init__(self, child, log_file):
        self._child, self._log_file, self.pid = child, log_file, child.pid

    @property
    def log(self):
        return self._log_file.read_text()

    @property
    def is_running(self):
        return self._child.poll() is None

    def says(self, words):
        """Wait for a line with these words, and return it."""

        def line():
            assert self.is_running, f"It has exited:\n{self.log}"
            return next((line for line in self.log.splitlines() if words in line), None)

        return eventually(line, within=2 * PATIENCE)

    def signal(self, number):
        self._child.send_signal(number)

    def stop(self, number):
        """Returns its exit status."""
        self.signal(number)
        return self.wait()

    def wait(self):
        return self._child.wait(PATIENCE)
