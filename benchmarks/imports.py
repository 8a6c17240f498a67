"""Imports a Shopify export by command, twice, beside a running desk that is being used.

    python -m benchmarks.imports [COUNTS]

For PostgreSQL too, put `.ci/with-services` in front. The file is seeded and synthetic.
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import time
from datetime import UTC, datetime, timedelta
from itertools import count

from benchmarks import desk
from benchmarks.timing import hardware, print_head, print_row
from tests.support import stacks
from tests.support.processes import INSTALLED_HERE, NOT_INHERITED
from tests.support.rest import fetch

HEADER = [
    *("Name", "Lineitem name", "Lineitem sku", "Lineitem quantity", "Lineitem price", "Email"),
    *("Billing Name", "Financial Status", "Fulfillment Status", "Currency", "Shipping", "Total"),
    *("Refunded Amount", "Created at", "Shipping Address1", "Shipping City", "Shipping Zip"),
]
GOODS = ["Kettle", "Skillet", "Carafe", "Apron", "Grinder", "Knife", "Teapot", "Scale", "Ladle"]
GIVEN = ["Maya", "Omar", "Lena", "Wei", "Ivan", "Sofia", "Noah", "Aiko", "Jonas", "Priya"]
FAMILY = [f"{a}{b}{c}".title() for a in "bdgkmnprst" for b in ("ar", "en", "ol") for c in GIVEN]
COLUMNS = ["Stack", "Orders", "Import", "Seconds", "Peak MB", "Page, ms", "API write, ms"]
MOST_ROWS = 1_000_000
START = datetime(2024, 1, 1, tzinfo=UTC)


def write_export(path, orders, lines=(1, 1, 2, 3)):
    """Customers are drawn from as many as there are orders, so about 63% of orders bring one."""
    rng = random.Random(orders)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for number in range(orders):
            who, placed = rng.randrange(orders), START + timedelta(minutes=number)
            items = [(name, rng.randint(5, 90)) for name in rng.sample(GOODS, rng.choice(lines))]
            given, family = GIVEN[who % len(GIVEN)], FAMILY[who % len(FAMILY)]
            own = [
                *(f"{given}.{family}{who}@example.org".lower(), f"{given} {family}", "paid"),
                *("fulfilled", "USD", "4.90", f"{sum(price for _, price in items) + 4}.90"),
                *("0.00" if number % 20 else "5.00", f"{placed:%Y-%m-%d %H:%M:%S} -0500"),
                *(f"{who % 900 + 1} {family} Street", "Springfield", f"{who % 90_000 + 10_000}"),
            ]
            for name, price in items:
                writer.writerow([f"#{1001 + number}", name, name[:3], 1, f"{price}.00", *own])
                own = [""] * len(own)


def timed(call, *arguments):
    began = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - began) * 1000


def import_while_using(server, file, numbers):
    """Seconds, the command's peak megabytes, and the milliseconds of each page and each write."""

    def get_page():
        assert fetch(server.port, "/contact/").status == 200

    inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
    pages, writes, began = [], [], time.perf_counter()
    with subprocess.Popen(
        [INSTALLED_HERE, "import_orders", file],
        env=inherited | server.command.variables,
        stdout=subprocess.DEVNULL,
    ) as child:
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            pages.append(timed(get_page))
            writes.append(timed(server.supervisor.order, f"LIVE{next(numbers)}"))
            time.sleep(0.2)
    assert ended[1] == 0, "The import failed."
    return time.perf_counter() - began, ended[2].ru_maxrss / 1024, pages, writes


def spread(times):
    return f"{statistics.median(times):.0f} (worst {max(times):.0f})"


def measure(stack, orders, lines):
    with desk.stopped(stack) as server:
        file, numbers = server.command.folder / "orders.csv", count()
        write_export(file, orders, lines)
        server.start()
        server.supervisor.order("LIVE")
        for name in ("first", "again"):
            seconds, megabytes, pages, writes = import_while_using(server, file, numbers)
            [(imported,)] = server.stack.query(
                "SELECT count(*) FROM tickets_order WHERE imported_at IS NOT NULL"
            )
            assert imported == orders, imported
            figures = [f"{seconds:.1f}", f"{megabytes:.0f}", spread(pages), spread(writes)]
            print_row([stack.name, f"{orders:,}", name, *figures])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("counts", type=int, nargs="*", default=[100_000], metavar="COUNT")
    counts = parser.parse_args().counts
    # All sizes get the same kind of order, and the largest must fit into one file.
    lines = (1, 1, 2, 3) if 2 * max(counts) <= MOST_ROWS else (1,)
    print(f"{hardware()}\nLines an order: {statistics.mean(lines)}")
    print_head(*COLUMNS)
    for stack in stacks.available():
        for orders in counts:
            measure(stack, orders, lines)


if __name__ == "__main__":
    main()
