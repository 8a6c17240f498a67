from datetime import UTC, datetime
from decimal import Decimal
from itertools import count, islice

from django.utils import timezone
from django.utils.translation import gettext_lazy
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from infrastructure.exports import ROWS_A_CHUNK, csv_file
from tests.reports.reading import table_in


def cells(*row):
    return table_in(csv_file("test", ["heading"], [row]))[1]


def test_text_that_would_be_a_formula_is_marked_as_text():
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", "  =1", "＝1"]
    assert cells(*texts) == [f"'{text}" for text in texts]
    assert cells("Fine;=1+1") == ["Fine;'=1+1"]


def test_so_is_whatever_is_written_as_such_text():
    assert cells(User(name="=Ana"), gettext_lazy("=1")) == ["'=Ana", "'=1"]
    assert table_in(csv_file("test", ["=1"], [])) == [["'=1"]]


def test_numbers_and_ordinary_text_are_left_alone():
    row = cells(-5, Decimal("-1.50"), Decimal("0E-8"), None, 'a "b", c\nd', "退款", "a-b; c")
    assert row == ["-5", "-1.50", "0.00000000", "", 'a "b", c\nd', "退款", "a-b; c"]


@given(st.text(' \t\r\n=+-@;,"a1', max_size=8))
def test_no_text_starts_a_formula_or_loses_a_character(text):
    [cell, _last] = cells(text, "last")
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in cell.split(";"))
    assert cell.replace("'", "") == text


def test_times_are_in_the_zone_of_the_request_although_they_are_written_after_it():
    with timezone.override("Asia/Shanghai"):
        response = csv_file("test", ["When"], [[datetime(2026, 3, 31, 20, tzinfo=UTC)]])
    assert table_in(response)[1] == ["2026-04-01 04:00:00+08:00"]


def test_a_download_reads_its_rows_only_as_they_are_sent():
    numbers = count()
    response = csv_file("退款", ["n"], ([n] for n in numbers))
    mark, _first, _second = islice(response.streaming_content, 3)
    assert next(numbers) < 2 * ROWS_A_CHUNK
    assert mark == b"\xef\xbb\xbf"
    assert response["Content-Disposition"].startswith("attachment;")
