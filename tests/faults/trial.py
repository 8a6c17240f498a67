"""Inquiries come in waves, and each wave meets one strike. Then the desk is left to finish."""

import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice
from random import Random
from uuid import UUID

from tests.faults import cases, client, evidence, services, staff, strikes
from tests.faults.customers import Customers
from tests.faults.desk import Desk, Launcher
from tests.faults.moments import Moments, Tally
from tests.faults.standins import mail, model, shop

DOUBLED = "task message delivered twice"
INQUIRIES_A_ROUND, BETWEEN_INQUIRIES = 400, 0.1
SPARE_WAVES = 4
"""For strikes that found nothing to hit."""
STALLED_AFTER = 150
"""Longer than the outbox's third wait, of two minutes."""
# One statement, so that work is not missed as it moves from one table to the next.
UNDER_WAY = """
    SELECT 'run', id FROM agent_run WHERE status IN ('queued', 'running')
    UNION SELECT 'card', id FROM agent_proposal WHERE status IN ('pending', 'executing')
    UNION SELECT 'mail', id FROM tickets_outgoingmail WHERE status IN ('queued', 'sending')
"""


class Trial:
    def __init__(self, folder, stack_class, inquiries, seed, **variables):
        self.folder, self.seed = folder, seed
        self._stack_class, self._variables = stack_class, variables
        self.cases = cases.plan(inquiries, self.random("cases"))
        self.by_name = {case.name: case for case in self.cases}
        self.by_subject = {case.subject: case for case in self.cases}
        self.chance = self.random("chance")
        self.fired, self.moments, self.stalls = Tally(), Moments(), []
        self._journal = folder / "journal.txt"

    def random(self, purpose):
        return Random(f"{self.seed} {purpose}")

    def neighbour(self, case):
        """Another customer, whose order the desk is sure to hold."""
        return self.random(case.name).choice(
            [c for c in self._orders("ledger") if c.name != case.name]
        )

    def journal(self):
        """What the desk's processes have noted through their launcher."""
        return Counter(self._journal.read_text().splitlines())

    def run(self, say):
        with ExitStack() as held:
            self._set_up(held)
            crowd = held.enter_context(ThreadPoolExecutor(8))
            held.callback(self.staff.goes_home.set)
            self._shift = crowd.submit(self.staff.work)
            self._send_waves(crowd, say)
            say("Waiting for the desk to finish.")
            self._await("At the end", self._unfinished)
            self.staff.goes_home.set()
            self._shift.result()
            self.fired.add(DOUBLED, self.journal()["doubled"])
            return evidence.gather(self)

    def _set_up(self, held):
        self._journal.touch()
        self.stack = held.enter_context(closing(self._stack_class(self.folder)))
        self.model = model.Model(self)
        held.callback(self.model.stop)
        orders = [case.order_facts for case in self._orders("shop")]
        self.shop = held.enter_context(shop.Shop(self, orders))
        self.mail_server = held.enter_context(mail.MailServer(self))
        self.mailbox = held.enter_context(services.mailbox())
        command = Launcher(
            self.folder,
            FAULTS_SEED=str(self.seed),
            FAULTS_JOURNAL=str(self._journal),
            OPENAI_BASE_URL=self.model.url,
            COUNTERSIGN_MODEL="scripted",
            COUNTERSIGN_MODEL_TIMEOUT=str(model.TIMEOUT),
            COUNTERSIGN_PRIVATE_HOSTS="127.0.0.1",
            EMAIL_URL=f"smtp://127.0.0.1:{self.mail_server.port}",
            COUNTERSIGN_FROM_EMAIL=self.mailbox.address,
            **self.stack.variables | self._variables,
        )
        self.desk = Desk(held.enter_context(command), self.stack)
        keys = self.desk.set_up(shop=self.shop.form, mailbox=self.mailbox.form, staff=staff.ROLES)
        self.desk.start()
        self.clients = {n: client.Client(self.desk.ports, k, self.fired) for n, k in keys.items()}
        self.staff = staff.Staff(self, self.clients)
        self.customers = Customers(self, self.clients["sam"], self.mailbox)
        self.customers.place_orders(self._orders("ledger"))
        self._strikes = strikes.for_trial(self)
        parties = (self.model, self.shop, self.mail_server, self.customers, self.staff)
        kinds = [kind for party in parties for kind in party.kinds]
        self.fired.update(dict.fromkeys([*self._strikes, *kinds, DOUBLED, client.RETRIED], 0))

    def _orders(self, source):
        return [case for case in self.by_name.values() if case.source == source]

    def _send_waves(self, crowd, say):
        deck = cases.deal(list(self._strikes), self.random("strikes"))
        rounds = max(1, len(self.cases) // INQUIRIES_A_ROUND)
        due = deque(islice(deck, rounds * len(self._strikes)))
        size = max(1, len(self.cases) // (len(due) + SPARE_WAVES))
        for start in range(0, len(self.cases), size):
            wave = crowd.submit(self._send, self.cases[start : start + size], crowd)
            name = due.popleft() if due else None
            if name and self._strikes[name](self):
                self.fired.add(name)
            elif name:
                due.append(name)
                name += " (missed)"
            wave.result()
            self.desk.wait()
            self._await(f"After “{name}”", self._not_taken_up)
            say(f"{len(self.customers.written)} inquiries. {name or ''}")
            if self.stalls:
                break

    def _send(self, wave, crowd):
        writing = []
        for case in wave:
            time.sleep(BETWEEN_INQUIRIES)
            writing.append(crowd.submit(self.customers.write, case))
        for each in writing:
            each.result()

    def _await(self, when, look):
        """Until `look` finds nothing, or has found the same for too long."""
        last, since = None, time.monotonic()
        while (found := look()) and not self.stalls:
            if self._shift.done():
                self._shift.result()
            if found != last:
                last, since = found, time.monotonic()
            elif time.monotonic() - since > STALLED_AFTER:
                self.stalls.append(f"{when}, nothing moved for {STALLED_AFTER} s: {found}")
            self.desk.wait()
            time.sleep(0.25)

    def _not_taken_up(self):
        """So that a worker that has gone deaf is not saved by the next kill."""
        return self.stack.query("SELECT id FROM agent_run WHERE status = 'queued' ORDER BY id")

    def _unfinished(self):
        self._settle_what_never_arrived()
        [(stored,)] = self.stack.query("SELECT COUNT(*) FROM tickets_inquiry")
        found = set(self.stack.query(UNDER_WAY)) - {("card", n) for n in self.staff.left.copy()}
        missing = len(self.customers.written) - stored
        return found | ({("inquiries missing", missing)} if missing > 0 else set())

    def _settle_what_never_arrived(self):
        """As a person would, rather than wait two minutes. The rest the desk must find out."""
        made = {UUID(call["key"]) for call in self.shop.made.copy()}
        for action, key in self.stack.query(
            "SELECT id, key FROM agent_action WHERE status = 'unknown'"
        ):
            if UUID(str(key)) not in made:
                self.staff.settle_as_not_done(action)
