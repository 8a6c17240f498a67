"""Runs the benchmarks that are named, or all of them, and prints Markdown tables."""

import argparse

from benchmarks import burst, latency, staff, startup
from benchmarks.timing import hardware, print_row
from tests.support import stacks

BENCHMARKS = {"latency": latency, "burst": burst, "staff": staff, "startup": startup}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"There is no benchmark called {', '.join(unknown)}.")
    print(hardware())
    if stacks.PostgreSQL not in stacks.available():
        print("SQLite only. For both stacks: .ci/with-services make benchmarks")
    for name in names:
        benchmark = BENCHMARKS[name]
        print(f"\n{name}: {benchmark.__doc__}\n")
        print_row(["Stack", *benchmark.COLUMNS])
        print_row(["---"] * (1 + len(benchmark.COLUMNS)))
        for stack in stacks.available():
            for row in benchmark.measure(stack):
                print_row([stack.name, *row])


main()
