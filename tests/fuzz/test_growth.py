"""Looks for input on which a parser's work grows faster than the input does."""

import gc
import io
import time
from contextlib import suppress

import pytest
from hypothesis import strategies as st

from infrastructure.refusals import Refusal
from tests.fuzz.inputs import MARKS, fuzz
from tests.fuzz.readers import READERS, SAMPLES
from tests.reading.mails import html, raw
from tickets.imports.sheets import cells, dates, figures
from tickets.imports.sheets.results import Unreadable
from tickets.mail import bodies
from tickets.mail.intake import files
from tickets.mail.reading import parse

pytestmark = pytest.mark.fuzzing

SIZES, NOTICEABLE = (3900, 40_000), 0.03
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


def seconds(read, text):
    """Of this thread's own work, so that a busy machine changes little."""
    gc.disable()
    started = time.thread_time()
    read(text)
    spent = time.thread_time() - started
    gc.enable()
    return spent


def too_slow(start, unit):
    """A quarter of the input should take a quarter of the time, and a sixteenth means a square."""
    slow = {}
    for name, read in (READERS | {"mails": mails, "mbox": an_mbox, "cells": a_cell}).items():
        read(start)  # Whatever it loads is loaded.
        for size in SIZES:  # Some read no further than 4,000 characters.
            whole, quarter = (f"{start}{unit * (n // len(unit))}x" for n in (size, size // 4))
            if (spent := seconds(read, whole)) > NOTICEABLE and spent > 10 * seconds(read, quarter):
                slow[name] = round(spent, 2)
    return slow


def test_one_mark_many_times():
    assert {unit: slow for unit in UNITS if (slow := too_slow("a", unit))} == {}


@fuzz(st.sampled_from(SAMPLES), st.randoms(use_true_random=True), share=0.05)
def test_a_piece_of_a_message_many_times(sample, random):
    at = random.randrange(len(sample))
    unit = random.choice([sample[at : at + random.randint(1, 12)], random.choice(UNITS)])

    assert too_slow(sample[:at], unit) == {}, (sample[:at], unit)
