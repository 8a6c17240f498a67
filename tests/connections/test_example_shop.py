import threading
from concurrent.futures import ThreadPoolExecutor, wait

import httpx2

from tests.support.back_end import SECRET, BackEnd
from tests.support.waiting import PATIENCE

REFUND = {"operation": "refund", "order_number": "#1001", "expires_at": "2999-01-01T00:00:00+00:00"}


def test_an_action_under_way_is_never_reported_as_not_found():
    begun, paid = threading.Event(), threading.Event()
    headers = {"Authorization": f"Bearer {SECRET}"}
    with (
        BackEnd() as server,
        httpx2.Client(headers=headers, timeout=PATIENCE, trust_env=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        server.shop.carry_out = lambda action: begun.set() or paid.wait(PATIENCE)
        pool.submit(server.shop.act, "slow", REFUND)
        assert begun.wait(PATIENCE)

        lookup = pool.submit(client.get, f"{server.url}/actions/slow")
        wait([lookup], timeout=0.2)
        paid.set()

        assert lookup.result().json()["status"] == "done"
