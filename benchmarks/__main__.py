"""Runs the benchmarks that are named, or all of them, and prints Markdown tables."""

import argparse
import importlib
import os
import shutil
import subprocess
import sys
import time
import traceback
from pathlib import Path

from benchmarks.inprocess import SHARED
from benchmarks.timing import hardware, print_head, print_row
from tests.support import stacks


def shared(path):
    """What is lacking, as for each of the needs below."""
    return not (SHARED / path).exists() and f"{path} in the folder that COUNTERSIGN_SHARED names"


# A peer is run by uv, which may have been installed beside this Python.
os.environ["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
UV = not shutil.which("uv") and "uv (pip install uv)"
SERVERS = stacks.PostgreSQL not in stacks.available() and "PostgreSQL and Redis (.ci/with-services)"
LINUX = sys.platform != "linux" and "Linux, to read a process's memory and time"

ON_EACH_STACK = {"startup": [LINUX], "latency": [], "burst": [], "staff": [LINUX]}
"""Modules with `COLUMNS`, and a `measure(stack)` that yields rows."""
PROGRAMS = {
    "features": [],
    "step": [SERVERS, UV, shared("tools/runtime_peers.py")],
    "pages": [SERVERS, UV, shared("tools/helpdesk_peer.py")],
    "search": [],
    "imports": [],
    "decisions.mix": [],
    "decisions.routing": [shared("data/intents")],
    "decisions.tokens": [shared("data/retail")],
    "decisions.operations": [shared("data/retail")],
    "decisions.replies": [shared("data/retail")],
}
"""Each sets Django up in its own way, and so has a process of its own."""
NEEDS = ON_EACH_STACK | PROGRAMS
MODULES = {module.rpartition(".")[2]: module for module in NEEDS}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MODULES))
    names = parser.parse_args().names or MODULES
    if unknown := set(names) - set(MODULES):
        parser.error(f"There is no benchmark called {', '.join(sorted(unknown))}.")
    print(hardware())
    if SERVERS:
        print("SQLite only. For both stacks: .ci/with-services make benchmarks")
    outcomes = {name: outcome_of(name) for name in names}
    print_head("Benchmark", "Outcome")
    for row in outcomes.items():
        print_row(row)
    sys.exit("failed" in outcomes.values())


def outcome_of(name):
    module, began = MODULES[name], time.monotonic()
    if lacking := list(filter(None, NEEDS[module])):
        return f"skipped, as it needs {'; '.join(lacking)}"
    print(f"\n## {name}", flush=True)
    run = on_each_stack if module in ON_EACH_STACK else as_a_program
    try:
        run(f"benchmarks.{module}")
    except Exception:  # The others are still worth having.
        traceback.print_exc()
        return "failed"
    return f"ran in {time.monotonic() - began:.0f} s"


def on_each_stack(module):
    benchmark = importlib.import_module(module)
    print(f"\n{benchmark.__doc__}")
    print_head("Stack", *benchmark.COLUMNS)
    for stack in stacks.available():
        for row in benchmark.measure(stack):
            print_row([stack.name, *row])


def as_a_program(module):
    subprocess.run([sys.executable, "-m", module], check=True)


if __name__ == "__main__":
    main()
