import os
import platform
import re
import statistics
import time
from contextlib import contextmanager
from pathlib import Path


class Timings:
    def __init__(self):
        self.seconds = []

    @contextmanager
    def one(self):
        began = time.perf_counter()
        yield
        self.seconds.append(time.perf_counter() - began)

    def median_and_p95(self, skip=0):
        """In milliseconds, without the first `skip`."""
        cuts = statistics.quantiles(self.seconds[skip:], n=20, method="inclusive")
        return round(cuts[9] * 1000), round(cuts[18] * 1000)


def hardware():
    described = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.+)", described.read_text()) if described.exists() else None
    processor = found[1] if found else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def cpu_seconds(process):
    """So far. This and `megabytes` need Linux."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process):
    """Resident, with the libraries that it shares."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return round(int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) * 1024 / 10**6)


def print_row(cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*columns):
    print()
    print_row(columns)
    print_row(["---"] * len(columns))
