"""Looks for input on which a parser's work grows faster than the input does."""

import io
import re
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import strategies as st

from agent.providers.privacy import masked
from infrastructure.refusals import Refusal
from tests.fuzz.growth import outgrows
from tests.fuzz.inputs import MARKS, fuzz
from tests.fuzz.readers import READERS, SAMPLES
from tests.reading.mails import html, raw
from tests.truth.test_rules import faults  # noqa: F401
from tickets.imports.sheets import cells, dates, figures
from tickets.imports.sheets.results import Unreadable
from tickets.mail import bodies
from tickets.mail.intake import files
from tickets.mail.reading import is_authenticated, parse
from tickets.models import Message

pytestmark = pytest.mark.fuzzing

SIZES = (3900, 40_000)  # Some read no further than 4,000 characters.
UNITS = [*MARKS, "1 ", "1,", "a ", "a.", "a@", "a-", "A ", "- ", "> ", " \n", "ﷺ", "$1", "refund "]
UNITS += ["1:11", "如果 "]


def mails(text):
    with suppress(Refusal):
        bodies.new_html(parse(raw(**html(text))))
        parse(raw(text, From="mailer-daemon@example.org", Subject="Undelivered"))


def an_mbox(text):
    list(files.mails_in(io.BytesIO(f"From a\nTo: b\n\nFrom {text}".encode())))


def a_cell(text):
    for read in (cells.order_number, dates.moments, figures.amounts):
        with suppress(Unreadable):
            read(text)


def a_mail_and_its_headers(text):
    value = text.replace("\n", "\n ")
    names = ("Subject", "To", "References", "Content_Disposition", "Authentication_Results")
    headers = dict.fromkeys(names, f"a{value[-len(value) // 4 :]}")
    for label in ("text/plain", "text/html"):
        mail = parse(raw(f"a{value}", From="mailer-daemon@x", Content_Type=label, **headers))
        bodies.new_html(mail)
        bodies.is_abridged(mail)
        assert not is_authenticated(mail, "mailer-daemon@x", "mx")


def outgrowing(start, unit):
    readers = READERS | {"mails": mails, "mbox": an_mbox, "cells": a_cell}
    return [
        (name, size)
        for name, read in readers.items()
        for size in SIZES
        if outgrows(read, unit, size, start)
    ]


def test_a_square_is_told_from_a_line_even_behind_a_cache():
    square, line = (cache(re.compile(pattern).findall) for pattern in (r"\d+;", r"\d"))

    assert (outgrows(square, "1", 10_000), outgrows(line, "1", 2_000_000)) == (True, False)


def test_one_mark_many_times():
    assert {unit: slow for unit in UNITS if (slow := outgrowing("a", unit))} == {}


@fuzz(st.sampled_from(SAMPLES), st.randoms(use_true_random=True), share=0.05)
def test_a_piece_of_a_message_many_times(sample, random):
    at = random.randrange(len(sample))
    unit = random.choice([sample[at : at + random.randint(1, 12)], random.choice(UNITS)])

    assert outgrowing(sample[:at], unit) == [], (sample[:at], unit)


@pytest.mark.parametrize(
    "unit", ["(", '"\\', "<", "a,", "=?a?q?a", "'a", "; a=", " ", "\n", "<img ", "<b>a"]
)
def test_the_longest_headers_and_a_long_body(unit):
    assert not outgrows(a_mail_and_its_headers, unit, 240_000, times=2)


@pytest.mark.parametrize("unit", ["4111 ", "1", "password ", "password for ", "cvv ", " "])
def test_masking_the_longest_message(unit):
    assert not outgrows(masked, unit, Message.MAX_LENGTH, times=2)


@pytest.mark.parametrize(
    "unit",
    ["refund ", "已", "we will ", "order 1001 ", "a", "$50 ", "not ", "if ", "refunded, $5, "],
)
def test_checking_the_longest_reply(faults, unit):  # noqa: F811
    assert not outgrows(lambda reply: faults([reply]), unit, Message.MAX_LENGTH, times=2)
