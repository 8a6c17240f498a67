"""A real desk on a free loopback port: `serve` on SQLite, or `serve --web-only` and `worker`."""

import json
import signal
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import cached_property

from tests.support.processes import Command, free_port
from tests.support.rest import Rest


@contextmanager
def new_server(folder, stack_class, like=None):
    """Not yet started, so that it can be set up first. It copies the database of a stack `like`."""
    with closing(stack_class(folder, like)) as stack, Command(folder, **stack.variables) as command:
        yield Server(command, stack)


class Server:
    def __init__(self, command, stack):
        self.command, self.stack = command, stack
        self.port = free_port()
        self.web = self.worker = None

    def use_model(self, url, name="scripted"):
        self.command.variables |= {"OPENAI_BASE_URL": url, "COUNTERSIGN_MODEL": name}

    def use_smtp(self, port):
        self.command.variables |= {
            "EMAIL_URL": f"smtp://127.0.0.1:{port}",
            "COUNTERSIGN_FROM_EMAIL": "help@shop.example",
        }

    def start(self, web_only=False):
        flags = ["--web-only"] if web_only or self.stack.has_own_worker else []
        self.web = self.command.start("serve", "--port", self.port, *flags)
        if not web_only:
            self.worker = self.start_worker() if self.stack.has_own_worker else self.web
        self.web.says("Its data is in")

    def start_worker(self):
        worker = self.command.start("worker")
        worker.says("The worker is running")
        return worker

    def stop(self, number=signal.SIGTERM):
        """Returns the set of the processes' exit statuses."""
        running = dict.fromkeys(filter(None, [self.worker, self.web]))
        self.web = self.worker = None
        return {process.stop(number) for process in running}

    def kill(self):
        self.stop(signal.SIGKILL)

    @cached_property
    def agent(self):
        return self._hire("agent")

    @cached_property
    def supervisor(self):
        return self._hire("supervisor")

    def trace(self, run):
        return json.loads(self.command.output("trace", run["id"], "--json"))["events"]

    def refunds(self):
        """Read from the ledger itself, because an order's total could hide a repeated entry."""
        rows = self.stack.query("SELECT amount FROM tickets_payment WHERE kind = 'refund'")
        return [f"{Decimal(str(amount)):.2f}" for (amount,) in rows]

    def _hire(self, role):
        email = f"{role}@shop.example"
        self.command.output("create_user", email, "--role", role)
        return Rest(self.port, self.command.output("create_api_key", email, "--can-approve"))
