"""A desk that is wired to every kind of outside system, and a check that none of it is touched."""

from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import connection

from accounts import sealing
from accounts.models import AuditEntry
from agent.models import Spending
from agent.webhooks import endpoints, outbox
from agent.webhooks.catalogue import EVENTS
from tests.custom.conftest import Tools, backend
from tests.mail.conftest import mailbox
from tests.support.back_end import BackEnd
from tests.support.receiver import receiver

__all__ = ["backend", "mailbox", "outside_world", "receiver"]
"""A test imports all of these, since the one fixture needs the others."""


class OutsideWorld:
    """The shop has maya@example.org's order #1001. The tools are `points` and `credit`."""

    def __init__(self, desk, mailbox, receiver, shop, backend):
        self.desk, self.shop = desk, shop
        self._heard = {
            "mail": mailbox.letters,
            "webhooks": receiver.received,
            "shop": shop.requests,
            "tools": backend.requests,
        }
        response = desk.admin.browser.post("/settings/connections/new/http/", shop.form)
        assert response.status_code == 302, response.text
        endpoints.add(desk.admin.user, name="Warehouse", url=receiver.url, events=list(EVENTS))
        Tools(desk, backend).add()
        Tools(desk, backend).credit()

    def hears(self):
        """Which systems have been sent anything since it was last asked, once all is delivered."""
        sealing.seal()
        outbox.sweep()
        self.desk.work()
        found = {name for name, requests in self._heard.items() if requests}
        for requests in self._heard.values():
            requests.clear()
        return found

    @contextmanager
    def untouched(self, but, topic):
        """Only these models may change, and the day's spending, and the log on this topic."""
        self.hears()
        left_out = {model._meta.db_table for model in (*but, Spending, AuditEntry)}
        before, entries = tables(left_out), list(AuditEntry.objects.order_by("pk").values())
        yield
        assert tables(left_out) == before
        log = list(AuditEntry.objects.order_by("pk").values())
        assert log[: len(entries)] == entries
        assert {entry["event"].partition(".")[0] for entry in log[len(entries) :]} <= {topic}
        assert self.hears() == set()


def tables(left_out):
    """Every row of every table, the search index and the cache among them."""
    names = set(connection.introspection.table_names())
    assert {model._meta.db_table for model in apps.get_app_config("tickets").get_models()} <= names
    found = {}
    with connection.cursor() as cursor:
        for name in names - left_out:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(name)}")
            found[name] = sorted(map(repr, cursor.fetchall()))
    return found


@pytest.fixture
def outside_world(desk, mailbox, receiver, backend):
    with BackEnd() as shop:
        yield OutsideWorld(desk, mailbox, receiver, shop, backend)
