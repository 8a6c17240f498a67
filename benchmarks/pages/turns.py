"""Processes that are compared take turns, a visit each, since the machine's speed drifts."""

import json
import sys

READY = "ready\n"


def take_turn():
    """In a process that is being timed."""
    print(end=READY, flush=True)
    sys.stdin.readline()


def results_of(processes):
    """Lets one work at a time, until each has printed its figures."""
    lines = {process: process.stdout.readline() for process in processes}
    while waiting := [process for process in processes if lines[process] == READY]:
        for process in waiting:
            print(file=process.stdin, flush=True)
            lines[process] = process.stdout.readline()
    if any(process.wait() for process in processes):
        sys.exit("Timing our side failed.")
    return [json.loads(line) for line in lines.values()]
