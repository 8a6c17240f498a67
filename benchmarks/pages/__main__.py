"""Our pages beside django-helpdesk's, on one history and one PostgreSQL server. Then on SQLite."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.inprocess import SHARED
from benchmarks.pages import databases, turns
from benchmarks.timing import hardware, print_head, print_row

PEER = SHARED.resolve() / "tools" / "helpdesk_peer.py"
VIEWERS = ("agent", "supervisor")
ARRIVALS = 300
"""On each side. Fifteen would take under 0.1 s, which one hiccup of the machine can fill."""


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=100_000, metavar="COUNT")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="Keep and reuse what is loaded."
    )
    parser.add_argument("--ours", action="store_true", help="Do not run the peer again.")
    parser.add_argument("--only", choices=["postgresql", "sqlite"])
    parser.add_argument(
        "--grown",
        type=int,
        metavar="LARGER",
        help="In place of the peer, ours on PostgreSQL with this many conversations.",
    )
    chosen = parser.parse_args()
    chosen.server = "" if chosen.only == "sqlite" else os.environ.get("TEST_DATABASE_URL", "")
    if chosen.count < 1000:
        parser.error("COUNT must be at least 1000, or some queues are empty.")
    if not PEER.exists():
        parser.error(f"There is no {PEER}. Set COUNTERSIGN_SHARED to the folder that holds tools/.")
    if not chosen.server and chosen.only != "sqlite":
        parser.error("Run it under .ci/with-services, set TEST_DATABASE_URL, or add --only sqlite.")
    if chosen.grown and (chosen.grown <= chosen.count or not chosen.server):
        parser.error("LARGER must be above COUNT, and needs PostgreSQL.")
    chosen.uv = shutil.which("uv") or shutil.which("uv", path=Path(sys.executable).parent)
    if chosen.server and not (chosen.ours or chosen.grown or chosen.uv):
        parser.error("The peer needs uv on the PATH.")
    return chosen


def our_side(database, *arguments):
    """Settings are read once, so each database gets its own process."""
    command = [sys.executable, "-m", "benchmarks.pages.ours", database.location, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def time_ours(ours, *arguments):
    return turns.results_of([our_side(database, *arguments) for database in ours])


def output_of(process):
    output, _errors = process.communicate()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, process.args[:3]))} failed.")
    return output


def load(ours, count):
    """Side by side, since nothing is being timed yet."""
    missing = [database for database in ours if not database.is_loaded()]
    for database in missing:
        print(f"Loading {database.engine}.", flush=True)
        database.create()
    loading = [(database, our_side(database, "load", str(count))) for database in missing]
    for database, process in loading:
        print(f"{database.engine}: {output_of(process).strip()}", flush=True)
        database.mark_loaded()


def time_peer(uv, database, count):
    if not database.is_loaded():
        database.create()
    print("Running the peer, which first loads its database if that is empty.", flush=True)
    command = [uv, "run", "--quiet", "--no-project", "--with-requirements", PEER, "python"]
    command += [Path(__file__).with_name("peer.py"), PEER.parent, str(ARRIVALS)]
    command += [database.location, str(count)]
    output = output_of(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    database.mark_loaded()
    return {name: float(ms) for name, ms in re.findall(r"^(.+?) +([\d.]+) ms$", output, re.M)}


def peers_figures(chosen, database, saved):
    if not chosen.ours:
        saved.write_text(json.dumps(time_peer(chosen.uv, database, chosen.count)))
    elif saved.exists():
        print("The peer's figures are from an earlier run.")
    return json.loads(saved.read_text()) if saved.exists() else {}


def compare(database, time_the_peer=dict):
    """The peer ends with arrivals, so ours follow at once, on a machine in the same state."""
    [ours] = time_ours([database], "pages")
    peer = time_the_peer()
    ours |= time_ours([database], "arrivals", str(ARRIVALS))[0]
    print(f"\n{database.engine}, median ms")
    headings = ["Page", "Requests", "Agent", "Supervisor"]
    headings += ["django-helpdesk", "Times as fast, agent", "supervisor"] if peer else []
    print_head(*headings)
    for name, found in ours.items():
        times = [found[viewer] for viewer in VIEWERS]
        cells = [name, found["requests"], *(f"{ms:.1f}" for ms in times)]
        if theirs := peer.get(found["compares_with"]):
            cells += [f"{theirs:.1f}", *(f"{theirs / ms:.1f}" for ms in times)]
        print_row(cells + [""] * (len(headings) - len(cells)))


def compare_sizes(chosen, cleanup):
    sizes, run = (chosen.count, chosen.grown), "" if chosen.keep else f"_{os.getpid()}"
    ours = [
        databases.PostgreSQL(chosen.server, f"pages_ours_{size}{run}", databases.ours())
        for size in sizes
    ]
    for database, size in zip(ours, sizes, strict=True):
        if not chosen.keep:
            cleanup.callback(database.drop)
        load([database], size)
    pages, arrivals = time_ours(ours, "pages"), time_ours(ours, "arrivals", str(ARRIVALS))
    small, large = map(dict.__or__, pages, arrivals)
    print("\nPostgreSQL, median ms")
    columns = (*(f"{size:,}" for size in sizes), "ratio")
    headings = ["Page", *(f"{viewer.title()}, {each}" for viewer in VIEWERS for each in columns)]
    print_head(*headings)
    for name in small:
        pairs = [(small[name][viewer], large[name][viewer]) for viewer in VIEWERS]
        print_row([name, *(f"{cell:.1f}" for a, b in pairs for cell in (a, b, b / a))])


def main():
    chosen = options()
    print(f"{hardware()}, {chosen.count:,} conversations")
    with ExitStack() as cleanup:
        if chosen.grown:
            compare_sizes(chosen, cleanup)
            return
        folder = chosen.keep or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        suffix = chosen.count if chosen.keep else f"{chosen.count}_{os.getpid()}"
        peers = databases.PostgreSQL(
            chosen.server, f"pages_peer_{suffix}", databases.digest([PEER])
        )
        postgresql = databases.PostgreSQL(chosen.server, f"pages_ours_{suffix}", databases.ours())
        sqlite = databases.SQLite(folder / f"ours_{suffix}", databases.ours())
        if chosen.server and not chosen.keep:
            cleanup.callback(peers.drop)
            cleanup.callback(postgresql.drop)
        wanted = [
            each for each in (postgresql, sqlite) if chosen.only in (None, each.engine.lower())
        ]
        load(wanted, chosen.count)
        if postgresql in wanted:
            saved = folder / f"peer_{suffix}.json"
            compare(postgresql, lambda: peers_figures(chosen, peers, saved))
        if sqlite in wanted:
            compare(sqlite)


main()
