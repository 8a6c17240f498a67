"""What is asked of a kept folder. It runs in a process of its own, whose desk is that folder."""

import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import time_machine
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.models import AutoField
from django.test import Client
from django.urls import reverse

from agent.proposals import execution
from infrastructure import commands, files
from tests.support.undoing import undone

REWRITTEN = {"agent_summarystate"}
"""Tables that migrating changes on purpose. This one tells the reports to count again."""


def has_kept_every_row(record, original):
    commands.migrate()
    current = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(original)) as then, closing(sqlite3.connect(current)) as now:
        for table, count in _read(record)["rows"].items():
            old = then.execute(f"SELECT * FROM {table}")
            columns, rows = ", ".join(f'{table}."{c[0]}"' for c in old.description), set(old)
            assert len(rows) == count, table
            kept = set(now.execute(f"SELECT {columns} FROM {table}"))
            assert rows <= kept or table in REWRITTEN, table


def print_tables():
    """Rows as the models read them, and so alike on both databases, and the last ids given out."""
    commands.migrate()
    rows, ids = {}, {}
    for model in apps.get_models(include_auto_created=True):
        if (table := model._meta.db_table) not in REWRITTEN:
            values = model._base_manager.values()
            rows[table] = sorted(json.dumps(row, sort_keys=True, default=_text) for row in values)
        if isinstance(model._meta.pk, AutoField):
            ids[table] = _last_id(table)
    print(json.dumps([rows, ids]))


def works(record):
    record = _read(record)
    settings.ALLOWED_HOSTS.append("testserver")
    for name, digest in record["files"].items():
        assert hashlib.sha256(files.read(name)).hexdigest() == digest, name
    for name, secret in record["secrets"].items():
        label, _dot, field = name.rpartition(".")
        assert set(apps.get_model(label).objects.values_list(field, flat=True)) == {secret}, name
    # The same day, whatever today's date is: cards, keys and grants all expire.
    now = datetime.fromisoformat(record["made_at"]) + timedelta(minutes=10)
    with time_machine.travel(now):
        call_command("verify_audit")
        client = _signed_in(record, now)
        statuses = {path: status_of(client, record["api_key"], path) for path in record["pages"]}
        assert {path: status for path, status in statuses.items() if status != 200} == {}
        _api_works(Client(headers={"Authorization": f"Bearer {record['api_key']}"}), record)
        call_command("verify_audit")


def status_of(client, key, path):
    with undone():
        return client.get(path, headers={"Authorization": f"Bearer {key}"}).status_code


def _signed_in(record, now):
    client = Client()
    client.post(reverse("account_login"), {"login": record["email"], **record})
    assert client.get(reverse("inbox")).status_code == 302, "The second factor is not asked for."
    code = format_hotp_value(hotp_value(record["totp"], int(now.timestamp()) // 30))
    client.post(reverse("mfa_authenticate"), {"code": code})
    assert client.get(reverse("inbox")).status_code == 200
    return client


def _api_works(api, record):
    def listed(path, **query):
        return api.get(f"/api/v1/{path}/", query).json()["results"]

    def post(path, **body):
        response = api.post(f"/api/v1/{path}/", body, "application/json")
        assert response.status_code < 300, response.text
        return response.json()

    for words, ids in record["searches"].items():
        assert [each["id"] for each in listed("inquiries", search=words)] == ids
    new = post("inquiries", customer_email="new@example.org", body="发票呢？", route="none")
    assert [each["id"] for each in listed("inquiries", search="发票")] == [new["id"]]
    card = api.get(f"/api/v1/proposals/{record['card']['id']}/").json()
    post(f"proposals/{card['id']}/approve", version=card["version"])
    execution.execute(card["id"])
    [order] = listed("orders", number=record["card"]["order"])
    assert order["refunded"] == record["card"]["refunds"]


def _last_id(table):
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [table]
            )
        return cursor.fetchone()[0] or 0


def _read(record):
    return json.loads(Path(record).read_text("utf-8"))


def _text(value):
    if isinstance(value, set):
        return sorted(value)
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
