import io
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from accounts import keys
from accounts.models import Team, ToolRight
from agent.models import Action, Cleanup, Proposal, Run, Step
from agent.privacy import cleanup, erasure, remnants
from agent.privacy.marks import Marks
from tests.intake.post import letter
from tests.privacy.life import EMAIL, NAME, OTHER, STREET, marked_files, marked_tables
from tests.support.desk import refused
from tests.support.model import say
from tests.support.timing import meanwhile
from tests.ticketing.test_working import typed_into
from tickets.attachments.uploads import Upload
from tickets.imports import steps
from tickets.models import Customer, Inquiry, Order, SavedReply, Ticket
from tickets.search import index

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's files.")


@pytest.fixture
def ida(desk):
    return desk.order(customer=EMAIL, customer_name=NAME, shipping_address=STREET).customer


def erase(desk, customer):
    return desk.admin.does(erasure.erase, customer, EMAIL)


def run(*arguments):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed)
    return printed.getvalue()


def test_the_page_erases_only_once_the_address_has_been_typed(desk, ida):
    desk.asks_for_refund(ida.orders.get(), sender=EMAIL)
    url = f"/customers/{ida.pk}/erase/"
    SavedReply.objects.create(title="Hello", body=f"Dear {NAME},")
    page = desk.admin.sees(url)
    assert "They may still be owed something" in page
    assert f"Dear {NAME}," in page

    mistyped = desk.admin.clicks(url, {"confirm": NAME})
    assert (mistyped.status_code, Customer.objects.count()) == (200, 1)
    assert desk.admin.clicks(url, {"confirm": EMAIL.upper()}).status_code == 302

    assert marked_tables() == set()
    [facts] = desk.audited("customer.erased")
    assert (facts["inquiries"], facts["waiting_cards"], facts["orders"]) == (1, 1, 1)


@pytest.mark.parametrize("is_opened_at_once", [True, False])
def test_what_staff_quoted_in_a_ticket_for_them_goes_too(desk, ida, is_opened_at_once):
    ToolRight.objects.filter(tool="create_ticket").update(can_approve=is_opened_at_once)
    for words, sender in (("qzxkj is cracked", EMAIL), ("Mine leaks", OTHER)):
        url = f"/inquiries/{desk.receive(words, sender, route='none').pk}/tickets/new/"
        choices = {"kind": "fault", "priority": "normal", "team": Team.objects.get().pk}
        desk.agent.clicks(url, typed_into(desk.agent, url) | choices | {"description": words})
    assert Ticket.objects.count() == 2 * is_opened_at_once

    erase(desk, ida)

    assert marked_tables() == set()
    assert Action.objects.filter(arguments__description="Mine leaks").exists()
    assert Ticket.objects.filter(description="Mine leaks").exists() == is_opened_at_once


def test_the_commands_export_preview_and_erase(desk, ida, tmp_path):
    run("export_customer", EMAIL.upper(), str(tmp_path / "ida.zip"))
    assert NAME.encode() in zipfile.ZipFile(tmp_path / "ida.zip").read("data/customer.jsonl")

    assert f"--confirm '{EMAIL}'" in run("erase_customer", str(ida.pk))
    with pytest.raises(CommandError, match="type"):
        run("erase_customer", EMAIL, "--confirm", "yes")
    assert Customer.objects.exists()
    run("erase_customer", EMAIL, "--confirm", EMAIL)

    assert (marked_tables(), Cleanup.objects.count()) == (set(), 0)
    with pytest.raises(CommandError, match="No customer"):
        run("erase_customer", "9" * 30)


def test_a_key_needs_every_scope_that_is_reached_and_to_erase_the_right_to_approve(desk, ida):
    url, api = f"/api/v1/customers/{ida.pk}/", desk.admin.api()
    key = keys.issue(None, desk.admin.user, can_approve=True, scopes=["customers:write"])
    narrow = APIClient(headers={"Authorization": f"Bearer {key}"})
    preview = api.get(f"{url}erasure/").json()
    body = {"confirm": preview["confirm"]}

    assert narrow.get(f"{url}export/").json()["code"] == "scope_required"
    assert narrow.post(f"{url}erasure/", body, format="json").json()["code"] == "scope_required"
    assert desk.admin.api(can_approve=False).post(f"{url}erasure/", body).status_code == 403
    exported = api.get(f"{url}export/?notes=true", headers={"Accept": "application/zip"})
    assert "data/customernote.jsonl" in zipfile.ZipFile(io.BytesIO(exported.getvalue())).namelist()

    for _twice in range(2):
        erased = api.post(f"{url}erasure/", body, headers={"Idempotency-Key": "k"})
        assert erased.json() == {"counts": preview["counts"]}
    assert api.get(url).status_code == 404


def test_a_run_that_is_waiting_for_its_model_saves_nothing_more(desk, ida, model):
    model.will(meanwhile(lambda: erasure.erase(None, ida, EMAIL), say("Dear qzxkj")))
    desk.receive("qzxkj", EMAIL, route="agent")

    assert len(model.requests) == 1
    assert (marked_tables(), Step.objects.count(), Proposal.objects.count()) == (set(), 0, 0)


@pytest.mark.parametrize("status", ["awaiting_person", "in_flight", "unknown"])
def test_an_unsettled_action_refuses_it_with_the_cause(desk, ida, status):
    chat = desk.asks_for_refund(desk.order(customer=EMAIL, source="manual"), sender=EMAIL)
    desk.supervisor.approve(chat.proposal)
    Action.objects.update(status=status)

    with refused("action_unsettled") as raised:
        erase(desk, ida)

    assert f"card #{chat.proposal.pk}" in raised.value.cause
    assert desk.audited("customer.erasure_refused") == [{"code": "action_unsettled"}]
    assert "Erase for good" not in desk.admin.sees(f"/customers/{ida.pk}/erase/")


def test_a_card_that_is_approved_and_not_yet_carried_out_refuses_it(desk, ida):
    chat = desk.asks_for_refund(ida.orders.get(), sender=EMAIL)
    with desk.paused():
        desk.supervisor.approve(chat.proposal)
        with refused("card_under_way"):
            erase(desk, ida)

    erase(desk, ida)
    assert Order.objects.get().refunded == 80


def test_an_open_import_refuses_it(desk, ida):
    file = ContentFile(f"name,email\n{NAME},{EMAIL}\n".encode(), "people.csv")
    job = desk.admin.does(steps.upload, "customers", file, {})

    with refused("import_open"):
        erase(desk, ida)

    steps.cancel(desk.admin.user, job)
    erase(desk, ida)

    assert marked_tables() == set()


def test_another_customers_run_that_could_read_their_order_goes_to_a_person(desk, ida):
    with desk.paused():
        chat = desk.receive("Where is the gift?", OTHER)
        chat.inquiry.linked_orders.add(ida.orders.get())
        erase(desk, ida)

    assert (chat.run.status, chat.run.trace_gone) == ("handed_over", Run.TraceGone.ERASED)


def test_what_they_wrote_in_copy_goes_and_what_others_wrote_of_them_is_listed(desk, ida, post):
    first = letter(f"I am with {NAME}", OTHER, Cc=EMAIL)
    chat = post.opens(first)
    post.deliver(letter("Me too", EMAIL, answers=first))
    assert chat.inquiry.messages.count() == 2
    assert list(erasure.Erasure(ida).inquiries_left()) == [chat.inquiry]

    erase(desk, ida)

    assert [each.body.strip() for each in chat.inquiry.messages.all()] == [f"I am with {NAME}"]


def test_the_shop_does_not_bring_them_back_with_an_old_order(desk, ida):
    number = ida.orders.get().number
    erase(desk, ida)

    parcel = {"carrier": "DHL", "tracking_number": "QZXKJ1"}
    known = {"customer_name": NAME, "shipping_address": STREET, "shipments": [parcel]}
    order = desk.order(customer=EMAIL, number=number, refunded="10.00", **known)

    assert (desk.refunded(order), marked_tables()) == (10, set())


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        (
            "Ann Lee",
            "ANN  LEE's, not Joann Lee or Ann Leeds",
            "[erased]'s, not Joann Lee or Ann Leeds",
        ),
        ("Mark", "Mark it as paid", "Mark it as paid"),
        ("Omar Twin", "Omar Twin rang", "Omar Twin rang"),
        ("王小明", "请给王小明回电", "请给[erased]回电"),
        ("", "a@b.co. ba@b.co a@b.com a@b.co.uk", "[erased]. ba@b.co a@b.com a@b.co.uk"),
        ("", "(555) 010-2030, 15550102030", "([erased], 15550102030"),
    ],
)
def test_only_words_that_surely_mean_them_are_taken_out(db, name, text, left):
    Customer.objects.create(name="Omar Twin")
    customer = Customer.objects.create(name=name)
    customer.contacts.create(kind="email", value="a@b.co")
    customer.contacts.create(kind="phone", value="5550102030")

    marks = Marks(customer)

    assert (marks.removed_from(text), marks.are_in(text)) == (left, left != text)


def test_more_orders_take_hardly_any_more_queries(desk, ida):
    few = desk.order(customer=OTHER).customer
    shared = {"source_id": "ledger", "customer": ida, "status": "delivered", "total": 1, "paid": 1}
    Order.objects.bulk_create(Order(number=n, key=n, **shared) for n in range(99))
    Customer.objects.filter(pk=few.pk).update(name="Omar Wvk")
    Order.objects.filter(customer=few).update(shipping_address="4 Wvkfield Road")

    counts = []
    for customer, word in ((few, OTHER), (ida, EMAIL)):
        with CaptureQueriesContext(connection) as queries:
            erasure.erase(None, customer, word)
        counts.append(len(queries))

    assert counts[1] <= counts[0] + 2


def test_files_are_removed_once_their_storage_is_back(desk, ida, tmp_path, monkeypatch):
    desk.receive("Hi", EMAIL, route="none", attachments=[Upload("a.txt", b"qzxkj")])

    def unreachable(name):
        raise OSError("The storage is down.")

    with monkeypatch.context() as broken:
        broken.setattr(default_storage, "delete", unreachable)
        erasure.erase(None, ida, EMAIL)
        with pytest.raises(OSError, match="down"):
            desk.work()
    assert any(tmp_path in file.parents for file in marked_files(tmp_path))

    _try_again(desk)
    assert marked_files(tmp_path) == set()


@on_sqlite
def test_the_log_is_emptied_once_a_long_reader_has_finished(desk, ida, tmp_path):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.executescript("BEGIN; SELECT * FROM tickets_customer")
        erase(desk, ida)
        assert Cleanup.objects.exists()
        assert marked_files(tmp_path)

    _try_again(desk)
    assert (marked_files(tmp_path), Cleanup.objects.count()) == (set(), 0)


@on_sqlite
def test_a_large_desks_search_index_is_cleared_a_piece_at_a_time(desk, ida, monkeypatch):
    monkeypatch.setattr(remnants, "SMALL_FILE", 0)
    for number in range(20):
        desk.receive(
            f"word{number} {'qzxkj' * (number % 2)}", [OTHER, EMAIL][number % 2], route="none"
        )

    erase(desk, ida)

    assert marked_tables() == set()
    assert index.matching(Inquiry.objects.all(), "word4").count() == 1


def _try_again(desk):
    Cleanup.objects.update(due_at="2000-01-01T00:00Z", held_until="2000-01-01T00:00Z")
    cleanup.sweep()
    desk.work()
