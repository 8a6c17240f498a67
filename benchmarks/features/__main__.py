"""Every page, API call, command and MCP tool, on a small desk and on a large one."""

import argparse
import statistics
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.features import measuring
from benchmarks.timing import print_head, print_row

SLOWEST = 25


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="Only names with one of these.")
    parser.add_argument("--all", action="store_true", help=f"Not only the slowest {SLOWEST}.")
    options = parser.parse_args()
    small, _left_out = apart(options.words, is_large=False)
    large, left_out = apart(options.words, is_large=True)
    assert small.keys() == large.keys(), small.keys() ^ large.keys()
    print_summary(small, large)
    print_slowest(small, large, None if options.all else SLOWEST)
    if not options.words:
        for what, names in left_out.items():
            print(f"\n{what}: {', '.join(sorted(names))}.")


def apart(words, is_large):
    """In a process of its own, so that what is changed on one desk is not met on the other."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measuring.measure_a_desk, words, is_large).result()


def print_summary(small, large):
    print_head("Interface", "Timed", "Median, small, ms", "Median, large, ms", "Large over 100 ms")
    for interface in dict.fromkeys(key[0] for key in large):
        times = [
            [f.ms for key, f in each.items() if key[0] == interface] for each in (small, large)
        ]
        medians = (f"{statistics.median(each):.1f}" for each in times)
        print_row([interface, len(times[1]), *medians, sum(ms > 100 for ms in times[1])])


def print_slowest(small, large, most):
    print_head("Interface", "What", "Small, ms", "Large, ms", "Queries", "Large, kB")
    for key in sorted(large, key=large.get, reverse=True)[:most]:
        less, more = small[key], large[key]
        queries = f"{less.queries}, {more.queries}"
        print_row([*key[:2], round(less.ms), round(more.ms), queries, more.kilobytes])


if __name__ == "__main__":
    main()
