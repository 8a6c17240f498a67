"""Erasure reaches every table and file, and nothing of anyone else's."""

import io
import tomllib
import zipfile
from pathlib import Path

from django.apps import apps
from django.db import connection, models

from accounts import sealing
from agent.models import Action, Cleanup, Proposal, Run
from agent.privacy import erasure, export, mentions
from agent.router import learning, lessons
from infrastructure import files
from tests.privacy.life import (
    EMAIL,
    OTHERS_MARK,
    is_marked,
    marked_files,
    marked_tables,
    rows,
)
from tickets.changes import Change
from tickets.models import Customer, Order, Payment, Ticket

STATED = tomllib.loads(Path(__file__).with_name("erased.toml").read_text())
MODELS = {each._meta.label_lower: each for each in apps.get_models(include_auto_created=True)}


def test_nothing_of_an_erased_customer_is_left_and_nothing_else_is_lost(life, desk, tmp_path):
    trained = learning._name(lessons.current())
    files.write(trained, b"qzxkj")  # Training takes seconds. What it would store is hashed.
    planted = {MODELS[label]._meta.db_table for label in STATED["planted"]}
    assert {table for table in marked_tables() if "_fts" not in table} == planted
    folders = {part for file in marked_files(tmp_path) for part in file.parts}
    assert {"attachments", "cases", "imports", "router"} <= folders
    others, money = _others(), _money(desk)
    counters = [row for table, row in rows() if table == "cache"]

    desk.admin.does(erasure.erase, life.customer, EMAIL)

    assert [(table, row) for table, row in rows() if is_marked(row)] == []
    assert marked_files(tmp_path) == set()
    assert not Cleanup.objects.exists()
    assert (_others(), _money(desk)) == (others, money)
    assert len([row for table, row in rows() if table == "cache"]) == len(counters) - 2
    assert list(life.evaluation.attempts.values_list("case", flat=True)) == ["kept"]
    sealing.seal()
    assert list(sealing.faults()) == []
    # Repeating the call that first brought their words does not bring them back.
    assert life.api.post("/api/v1/inquiries/", **life.request).status_code == 410

    # What is left can still be shown.
    assert Run.objects.get(pk=life.staffs_run.pk).trace_gone == "erased"
    assert Proposal.objects.get(pk=life.staffs_card.pk).status == "stale"
    for model in (Proposal, Run, Order, Ticket, Customer):
        for row in model.objects.all():
            desk.admin.sees(row.get_absolute_url())
    assert "erased" in desk.admin.sees("/audit/")
    assert life.api.get("/api/v1/proposals/").status_code == 200


def test_an_export_holds_what_is_theirs_and_notes_only_when_asked(life, desk):
    plain, noted = (_exported(desk, life.customer, notes) for notes in (False, True))

    for word in (
        "qzxkjletter",
        "qzxkjolder",
        "qzxkjreply",
        "qzxkjrating",
        "qzxkjtitle",
        "Qzxkjwood",
        "QZXKJ1",
    ):
        assert any(word.encode() in plain[name] for name in plain if name.startswith("data/")), word
    assert [plain[name] for name in plain if name.endswith("/qzxkj.txt")] == [b"qzxkjfile"]
    assert len([name for name in plain if name.endswith(".eml")]) == 2
    assert b"Refund $30.00" in plain["data/action.jsonl"]
    for word in (b"qzxkjnote", b"qzxkjblue", b"qzxkjdescription"):
        assert word not in b"".join(plain.values())
        assert word in b"".join(noted.values())
    for word in (OTHERS_MARK, "friend@example.org", "qzxkjdraft"):
        assert word.encode() not in b"".join(noted.values()).lower()
    assert desk.audited("customer.exported") == [{"with_notes": False}, {"with_notes": True}]


def test_every_model_says_what_erasure_does_with_it():
    stated = [label for table in STATED.values() for label in table]

    assert set(stated) ^ set(MODELS) == set()
    assert len(stated) == len(MODELS)
    tied = {model._meta.label_lower for model in (*_tied_to(Customer), *mentions.FIELDS)}
    assert tied & STATED["untouched"].keys() == set()


def test_every_kind_of_change_says_what_stays_of_it():
    kinds = [kind for kind in Change._kinds.values() if kind.summary is not Change.summary]
    ours = [kind for kind in kinds if not kind.__module__.startswith("tests.")]

    assert ours
    assert [kind for kind in ours if kind.without_person is Change.without_person] == []


def test_whatever_refers_to_a_row_that_goes_is_found_by_an_index(db):
    """Or each deleted row would have the database read a whole table."""
    going = {Customer, *_tied_to(Customer)} - {Order, Ticket}
    keys = [key for model in MODELS.values() for key in _keys(model) if key.related_model in going]

    with connection.cursor() as cursor:
        for key in keys:
            indexes = connection.introspection.get_constraints(cursor, key.model._meta.db_table)
            usable = (i for i in indexes.values() if i["index"] or i["unique"] or i["primary_key"])
            assert [key.column] in (each["columns"][:1] for each in usable), key
    assert Action._meta.get_field("proposal") in keys


def _keys(model):
    return [field for field in model._meta.concrete_fields if isinstance(field, models.ForeignKey)]


def _tied_to(root):
    tied = {root}
    while more := {
        model
        for model in set(MODELS.values()) - tied
        if any(key.related_model in tied for key in _keys(model))
    }:
        tied |= more
    return tied


def _others():
    return sorted(row for row in rows() if OTHERS_MARK in row[1].lower() and "_fts" not in row[0])


def _money(desk):
    register = desk.admin.browser.get("/reports/refunds/").context["page"]
    orders = Order.objects.order_by("pk").values_list("number", "total", "paid", "refunded")
    done = [row for row in register if row[3] == "refunded"]
    assert len(done) == 4
    return done, list(orders), list(Payment.objects.values())


def _exported(desk, customer, notes):
    blocks = export.export(desk.supervisor.user, customer, notes=notes)
    with zipfile.ZipFile(io.BytesIO(b"".join(blocks))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
