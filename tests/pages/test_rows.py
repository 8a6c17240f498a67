"""The short ways to the database must do just what Django's own would."""

import pytest
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q
from django.db.models.functions import Upper

from infrastructure.prepared import Among, lock, prepared
from tickets.models import Inquiry, Message

AWKWARD = ["it's", '"quoted"', "100%s", "%(a)s", "a\\b", "?1", "$1", "{a,b}", "NULL", "中文"]


@prepared
def among(values, *, field):
    return Message.objects.filter(Among(field, values)).order_by("pk")


@prepared
def fitting(*, wanted):
    return Message.objects.filter(wanted)


def test_any_text_stays_text_as_a_constant_and_in_a_list(desk):
    for body in AWKWARD:
        desk.receive(body, route="none")
    messages = list(Message.objects.order_by("pk"))

    for count, message in enumerate(messages):
        assert fitting(wanted=Q(body=message.body)) == [message]
        assert among(AWKWARD[:count], field="body") == messages[:count]
        assert among([each.pk for each in messages[:count]], field="pk") == messages[:count]


def test_locking_reloads_a_row_and_forgets_what_it_had_loaded_with_it(desk):
    pk = desk.receive("Hi", route="none").pk
    held = Inquiry.objects.select_related("owner").prefetch_related("messages").get(pk=pk)
    Inquiry.objects.update(owner=desk.agent.user, subject="Changed")
    Message.objects.update(body="Changed")

    with transaction.atomic():
        lock(held)

    assert (held.subject, held.owner) == ("Changed", desk.agent.user)
    assert [message.body for message in held.messages.all()] == ["Changed"]


def test_a_row_that_is_gone_can_be_neither_locked_nor_changed(desk):
    gone = desk.receive("Hi", route="none").inquiry
    gone.pk += 1

    with pytest.raises(Inquiry.DoesNotExist), transaction.atomic():
        lock(gone)
    with pytest.raises(DatabaseError), transaction.atomic():
        gone.save(update_fields=["subject"])


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock for all.")
def test_a_lock_outside_a_transaction_is_refused(desk):
    inquiry = desk.receive("Hi", route="none").inquiry

    with pytest.raises(transaction.TransactionManagementError):
        lock(inquiry)


def test_saving_writes_the_named_fields_of_that_row_and_takes_an_expression(desk):
    for body in ("first", "second"):
        desk.receive(body, route="none")
    message = Message.objects.get(body="first")

    message.body, message.subject = "changed", "not saved"
    message.save(update_fields=["body"])
    message.whole_body = Upper(F("body"))
    message.save(update_fields=["whole_body"])

    saved = Message.objects.order_by("pk").values_list("body", "whole_body", "subject")
    assert list(saved) == [("changed", "CHANGED", ""), ("second", "", "")]
