"""Real processes, on each database."""

import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import combinations_with_replacement, count
from pathlib import Path

import psycopg
import pytest

from tests.intake.post import letter
from tests.support import stacks
from tests.support.rest import Rest
from tests.support.server import new_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.deployment
on_each = pytest.mark.parametrize("stack", stacks.available(), ids=lambda each: each.__name__)
with_postgresql = pytest.mark.skipif(len(stacks.available()) < 2, reason="It needs PostgreSQL.")

APPROVE_IN_PERSON = """
from accounts.models import User
from agent.models import Proposal
from agent.proposals.decisions import approve
approve(User.objects.get(email="supervisor@shop.example"), Proposal.objects.get(pk={id}), {version})
"""
RECEIVE = """
from itertools import count
from time import sleep
from tickets.attachments.uploads import Upload
from tickets.inquiries.conversation import start
for n in count():
    start(None, address="a@example.org", body=f"{n}", channel="api", route="none",
          attachments=[Upload("n.txt", f"{n}".encode())])
    print("Received", flush=True)
    sleep(0.05)
"""
FILES = """
from tickets.models import Attachment
from infrastructure import files
rows = Attachment.objects.select_related("message")
assert {row.stored_name for row in rows} == set(files.names("attachments"))
assert all(row.read().decode() == row.message.body for row in rows)
print(len(rows))
"""


@pytest.fixture
def new(tmp_path):
    """Makes a desk of its own on a stack, not yet started."""
    numbers = count()
    with ExitStack() as desks:

        def new(stack):
            (folder := tmp_path / f"desk{next(numbers)}").mkdir()
            return desks.enter_context(new_server(folder, stack))

        yield new


def refusal(server, *arguments):
    result = server.command.run(*arguments)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    return result.stderr


def small_backup(server):
    server.command.output("create_user", "ana@shop.example", "--role", "admin")
    server.command.output("verify_audit")
    return server.command.output("backup", "backups")


def people(server):
    return server.stack.query("SELECT email FROM accounts_user WHERE is_active")


def name_desk(server, name):
    with closing(sqlite3.connect(server.command.folder / "data" / "desk.sqlite3")) as database:
        database.executescript(f"UPDATE accounts_desk SET name = '{name}'")


def refund_until(stop, desk):
    numbers = count(1001)
    while not stop.is_set():
        number = next(numbers)
        desk.order(f"ORD{number}")
        inquiry = desk.receive(f"Please refund $30.00 of order ORD{number}.")
        desk.approve(desk.card(inquiry))
    return inquiry


@on_each
def test_a_backup_of_a_busy_desk_is_of_one_moment_and_the_desk_goes_on_from_it(new, stack):
    old, restored, stop = new(stack), new(stack), threading.Event()
    old.start()
    desk = old.supervisor
    desk.order("ORD1")
    waiting = desk.card(asked := desk.receive("Please refund $5.00 of order ORD1."))
    receiving = old.command.start("shell", "-c", RECEIVE)
    receiving.says("Received")
    with ThreadPoolExecutor() as pool:
        refunding = pool.submit(refund_until, stop, desk)
        try:
            eventually(old.refunds)
            archive = old.command.output("backup", "backups")
        finally:
            stop.set()
        last_id = max(refunding.result(), desk.receive("After the backup", route="none"))
    receiving.stop(signal.SIGKILL)
    old.stop()

    restored.command.output("restore", archive)

    assert "intact" in restored.command.output("verify_audit")
    assert int(restored.command.output("shell", "--no-imports", "-c", FILES)) > 0
    [counts] = restored.stack.query(
        "SELECT (SELECT count(*) FROM tickets_payment WHERE kind = 'refund'),"
        " (SELECT count(*) FROM tickets_order WHERE refunded > 0),"
        " (SELECT count(*) FROM accounts_auditentry WHERE event = 'action.done')"
    )
    assert min(counts) == max(counts) > 0
    restored.start()
    desk = Rest(restored.port, desk.key)
    assert desk.get("inquiries/?search=backup") == []
    assert "predates_restore" in desk.approve(waiting).text
    restored.command.output("shell", "-c", APPROVE_IN_PERSON.format(**waiting))
    desk.card(asked, "executed")
    assert desk.refunded("ORD1") == "5.00"
    assert desk.receive("A new one", route="none") > last_id
    assert "Traceback" not in old.command.log + restored.command.log


@on_each
def test_only_an_empty_and_stopped_desk_is_filled(new, stack):
    old, target = new(stack), new(stack)
    archive = small_backup(old)
    assert "has data, and is never written over" in refusal(old, "restore", archive)
    target.start()
    assert "Stop the desk first" in refusal(target, "restore", archive)
    target.stop()
    cut = Path(archive).with_name("cut")
    cut.write_bytes(Path(archive).read_bytes()[:-100])
    assert "its end is missing" in refusal(target, "restore", cut)

    target.command.output("restore", archive)

    assert people(target) == people(old) == [("ana@shop.example",)]


@on_each
def test_a_restore_that_broke_off_starts_no_desk_and_can_be_run_again(new, stack):
    old, target = new(stack), new(stack)
    (old.command.folder / "data").mkdir()
    (old.command.folder / "data" / "mcp.json").write_text("{}")
    archive = small_backup(old)
    (in_the_way := target.command.folder / "data" / "mcp.json").parent.mkdir()
    in_the_way.symlink_to("no/such/folder")

    assert "The restore failed" in refusal(target, "restore", archive)
    assert "has not finished" in refusal(target, "worker")

    in_the_way.unlink()
    target.command.output("restore", archive)
    assert "intact" in target.command.output("verify_audit")


@pytest.mark.parametrize(
    ("source", "stack"),
    list(combinations_with_replacement(stacks.available(), 2)),
    ids=lambda each: each.__name__,
)
def test_an_archive_of_an_older_schema_is_migrated(new, source, stack):
    old, target = new(source), new(stack)
    old.command.output("create_user", "ana@shop.example", "--role", "admin")
    (mail := old.command.folder / "mail.eml").write_bytes(bytes(letter("退款")))
    old.command.output("import_mail", mail)
    old.command.output("migrate", "mfa", "zero")
    applied = "SELECT name FROM django_migrations WHERE app = 'mfa'"
    archive = old.command.output("backup", "backups")
    assert old.stack.query(applied) == []

    target.command.output("restore", archive)

    assert target.stack.query(applied)
    assert target.stack.query("SELECT count(*) FROM mfa_authenticator") == [(0,)]
    assert bytes(target.stack.query("SELECT raw FROM tickets_original")[0][0]) == mail.read_bytes()


@with_postgresql
def test_no_key_and_no_table_of_anothers_is_written_over(new):
    old, target, other = new(stacks.PostgreSQL), new(stacks.PostgreSQL), new(stacks.SQLite)
    archive = small_backup(old)
    assert "Set DATABASE_URL" in refusal(other, "restore", archive)
    target.command.variables["COUNTERSIGN_SECRET_KEY"] = "0123456789" * 5
    assert "is not the key of this backup" in refusal(target, "restore", archive)
    del target.command.variables["COUNTERSIGN_SECRET_KEY"]

    small_backup(other)
    other.command.variables |= target.stack.variables
    assert "another desk's key" in refusal(other, "restore", archive)
    with psycopg.connect(target.stack.variables["DATABASE_URL"]) as database:
        database.execute("CREATE TABLE recipes (id int)")
    assert "another program's table, recipes" in refusal(target, "restore", archive)


@with_postgresql
def test_a_move_waits_for_the_desk_to_stop_and_for_rows_that_postgresql_takes(new):
    old, target = new(stacks.SQLite), new(stacks.PostgreSQL)
    old.command.output("create_user", "ana@shop.example", "--role", "admin")
    old.start()
    old.command.variables |= target.stack.variables
    assert "Stop the desk first" in refusal(old, "move_to_postgresql")
    old.stop()
    name_desk(old, "x" * 101)
    assert "accounts_desk, line 1, column name" in refusal(old, "move_to_postgresql")
    name_desk(old, "Kettles")

    old.command.output("move_to_postgresql")

    assert people(target) == [("ana@shop.example",)]
