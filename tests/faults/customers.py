"""Customers write, through the shop's program or by mail."""

import imaplib
from contextlib import suppress

from tests.support.waiting import eventually

REPEATED, TWICE = "client: repeats a call that was answered", "mailbox: gets a mail twice"
MORE = "Is there any news?"


class Customers:
    kinds = [REPEATED, TWICE]

    def __init__(self, trial, client, mailbox):
        self._fired, self._client, self._mailbox = trial.fired, client, mailbox
        self.written = {}
        """How many messages were written under each subject."""

    def place_orders(self, cases):
        orders = [case.order_facts | {"source": "ledger"} for case in cases]
        for start in range(0, len(orders), 100):
            answer = self._client.must("POST", "orders/bulk/", {"orders": orders[start:][:100]})
            assert not any(each["error"] for each in answer["results"]), answer

    def write(self, case):
        self.written[case.subject] = 1
        self._mail(case) if case.channel == "mail" else self._post(case)

    def _post(self, case):
        route = "agent" if case.wish == "loop" else "auto"
        fields = {"customer_email": case.email, "subject": case.subject, "body": case.words}
        call = ("POST", "inquiries/", fields | {"route": route})
        inquiry = self._client.must(*call, key=case.subject)["id"]
        if case.habit == "repeats the call":
            self._client.must(*call, key=case.subject)
            self._fired.add(REPEATED)
        elif case.habit == "writes again":
            self.written[case.subject] += 1
            more = {"kind": "customer", "body": MORE, "route": route}
            self._client.must("POST", f"inquiries/{inquiry}/messages/", more)

    def _mail(self, case):
        letter = self._mailbox.letter(case.words, case.email, Subject=case.subject)
        copies = 2 if case.habit == "repeats the call" else 1

        def is_delivered():
            with suppress(OSError, imaplib.IMAP4.error):
                self._mailbox.gets(*[letter] * copies)
                return True

        eventually(is_delivered, within=120, every=0.5)
        self._fired.add(TWICE, copies - 1)
