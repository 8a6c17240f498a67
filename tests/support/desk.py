"""A desk in the test's own process, so that a test reads as a story.

Tasks run when the story reaches them, which lets a test put something between a click and its
execution. tests/system runs the same code through real processes and a real worker.
"""

from collections import deque
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import count

import pytest
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from accounts import keys, people, roles
from accounts.models import AuditEntry, Role, User
from agent.models import OutsideCall, Proposal, ReplyCheck, Run
from agent.proposals import decisions, edits, settling
from countersign.celery import app
from infrastructure.refusals import Refusal
from tests.support.rest import CUSTOMER
from tickets.inquiries import conversation
from tickets.models import Inquiry, Message, OutgoingMail
from tickets.orders import catalogue, facts, references
from tickets.orders.api import OrderSerializer
from tickets.orders.catalogue_api import ProductSerializer


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as raised:
        yield raised
    assert raised.value.code == code


class Desk:
    def __init__(self):
        self.rung = deque()
        self._is_paused = False
        self._numbers = count(1001)
        app.loader.import_default_modules()

    @cached_property
    def agent(self):
        return self.hire("agent")

    @cached_property
    def supervisor(self):
        return self.hire("supervisor")

    @cached_property
    def admin(self):
        return self.hire("admin")

    def hire(self, role, name=None):
        user = people.create(None, f"{name or role}@shop.example", Role.objects.get(key=role))
        return Person(self, user.pk)

    def order(self, total="80.00", customer=CUSTOMER, **fields):
        """Create or update an order, with the fields of `POST orders/`."""
        data = {
            "number": f"ORD{next(self._numbers)}",
            "source": "ledger",
            "customer_email": customer,
            "status": "delivered",
            "currency": "USD",
            "total": total,
            "lines": [{"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": total}],
            **fields,
        }
        serializer = OrderSerializer(data=data)
        serializer.is_valid(raise_exception=True)
        order, _is_new = facts.record(self.admin.user, serializer.validated_data)
        self.work()
        return order

    def product(self, **fields):
        serializer = ProductSerializer(data={"currency": "USD", **fields})
        serializer.is_valid(raise_exception=True)
        return catalogue.record(self.admin.user, serializer.validated_data)[0]

    def receive(self, body, sender=CUSTOMER, **options):
        inquiry = conversation.start(None, address=sender, body=body, channel="api", **options)
        self.work()
        return Conversation(self, inquiry.pk)

    def asks_for_refund(self, order, **options):
        """A refund card that needs no model."""
        return self.receive(f"{order} arrived broken, I want my money back", **options)

    def set_rights(self, role, **rights):
        role = Role.objects.get(key=role)
        roles.set_rights(self.admin.user, {role: replace(roles.Rights.of(role), **rights)})

    def audited(self, event):
        """The facts of each such entry, oldest first."""
        return [entry.facts for entry in AuditEntry.objects.filter(event=event).order_by("pk")]

    def sweep(self):
        """Time passes, so that all work is due and all leases lapse, and the sweepers run."""
        Proposal.objects.update(due_at=timezone.now())
        for model in (Run, OutgoingMail, OutsideCall, ReplyCheck):
            model.objects.update(due_at=timezone.now(), held_until=timezone.now())
        for task in ("agent.tasks.sweep", "agent.tasks.tidy_cards", "tickets.tasks.sweep_outbox"):
            app.tasks[task].run()
        self.work()

    def refunded(self, order) -> Decimal:
        order.refresh_from_db()
        return order.refunded

    def work(self):
        """Run every task that has been rung for, and those that they ring for."""
        while self.rung and not self._is_paused:
            task, pk = self.rung.popleft()
            app.tasks[task].run(pk)

    @contextmanager
    def paused(self):
        """The worker does nothing until the block ends."""
        self._is_paused = True
        yield
        self._is_paused = False
        self.work()


class Conversation:
    """Always reads afresh."""

    def __init__(self, desk, pk):
        self.desk, self.pk = desk, pk

    @property
    def inquiry(self):
        return Inquiry.objects.get(pk=self.pk)

    @property
    def proposal(self):
        return self.inquiry.proposals.order_by("pk").last()

    @property
    def run(self):
        return self.inquiry.runs.order_by("pk").last()

    @property
    def summaries(self):
        return [action.summary for action in self.proposal.live_actions()]

    @property
    def statuses(self):
        return [action.status for action in self.proposal.live_actions()]

    @property
    def replies(self):
        return [m.body for m in self.inquiry.messages.filter(kind=Message.Kind.REPLY)]

    def writes(self, body, **options):
        conversation.receive(None, self.inquiry, body, **options)
        self.desk.work()


class Person:
    def __init__(self, desk, pk):
        self.desk, self.pk = desk, pk

    @property
    def user(self):
        """Loaded afresh, as on each request."""
        return User.objects.get(pk=self.pk)

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client

    def api(self, can_approve=True):
        key = keys.issue(None, self.user, can_approve=can_approve)
        client = APIClient(headers={"Authorization": f"Bearer {key}"})
        client.default_format = "json"
        return client

    def approve(self, proposal):
        self.does(decisions.approve, proposal, proposal.version)

    def reject(self, proposal, reason="Not this one."):
        self.does(decisions.reject, proposal, proposal.version, reason)

    def edit(self, proposal, **changes):
        self.does(edits.edit, proposal, proposal.version, **changes)

    def completes(self, proposal, reference="SHOP-1"):
        self.does(settling.complete, proposal.actions.to_do().get(), reference)

    def sees(self, url):
        response = self.browser.get(url)
        assert response.status_code == 200, url
        return response.text

    def clicks(self, url, data=None):
        response = self.browser.post(url, data, headers={"HX-Request": "true"})
        self.desk.work()
        return response

    def reply(self, to, body):
        self.does(conversation.reply, to.inquiry, body)

    def ask(self, tool, **arguments):
        """A card of their own, as from a button."""
        actions = edits.previews(self.user, None, [edits.Wanted(tool, arguments)])
        return edits.request(self.user, actions)

    def refund(self, order, amount):
        number = references.qualified(order)
        self.approve(
            self.ask("refund_order", order_number=number, amount=amount, reason="Goodwill")
        )

    def does(self, function, *arguments, **options):
        try:
            return function(self.user, *arguments, **options)
        finally:
            self.desk.work()
