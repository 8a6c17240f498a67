"""The commands. A time leaves out the start of the process, unless its name says otherwise."""

import io
import json
import subprocess
import sys
from functools import partial
from unittest.mock import patch

from django.conf import settings
from django.core.management import call_command

from agent.management.commands.mcp import VARIABLE
from benchmarks.features.case import Case
from benchmarks.features.things import Things
from tests.support.desk import CUSTOMER
from tests.support.outside_assistant import HEADERS, OutsideAssistant
from tests.support.processes import INSTALLED_HERE, Command
from tests.support.stacks import SQLite
from tickets.models import Inquiry

MAIL = f"From: {CUSTOMER}\nMessage-ID: <#@example.org>\nSubject: Hello #\n\nHello #."
ORDER = "number,customer_email,status,currency,total\nC#,#@example.com,delivered,USD,5.00"


def cases(scene):
    admin = scene.desk.admin.user.email

    def file(suffix, text=None):
        path = settings.DATA_DIR / f"{next(scene.numbers)}.{suffix}"
        if text:
            path.write_text(text.replace("#", path.stem))
        return [path]

    def made(words, given=""):
        things = Things(scene)
        for name in given.split():
            things[name]
        return words.format_map(things).split()

    def erasing():
        return made("{stranger.addresses[0]} --confirm {stranger.addresses[0]}", "no_import")

    def trained():
        _run("route")
        return []

    def product():
        return file("csv", "sku,name,price,currency\nM#,Mug,4.00,USD")

    typed = {"route": "Where is my order?", "reencrypt_secrets": settings.SECRET_KEY}
    for name, prepare, expecting in [
        ("create_user", lambda: made("{n}@shop.example --role=agent"), "http"),
        ("create_api_key", lambda: [admin], r"\w{20}"),
        ("password_link", lambda: [admin], "http"),
        ("reset_two_factor", lambda: made("{two_factor_person.email}"), "without a code"),
        ("reencrypt_secrets", list, "present key: [1-9]"),
        ("route", trained, "order_status"),
        ("trace", lambda: [scene.run.pk], "refund"),
        ("verify_audit", list, "intact"),
        ("import_mail", lambda: file("eml", MAIL), "1"),
        ("import_customers", lambda: file("csv", "email,name\n#@example.com,Ana"), "1 new"),
        ("import_articles", lambda: file("csv", "title,body\nHours #,Nine to five."), "1 new"),
        ("import_products", product, "1 new"),
        ("import_orders", lambda: file("csv", ORDER), "1 new"),
        ("export_customer", lambda: [CUSTOMER, *file("zip")], "zip"),
        ("erase_customer", erasing, "has been erased"),
        ("export", lambda: file("zip"), "zip"),
        ("backup", lambda: file("backups"), "backups"),
        ("reindex", list, r"\d"),
    ]:
        records = {"reset_two_factor": "two_factor.reset", "erase_customer": "customer.erased"}
        yield Case(
            "command",
            name,
            lambda given, n=name: _run(n, *given, typed=typed.get(n, "")),
            expecting,
            prepare,
            records=records.get(name, ""),
        )

    def backed_up():
        [folder] = file("restored")
        return folder, _run("backup", folder).strip(), Inquiry.objects.count()

    def key():
        return OutsideAssistant(scene.desk.admin).key

    for name, act, prepare, expecting, check in [
        ("eval", partial(_run, "eval"), lambda: "cancel-unshipped", "1 passed", None),
        ("restore", _restore, backed_up, "", _is_restored),
        ("mcp", _list_the_tools, key, "get_order", None),
    ]:
        name += " (with its process)"
        yield Case("command", name, act, expecting, prepare, check=check, is_a_process=True)


def _run(name, *arguments, typed=""):
    output = io.StringIO()
    with patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))):
        try:
            call_command(name, *map(str, arguments), stdout=output, stderr=output)
        except SystemExit:
            raise AssertionError(f"{name} failed: {output.getvalue()}") from None
    return output.getvalue()


def _restore(backup):
    folder, archive, _inquiries = backup
    return Command(folder).output("restore", archive)


def _is_restored(backup):
    folder, _archive, inquiries = backup
    assert SQLite(folder).query(f"SELECT COUNT(*) FROM {Inquiry._meta.db_table}") == [(inquiries,)]


def _list_the_tools(key):
    hello = {"protocolVersion": HEADERS["MCP-Protocol-Version"], "capabilities": {}}
    hello["clientInfo"] = {"name": "benchmark", "version": "1"}
    with subprocess.Popen(
        [INSTALLED_HERE, "mcp"],
        env={"COUNTERSIGN_DATA_DIR": settings.DATA_DIR, VARIABLE: key},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:

        def tell(method, **more):
            message = {"jsonrpc": "2.0", "method": method, **more}
            print(json.dumps(message), file=server.stdin, flush=True)

        tell("initialize", id=1, params=hello)
        server.stdout.readline()
        tell("notifications/initialized")
        tell("tools/list", id=2)
        return server.stdout.readline()
