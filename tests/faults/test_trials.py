"""The short trials. A failure shows the harness's own report."""

import subprocess
import sys

import pytest

from tests.faults.guards import CHECKOUT, GUARDS

pytestmark = pytest.mark.faults


def trial(logs, options):
    command = [sys.executable, "-m", "tests.faults", "--logs", logs, *options.split()]
    result = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True)
    print(result.stdout)
    return result


@pytest.mark.parametrize(("stack", "inquiries"), [("sqlite", 150), ("postgresql", 190)])
def test_the_promises_hold_while_things_break(tmp_path, stack, inquiries):
    assert trial(tmp_path, f"--stack {stack} --inquiries {inquiries}").returncode == 0


def test_a_desk_that_resends_what_was_in_flight_is_caught_by_the_shop(tmp_path):
    result = trial(tmp_path, "--stack sqlite --inquiries 150 --without in-flight")

    assert result.returncode == 1
    assert f"FAILED: {GUARDS['in-flight'].breaks}" in result.stdout
    assert "The shop was called with key" in result.stdout
