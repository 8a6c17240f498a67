import socket

from countersign.celery import QUEUE_THREADS
from tests.support.waiting import eventually
from tickets.mail.sending.delivery import TIMEOUT_SECONDS


def test_replies_that_wait_on_a_silent_mail_server_hold_up_no_background_work(server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server.use_smtp(silent.getsockname()[1])
        server.start()
        desk = server.supervisor
        inquiry = desk.receive("Hello?", route="none")

        for _ in range(2 * QUEUE_THREADS["background"]):
            desk.post(f"inquiries/{inquiry}/messages/", kind="reply", body="Hello.")

        unsealed = "SELECT id FROM accounts_auditentry WHERE seal_id IS NULL"
        eventually(lambda: not server.stack.query(unsealed), within=TIMEOUT_SECONDS / 2)
        replies = desk.get(f"inquiries/{inquiry}/")["messages"][1:]
        assert {reply["delivery"] for reply in replies} == {"queued"}
