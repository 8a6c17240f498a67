import os
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from infrastructure import files as stored
from tests.imports.files import numbered, orders
from tests.support.queries import queries_of
from tickets.imports import applying, forms, working
from tickets.models import Import, Order
from tickets.orders import saving

UNKNOWN = "Ref,Sum,status,currency\nA1,12.50,shipped,EUR\n"


def upload(person, text, kind="orders"):
    person.clicks(f"/imports/{kind}/", {"file": SimpleUploadedFile("shop.csv", text.encode())})
    return Import.objects.latest("pk")


def start(person, job, **fields):
    job.refresh_from_db()
    response = person.clicks(f"/imports/{job.pk}/start/", {"previewed": job.check_epoch, **fields})
    job.refresh_from_db()
    return response


def page(person, job):
    return person.browser.get(job.get_absolute_url(), follow=True).text


def lapse(desk):
    long_ago = timezone.now() - timedelta(minutes=5)
    Import.objects.update(held_until=long_ago, due_at=long_ago)
    working.sweep()
    desk.work()


def fail_on_call(monkeypatch, is_failing):
    """After a batch has written its rows, and before it commits."""
    save_all, calls = saving.save_all, []

    def failing(*arguments):
        save_all(*arguments)
        calls.append(1)
        if is_failing(len(calls)):
            raise MemoryError

    monkeypatch.setattr(saving, "save_all", failing)


def test_a_preview_comes_first_and_the_file_goes_once_it_is_imported(desk):
    job = upload(desk.supervisor, orders({}, {"number": "<b>2", "currency": "EUR"}))

    preview = page(desk.supervisor, job)
    assert all(text in preview for text in ("$80.00", "€80.00", "March 15, 2024", "&lt;b&gt;2"))
    assert not Order.objects.exists()

    start(desk.supervisor, job)
    assert (job.status, job.new, Order.objects.count()) == ("done", 2, 2)
    assert [default_storage.size(name) for name in stored.names(job.folder)] == [0]
    assert start(desk.supervisor, job).status_code == 409
    assert "imported" in desk.supervisor.sees("/audit/")


def test_bad_rows_are_listed_and_left_out_only_by_choice(desk):
    job = upload(desk.supervisor, orders({}, {"number": "A2", "total": "lots"}))

    listed = desk.supervisor.browser.get(f"/imports/{job.pk}/bad-rows/").getvalue().decode()
    assert "3,total,“lots”" in listed
    assert "“lots”" in page(desk.supervisor, job)
    assert start(desk.supervisor, job).status_code == 400
    assert not Order.objects.exists()

    start(desk.supervisor, job, skips_bad_rows="on")
    assert (job.new, job.left_out) == (1, 1)


def test_columns_are_chosen_once_for_a_header(desk):
    job = upload(desk.supervisor, UNKNOWN)
    assert "Sum (12.50)" in page(desk.supervisor, job)

    chosen = {"number": 0, "total": 1, "status": 2, "currency": 3}
    desk.supervisor.clicks(f"/imports/{job.pk}/columns/", chosen)
    start(desk.supervisor, job)

    assert Order.objects.get().total == 12.5
    assert upload(desk.supervisor, UNKNOWN.replace("A1", "A2")).status == "ready"


def test_a_wrong_answer_can_be_taken_back_and_its_preview_cannot_be_started(desk):
    job = upload(desk.supervisor, orders(placed_at="01/02/2024"))
    assert "01/02/2024" in page(desk.supervisor, job)
    desk.supervisor.clicks(f"/imports/{job.pk}/questions/", {"q0": "month-first"})
    assert "Jan. 2, 2024" in page(desk.supervisor, job)
    first = Import.objects.get().check_epoch

    desk.supervisor.clicks(f"/imports/{job.pk}/ask-again/")
    desk.supervisor.clicks(f"/imports/{job.pk}/questions/", {"q0": "day-first"})

    assert "Feb. 1, 2024" in page(desk.supervisor, job)
    assert start(desk.supervisor, job, previewed=first).status_code == 409


@pytest.mark.parametrize(
    ("kind", "text", "shown"),
    [
        ("customers", "email,name\nli@example.org,李雷\n", "李雷"),
        ("products", "code,name,currency,sku,price\nMUG,Mug,USD,MUG-S,8\n", "$8.00"),
        ("articles", "title,body\nReturns,Within a week.\n", "Returns"),
    ],
)
def test_each_other_kind_is_linked_previewed_and_imported(desk, kind, text, shown):
    assert f"/imports/{kind}/" not in desk.agent.sees(f"/{kind}/")
    assert f"/imports/{kind}/" in desk.supervisor.sees(f"/{kind}/")
    job = upload(desk.supervisor, text, kind)
    assert shown in page(desk.supervisor, job)

    start(desk.supervisor, job)

    assert "has been imported" in page(desk.supervisor, job)
    assert shown in desk.supervisor.sees(f"/{kind}/")


def test_what_is_no_table_or_too_large_is_refused_with_its_cause(desk, monkeypatch):
    job = upload(desk.supervisor, "%PDF-1.7\n\0\0\1")
    assert "not a CSV or Excel file" in page(desk.supervisor, job)

    monkeypatch.setattr(forms, "MOST_BYTES", 10)
    file = SimpleUploadedFile("shop.csv", orders().encode())
    assert "over the limit" in desk.supervisor.clicks("/imports/orders/", {"file": file}).text


def test_a_crash_within_a_batch_neither_loses_nor_repeats_a_row(desk, small_batches, monkeypatch):
    job = upload(desk.supervisor, numbered(5))
    fail_on_call(monkeypatch, lambda call: call == 3)
    with pytest.raises(MemoryError):
        start(desk.supervisor, job)
    assert "2 of 5" in page(desk.supervisor, job)

    lapse(desk)

    job.refresh_from_db()
    assert (job.status, job.new, job.same, Order.objects.count()) == ("done", 5, 0, 5)


def test_a_batch_that_always_crashes_fails_the_import_in_the_end(desk, monkeypatch):
    job = upload(desk.supervisor, orders())
    fail_on_call(monkeypatch, lambda call: True)
    with pytest.raises(MemoryError):
        start(desk.supervisor, job)
    for _ in range(working.MOST_TRIES - 1):
        with pytest.raises(MemoryError):
            lapse(desk)

    lapse(desk)

    assert "could not go on" in page(desk.supervisor, job)


def test_cancelling_stops_after_the_batch_under_way(desk, small_batches, monkeypatch):
    job = upload(desk.supervisor, numbered(5))
    batches = applying.spools.batches

    def cancelled_after_one(*arguments):
        for batch in batches(*arguments):
            yield batch
            desk.admin.clicks(f"/imports/{job.pk}/cancel/")

    monkeypatch.setattr(applying.spools, "batches", cancelled_after_one)
    start(desk.supervisor, job)

    assert (job.status, job.new, Order.objects.count()) == ("cancelled", 1, 1)
    assert not default_storage.exists(job.upload_file)


def test_the_right_is_checked_again_by_the_worker(desk):
    job = upload(desk.supervisor, orders())

    with desk.paused():
        start(desk.supervisor, job)
        desk.set_rights("supervisor", abilities=frozenset())

    assert (Import.objects.get().status, Order.objects.count()) == ("failed", 0)


def test_an_interrupted_command_is_shown_as_such_and_left_alone(desk):
    job = Import.objects.create(kind="orders", name="a.csv", status="applying", stored_as=None)

    lapse(desk)

    assert "interrupted" in page(desk.supervisor, job)


def test_nothing_of_a_file_outlasts_a_week(desk):
    old, fresh = upload(desk.supervisor, orders()), upload(desk.supervisor, orders())
    Import.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=8))
    for name in stored.names("imports"):
        os.utime(default_storage.path(name), (0, 0))

    working.forget_old()

    old.refresh_from_db()
    assert (old.status, old.shown, stored.listed("imports")[0]) == (
        "cancelled",
        {},
        [fresh.folder],
    )


def test_the_history_takes_no_more_queries_for_more_imports(desk):
    upload(desk.supervisor, orders())
    few = queries_of(desk.supervisor, "/imports/")
    upload(desk.admin, orders())

    assert queries_of(desk.supervisor, "/imports/") == few


def test_the_preview_names_the_columns_that_are_not_read(desk):
    job = upload(desk.supervisor, orders(Erstattung="5.00"))

    assert "Columns that are not read: Erstattung" in page(desk.supervisor, job)
