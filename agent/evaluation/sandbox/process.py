"""The desk's side: starts the sandbox, hands it jobs, and pays for its model calls."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder

from agent.evaluation.sandbox import copying
from agent.evaluation.sandbox.budget import Budget
from agent.router import learning
from infrastructure import files, shutdown
from infrastructure.turns import network_call

PROGRAM = """\
import os, django
if hasattr(os, "nice"): os.nice(5)
django.setup()
from agent.evaluation.sandbox import inside
inside.serve()
"""
INHERITED = {
    *("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
}
"""What it takes to start Python and to reach the model."""
LOOK_EVERY = 0.5


class Cancelled(Exception):
    pass


class Died(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    result: Any
    """What the function returned. None if it raised."""
    error: str
    outages: list[str]
    """Why model calls failed, the small model's too. A result with any is not to be trusted."""
    model_calls: int
    duration_ms: float
    cost: Decimal
    tokens: int


class Sandbox:
    def __init__(
        self, process: "subprocess.Popen[bytes]", budget: Budget, is_wanted: Callable[[], bool]
    ) -> None:
        self._budget, self._is_wanted = budget, is_wanted
        self._input, self._output = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, name="sandbox", daemon=True).start()

    def run(self, function: Callable[[Any], Any], given: Any) -> Outcome:
        """Call a module's function in there, on a database that holds only the settings.

        What it is given and what it returns travel as JSON. Raises Capped, Cancelled or Died,
        after which the sandbox is of no more use.
        """
        budget = self._budget
        cost, tokens = budget.cost, budget.tokens
        self.send(job=f"{function.__module__}.{function.__name__}", given=given)
        while "call" in (heard := self._hear()):
            amounts = heard["call"], Decimal(heard["cost"]), heard["tokens"]
            if heard["is_over"]:
                budget.settle(*amounts)
            else:
                budget.allow(*amounts)
                self.send(allowed=heard["call"])
        return Outcome(**heard, cost=budget.cost - cost, tokens=budget.tokens - tokens)

    def send(self, **message: Any) -> None:
        with network_call(), suppress(BrokenPipeError):  # `_hear` will say that it has died.
            self._input.write(json.dumps(message, cls=DjangoJSONEncoder).encode() + b"\n")
            self._input.flush()

    def _hear(self) -> dict[str, Any]:
        while self._is_wanted():
            with network_call(), suppress(Empty):
                line = self._lines.get(timeout=LOOK_EVERY)
                if not line.endswith(b"\n"):
                    raise Died
                return dict(json.loads(line))
        raise Cancelled

    def _listen(self) -> None:
        with suppress(ValueError):  # It has been closed.
            for line in self._output:
                self._lines.put(line)
        self._lines.put(b"")


@contextmanager
def opened(
    overrides: copying.Overrides, budget: Budget, is_wanted: Callable[[], bool]
) -> Iterator[Sandbox]:
    """`is_wanted` is asked twice a second, even during a model call."""
    copy = copying.of_the_desk(overrides)
    with shutdown.temporary_folder() as folder:
        with suppress(OSError):  # Only a cache, which spares it the training.
            Path(folder, learning.FOLDER).mkdir()
            for name in files.names(learning.FOLDER):
                Path(folder, name).write_bytes(files.read(name))
        with (
            closing(budget),
            shutdown.child(
                [sys.executable, "-c", PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[3],
                env=_environment(str(folder)),
                start_new_session=True,
            ) as process,
        ):
            sandbox = Sandbox(process, budget, is_wanted)
            sandbox.send(**copy)
            yield sandbox


def _environment(folder: str) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name.upper() in INHERITED},
        "DJANGO_SETTINGS_MODULE": "countersign.settings.sandbox",
        "COUNTERSIGN_DATA_DIR": folder,
        "COUNTERSIGN_URL": settings.PUBLIC_URL,
        "COUNTERSIGN_MODEL_TIMEOUT": str(settings.MODEL_TIMEOUT),
        "COUNTERSIGN_PRIVATE_HOSTS": " ".join(settings.PRIVATE_HOSTS),
    }
