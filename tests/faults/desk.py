"""The desk's processes, and the part of a supervisor that starts them again."""

import signal
import sys
from contextlib import contextmanager

import psutil

from tests.support.processes import Command, free_port

SET_UP = """
from accounts import keys, people
from accounts.models import Role
from tickets.connections import http, managing
from tickets.mail.mailboxes import changes, forms
from tickets.models import Connection, Mailbox
def hire(name, role):
    return people.create(None, name + "@shop.example", Role.objects.get(key=role))
admin = hire("admin", "admin")
shop = http.HttpForm(%(shop)r, instance=Connection(kind="http"))
mailbox = forms.MailboxForm(%(mailbox)r, Mailbox(), "imap")
assert shop.is_valid() and mailbox.is_valid(), (shop.errors, mailbox.errors)
managing.save(admin, shop)
changes.add(admin, mailbox)
for name, role in %(staff)r.items():
    print("Key:", name, keys.issue(None, hire(name, role), can_approve=True))
"""


class Launcher(Command):
    def __init__(self, folder, **variables):
        super().__init__(folder, sys.executable, **variables)

    def _launch(self, arguments):
        return super()._launch(["-m", "tests.faults.launcher", *arguments])


class Part:
    def __init__(self, command, arguments, greeting, *, works):
        self._command, self._arguments, self._greeting = command, arguments, greeting
        self.works = works

    def __str__(self):
        return self._arguments[0]

    def start(self):
        self.process = self._command.start(*self._arguments)

    def wait(self):
        self.process.says(self._greeting)

    def kill(self):
        self.process.stop(signal.SIGKILL)
        self.start()

    def calls_from(self, port):
        return any(c.laddr.port == port for c in psutil.Process(self.process.pid).net_connections())


class Desk:
    """On SQLite, `serve` and one more worker. On PostgreSQL, two web processes and two workers."""

    def __init__(self, command, stack):
        self.command, self.exits = command, []
        count, flags = (2, ["--web-only"]) if stack.has_own_worker else (1, [])
        self.ports = [free_port() for _ in range(count)]
        self.webs = [
            Part(command, ["serve", "--port", port, *flags], "Its data is in", works=not flags)
            for port in self.ports
        ]
        more = [Part(command, ["worker"], "The worker is running", works=True) for _ in self.ports]
        self.parts = [*self.webs, *more]
        self.workers = [part for part in self.parts if part.works]

    def set_up(self, **forms):
        """Returns each person's key."""
        self.command.output("verify_audit")  # Any command of the desk's own sets it up first.
        lines = self.command.output("shell", "-c", SET_UP % forms).splitlines()
        return dict(line.split()[1:] for line in lines if line.startswith("Key:"))

    def start(self):
        for part in self.parts:
            part.start()
        self.wait()

    def wait(self):
        """Until all are up. One that has stopped by itself is a finding."""
        for part in self.parts:
            if not part.process.is_running:
                self.exits.append(f"A {part} process stopped: {part.process.log[-1000:]}")
                part.start()
            part.wait()

    def caller(self, port):
        return next((part for part in self.workers if part.calls_from(port)), None)


@contextmanager
def frozen(*parts):
    for part in parts:
        part.process.signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for part in parts:
            part.process.signal(signal.SIGCONT)
