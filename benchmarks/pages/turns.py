"""Processes that are compared take turns, a visit each, since the machine's speed drifts."""

import json
import sys

READY, ALONE = "ready\n", "alone\n"
_is_alone = False


def take_turn():
    """In a process that is being timed. One that is alone never pauses, as the peer does not."""
    global _is_alone
    if not _is_alone:
        print(end=READY, flush=True)
        _is_alone = sys.stdin.readline() == ALONE


def results_of(processes):
    """Lets one work at a time, until each has printed its figures."""
    lines = {process: process.stdout.readline() for process in processes}
    while waiting := [process for process in processes if lines[process] == READY]:
        for process in waiting:
            print(end=ALONE if len(processes) == 1 else "\n", file=process.stdin, flush=True)
            lines[process] = process.stdout.readline()
    if any(process.wait() for process in processes):
        sys.exit("Timing our side failed.")
    return [json.loads(line) for line in lines.values()]
