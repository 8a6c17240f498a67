"""100 people with pages open and polling, on a desk that is doing nothing else."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks import desk
from benchmarks.timing import cpu_seconds

COLUMNS = ["Requests a second", "Median, ms", "p95, ms", "Longest wait for a poll, s", "Of a core"]
SECONDS = 30
_HERE = Path(__file__).parent


class Requests:
    """What the staff asked for. It is filled in when they leave."""

    def __init__(self):
        self.made, self.seconds, self.longest_gap = [], 0, 0

    def __len__(self):
        return len(self.made)

    def median_and_p95(self):
        """In milliseconds."""
        cuts = statistics.quantiles([ms for _path, _status, ms in self.made], n=20)
        return round(cuts[9]), round(cuts[18])


@contextmanager
def working(server):
    """Inside the block, everyone has a page open. Only requests begun inside it are counted."""
    people = server.command.output("shell", "--no-imports", "-c", (_HERE / "hiring.py").read_text())
    requests = Requests()
    with subprocess.Popen(
        [sys.executable, _HERE / "browsers.py", str(server.port)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as browsers:
        print(people, file=browsers.stdin, flush=True)
        assert browsers.stdout.readline() == "ready\n", "The staff could not open their pages."
        yield requests
        report, _errors = browsers.communicate()
    assert browsers.returncode == 0, "A page or a poll failed."
    vars(requests).update(json.loads(report))


def measure(stack):
    with desk.running(stack) as (server, _model), working(server) as requests:
        before = cpu_seconds(server.web)
        time.sleep(SECONDS)
        share = (cpu_seconds(server.web) - before) / SECONDS
    rate = round(len(requests) / requests.seconds)
    yield rate, *requests.median_and_p95(), f"{requests.longest_gap:.0f}", f"{share:.0%}"
