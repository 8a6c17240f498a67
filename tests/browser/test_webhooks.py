"""Through a real worker, to real servers."""

import json
from threading import Barrier

from agent.webhooks import attempts
from tests.support.receiver import answer, other_receiver, receiver  # noqa: F401
from tests.support.waiting import eventually


def add_endpoint(admin, name, url):
    admin.follow("Webhooks")
    admin.finds_it_accessible()
    admin.follow("New endpoint")
    admin.page.get_by_label("Name", exact=True).fill(name)
    admin.page.get_by_label("URL").fill(url)
    admin.page.get_by_label("inquiry.created").check()
    admin.finds_it_accessible()
    admin.press("Save")
    return admin.page.get_by_text("whsec_").inner_text()


def test_an_admin_adds_endpoints_and_a_slow_one_holds_up_no_other(
    visit,
    command,
    receiver,  # noqa: F811
    other_receiver,  # noqa: F811
):
    command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    address = command.start_demo()
    admin, slow = visit(address), other_receiver
    admin.become("Admin")
    admin.follow("Settings")
    add_endpoint(admin, "Archive", slow.url)
    secret = add_endpoint(admin, "Warehouse", receiver.url)
    admin.press("Send a test event")
    admin.sees("The test event was delivered.")

    # It breaks before the desk would give up on either, so taking turns cannot meet it.
    both_in_flight = Barrier(2, timeout=attempts.SECONDS - 1)
    slow.will(lambda handler: (both_in_flight.wait(), slow.hang(handler)))
    receiver.will(lambda handler: (both_in_flight.wait(), answer(410)(handler)))
    visit(address).send_sample("A broken kettle")
    admin.sees("it answered 410 Gone")
    admin.finds_it_accessible()
    admin.press("Resume")
    eventually(lambda: len(receiver.received) == 3)
    admin.page.get_by_role("button", name="Details").first.click()
    admin.sees("customer_email")
    admin.finds_it_accessible()
    admin.press("Resend", admin.dialog)
    eventually(lambda: len(receiver.received) == 4)

    test, *tries = (each.verified(secret) for each in receiver.received)
    assert test["type"] == "webhook.test"
    assert tries == [json.loads(slow.received[0].body)] * 3
