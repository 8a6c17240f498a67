from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from threading import Barrier, Event

import pytest

from countersign import lanes
from infrastructure.turns import network_call
from tests.support.waiting import PATIENCE, eventually

CALLS = lanes.PROGRAMS_AT_WORK + 1


def serving(view):
    application = lanes.with_turns(lambda environ, start_response: view(environ["PATH_INFO"]))
    return lambda path: application({"PATH_INFO": path}, None)


def test_programs_beyond_the_few_at_work_wait_and_a_page_does_not():
    begun, may_end = [], Event()

    def view(path):
        begun.append(path)
        return path == "/inbox/" or may_end.wait(PATIENCE)

    get = serving(view)
    with ThreadPoolExecutor(CALLS) as threads:
        answers = threads.map(get, ["/api/v1/orders/"] * CALLS)
        eventually(lambda: len(begun) >= lanes.PROGRAMS_AT_WORK)
        get("/inbox/")
        so_far = [*begun]
        may_end.set()

    assert so_far == ["/api/v1/orders/"] * lanes.PROGRAMS_AT_WORK + ["/inbox/"]
    assert list(answers) == [True] * CALLS


@pytest.mark.parametrize(("path", "waiting"), [("/mcp", network_call), ("/inbox/", nullcontext)])
def test_those_on_the_network_and_people_are_not_counted(path, waiting):
    all_there = Barrier(CALLS, timeout=PATIENCE)

    def view(path):
        with waiting():
            return all_there.wait()

    with ThreadPoolExecutor(CALLS) as threads:
        assert sorted(threads.map(serving(view), [path] * CALLS)) == [*range(CALLS)]
