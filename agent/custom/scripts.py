"""The runner of script tools. docs/custom-tools.md says what its limits do and do not stop."""

import json
import logging
import os
import selectors
import subprocess
import sys
import tempfile
from pathlib import Path
from time import monotonic
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _

from agent.custom import running
from agent.models import CustomTool
from infrastructure import shutdown
from infrastructure.refusals import Refusal
from infrastructure.turns import network_call
from tickets.changes import Unknown

logger = logging.getLogger(__name__)

MOST_MEMORY, MOST_OUTPUT = 512 * 2**20, 2**20
NOTHING_DONE = 10
"""The exit status by which a script refuses. A crash gives another, and may have come too late."""
PATH = "/usr/local/bin:/usr/bin:/bin"
LAUNCHER = Path(__file__).with_name("launcher.py")


def available() -> dict[str, Path]:
    folder = settings.TOOLS_DIR
    files = sorted(folder.glob("[!.]*")) if folder else []
    return {file.name: file for file in files if file.is_file() and os.access(file, os.X_OK)}


def run(row: CustomTool, arguments: dict[str, Any], key: UUID | None) -> Any:
    if (script := available().get(row.target["script"])) is None:
        cause = _("There is no executable file “%s” in the folder of scripts.")
        raise Refusal("no_script", cause % row.target["script"])
    with network_call(), shutdown.temporary_folder() as folder:
        home = str(folder)
        environment = {"PATH": PATH, "LANG": "C.UTF-8", "HOME": home, "TMPDIR": home}
        environment |= {"IDEMPOTENCY_KEY": str(key)} if key else {}
        status, said, errors = _execute(script, arguments, environment, row.target["seconds"])
    if status == 0:
        return running.parsed(said)
    if status == NOTHING_DONE:
        raise Refusal("tool_refused", _("The script refused. %s") % said)
    logger.warning("The script %s ended with status %s: %r", script.name, status, errors[-2000:])
    raise Unknown(_("The script ended with status %s. The desk's log has its errors.") % status)


def _execute(
    script: Path, arguments: dict[str, Any], environment: dict[str, str], seconds: int
) -> tuple[int, str, str]:
    limits = map(str, [seconds + 5, MOST_MEMORY, NOTHING_DONE])
    with tempfile.TemporaryFile() as given:
        given.write(json.dumps(arguments).encode() + b"\n")
        given.seek(0)
        with shutdown.child(
            [sys.executable, "-I", "-S", LAUNCHER, script, *limits],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=environment["HOME"],
            env=environment,
            start_new_session=True,
        ) as process:
            said, errors = _output_of(process, seconds)
    return process.returncode, said, errors


def _output_of(process: subprocess.Popen[bytes], seconds: int) -> list[str]:
    """Until the script itself ends: a child that it leaves behind may hold its pipes open."""
    deadline = monotonic() + seconds
    pipes: list[IO[bytes]] = [*filter(None, [process.stdout, process.stderr])]
    heard = {pipe.fileno(): bytearray() for pipe in pipes}
    with selectors.DefaultSelector() as selector:
        for number in heard:
            selector.register(number, selectors.EVENT_READ)
        while True:
            has_ended = process.poll() is not None
            ready = selector.select(0 if has_ended else 0.01)
            if has_ended and not ready:
                return [text.decode(errors="replace") for text in heard.values()]
            for pipe, _events in ready:
                if piece := os.read(pipe.fd, 2**16):
                    heard[pipe.fd] += piece
                else:
                    selector.unregister(pipe.fd)
            if sum(map(len, heard.values())) > MOST_OUTPUT:
                raise Unknown(_("The script wrote more than 1 MB, and was stopped."))
            if monotonic() > deadline:
                raise Unknown(_("The script did not finish in %s s, and was stopped.") % seconds)
