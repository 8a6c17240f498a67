"""A step of our loop beside one of LangGraph's with checkpoints, on one PostgreSQL server."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import django

from benchmarks.inprocess import SHARED
from benchmarks.step import model
from benchmarks.timing import hardware, print_head, print_row
from tests.support import stacks

PEER = SHARED.resolve() / "tools" / "runtime_peers.py"
WARM_UP, RUNS = 5, 100


def our_side(folder, database, model_url):
    os.environ.update(
        DJANGO_SETTINGS_MODULE="countersign.settings.desk",
        COUNTERSIGN_DATA_DIR=folder,
        DATABASE_URL=database,
        OPENAI_BASE_URL=model_url,
        COUNTERSIGN_MODEL="instant",
    )
    django.setup()
    from benchmarks.step import ours

    desk = ours.open_desk()
    return lambda: ours.run(desk)


def peers_side(database, model_url):
    command = [shutil.which("uv"), "run", "--quiet", "--no-project", "--with-requirements", PEER]
    command += ["python", Path(__file__).with_name("peer.py"), PEER.parent, model_url, database]
    peer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run():
        print(file=peer.stdin, flush=True)
        return json.loads(peer.stdout.readline() or sys.exit("The peer failed."))

    return run


def in_ms(moments):
    """A step, from one call of the tool to the next, and the whole run."""
    began, first, *_between, last, ended = moments
    assert len(moments) == model.CALLS + 2
    return (last - first) * 1000 / (model.CALLS - 1), (ended - began) * 1000


def main():
    model_url = model.start()
    with tempfile.TemporaryDirectory() as folder, closing(stacks.PostgreSQL(folder)) as stack:
        database = stack.variables["DATABASE_URL"]
        sides = [peers_side(database, model_url), our_side(folder, database, model_url)]
        # In turns, so that the machine's moods fall on both alike.
        rounds = [[in_ms(run()) for run in sides] for _ in range(WARM_UP + RUNS)][WARM_UP:]
    print(hardware())
    print_head("Median, ms", "LangGraph", "Ours", "Ours, as a share")
    for at, name in enumerate(["A step", f"A run of {model.CALLS + 1} model calls"]):
        theirs, ours = (statistics.median(each[side][at] for each in rounds) for side in (0, 1))
        print_row([name, f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}"])


if __name__ == "__main__":
    main()
