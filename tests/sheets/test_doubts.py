"""What is wrong is named by row and column, and what is ambiguous is asked."""

import io
import zipfile
from datetime import UTC, datetime
from decimal import Decimal

import openpyxl
import pytest

from infrastructure.refusals import Refusal
from tests.sheets.conftest import workbook
from tests.support.desk import refused
from tickets.imports.sheets import limits

GOOD = {"number": "1", "status": "shipped", "currency": "USD", "total": "5"}
LINE = {"name": "Cup", "quantity": "1", "unit_price": "5"}


def sheet(*changes):
    rows = [GOOD | {"number": str(at)} | change for at, change in enumerate(changes, 1)]
    header = list({name: 0 for row in rows for name in row})
    lines = [header, *([row.get(name, "") for name in header] for row in rows)]
    return "".join(";".join(line) + "\n" for line in lines)


def test_an_amount_that_could_be_either_is_asked_about_once(read):
    file = sheet({}, {"total": "1.250"}, {"total": "2.500"})

    [question] = read(file).questions

    assert question.text.startswith("Row 3, total:")
    assert "1.250" in question.text
    assert question.flag == "--decimal point|comma"
    assert read(file, decimal="comma").clean[1]["total"] == 1250
    assert read(file, decimal="point").clean[1]["total"] == Decimal("1.25")


def test_a_later_row_or_another_column_settles_it_unless_they_disagree(read):
    assert read(sheet({"total": "1.250"}, {"total": "9,90"})).clean[0]["total"] == 1250
    assert read(sheet({"total": "1,250", "tax": "0.50"})).clean[0]["total"] == 1250
    assert read(sheet({"total": "1,250"}, {"total": "9,90"}, {"total": "9.90"})).questions


def test_a_workbooks_own_numbers_say_nothing_of_its_text(read):
    rows = [[*GOOD], ["1", "shipped", "EUR", 9.5], ["2", "shipped", "EUR", "1.200"]]

    assert [each.key for each in read(workbook(A=rows)).questions] == ["decimal"]


def test_day_or_month_is_asked_and_the_zone_can_be_given(read):
    file = sheet({"placed_at": "01/02/2024 12:00"}, {"placed_at": "03/03/2024"})

    assert [each.key for each in read(file).questions] == ["dates"]
    placed = read(file, dates="day-first", **{"time-zone": "Asia/Tokyo"}).clean[0]["placed_at"]
    assert placed == datetime(2024, 2, 1, 3, tzinfo=UTC)


def test_an_unknown_or_missing_status_is_asked(read):
    file = sheet({"status": "Packed"}, {"status": "PACKED"}, {"status": ""})

    assert [each.key for each in read(file).questions] == ["status:packed", "status:"]
    orders = read(file, **{"status:Packed": "processing", "status:": "pending"}).clean
    assert [order["status"] for order in orders] == ["processing", "processing", "pending"]


def test_a_dollar_sign_does_not_name_a_currency(read):
    file = sheet({"currency": "", "total": "$5"})

    assert [each.key for each in read(file).questions] == ["currency"]
    assert read(file, currency="cad").clean[0]["currency"] == "CAD"
    assert read(file, currency="EUR").faults == [(2, "total")]


@pytest.mark.parametrize("total", ["1.25E+02", "1,25E+02", "1.2500e+2"])
def test_an_amount_with_an_exponent_is_read(read, total):
    assert str(read(sheet({"total": total})).clean[0]["total"]) == "125.00"


@pytest.mark.parametrize("total", ["1.2E+02", "1,23E+05", "1E+99"])
def test_an_exponent_that_has_cost_digits_is_named(read, total):
    [fault] = read(sheet({"total": total})).results

    assert "digits are lost" in fault.cause


def test_a_point_in_an_order_number_goes_by_the_decimal_mark(read):
    for total, number in {"5,50": "1001", "5.50": "1.001"}.items():
        assert read(sheet({"number": "1.001", "total": total})).clean[0]["number"] == number
    assert [each.key for each in read(sheet({"number": "1.001"})).questions] == ["decimal"]


@pytest.mark.parametrize("number", ["1001.0", "1,001", "1 001", "1\u202f001", "1'001"])
def test_an_order_number_that_was_formatted_as_a_figure_is_restored(read, number):
    assert read(sheet({"number": number})).clean[0]["number"] == "1001"


def test_a_last_row_with_one_sentence_is_a_footer_only_in_the_first_column(read):
    article = "title,body\nReturns,Send it back.\n"

    assert len(read(f"{article}Exported on 3 May,\n", "articles").clean) == 1
    assert read(f"{article},Keep it cool and dry.\n", "articles").faults == [(3, "title")]


def units(unit, **order):
    row = dict.fromkeys(GOOD | LINE, "") | {"total": unit, "quantity": "pcs"}
    return sheet(row, LINE | {"number": "1"} | order)


@pytest.mark.parametrize("unit", ["$", "(USD)", "[usd]", "-", ""])
def test_a_row_of_units_is_no_order(read, unit):
    assert read(units(unit)).clean == read(sheet(LINE)).clean


def test_a_row_of_units_counts_for_every_amount_below(read):
    assert read(units("€", currency="")).clean[0]["currency"] == "EUR"
    assert read(units("€")).faults == [(3, "total")]
    with pytest.raises(Refusal, match="“cents”, which is no currency"):
        read(units("cents"))


def test_a_header_may_name_the_currency(read):
    assert read("number,status,Total (EUR)\n1,shipped,5\n").clean[0]["currency"] == "EUR"


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(("total", each) for each in ("", "-5", "(5)", "5.12345", "€5", "5k", "1,2,3", "1e3")),
        *(("number", each) for each in ("", "1.2E+17", "1,23457E+17", "#", "9" * 65)),
        *(("placed_at", each) for each in ("soon", "31/31/2024", "0001-01-01", "1 May 2024 CST")),
        *(("quantity", each) for each in ("", "0", "1.5")),
        ("paid", "#N/A"),
        ("currency", "XYZ"),
        ("customer_email", "nobody"),
        ("name", "x" * 256),
        ("chargeback", "perhaps"),
        ("lines", "Cup"),
    ],
)
def test_a_bad_cell_is_named_and_costs_only_its_own_order(read, column, value):
    reading = read(sheet(LINE, LINE | {column: value}, LINE))

    assert reading.faults == [(3, column)]
    assert [order["number"] for order in reading.records] == ["1", "3"]


def test_only_at_the_end_is_a_bare_amount_taken_for_a_sum(read):
    bare = {"number": "", "status": "", "currency": ""}

    assert read(sheet({}, bare, {}, bare)).faults == [(3, "number")]


def test_a_phone_number_that_was_held_as_a_fraction_gains_no_digit(read):
    [order] = read(sheet({"phone": "13800000000.0"})).clean

    assert order["customer_phone"] == "13800000000"


def test_rows_of_one_order_must_agree(read):
    reading = read(sheet({}, {"number": "1", "total": "6"}))

    assert reading.faults == [(3, "total")]
    assert "row 2" in reading.results[0].cause


def test_a_decimal_comma_that_split_a_cell_is_a_fault(read):
    assert read("number,status,currency,total\n1,shipped,EUR,12,50\n").faults == [(2, "")]


def test_what_a_workbook_has_spoiled_is_a_fault(read):
    rows = [[*GOOD, "paid"], [123456789012345678, "shipped", "USD", 5], [*GOOD.values(), "#REF!"]]

    assert read(workbook(A=[[], *rows])).faults == [(3, "number"), (4, "paid")]


def far_corner():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file)
    return file.getvalue()


def zipped(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * size)
    return file.getvalue()


REFUSED = {
    "empty_file": ["", "\n \n", workbook(A=[])],
    "not_a_table": [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1", zipped(10), workbook(A=[["a"]])[:500]],
    "unknown_columns": ["a,b\n1,2\n", "number,total,total\n1,2,3\n"],
    "broken_row": [sheet({}, {"total": '"5'}, {})],
    "too_many_columns": [",".join(f"c{at}" for at in range(1001))],
    "workbook_too_large": [far_corner()],
}


@pytest.mark.parametrize(
    ("code", "file"),
    [pytest.param(code, each, id=code) for code in REFUSED for each in REFUSED[code]],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(read, code, file):
    with refused(code):
        read(file)


@pytest.mark.parametrize(
    ("limit", "most", "file", "code"),
    [
        ("MOST_ROWS", 2, sheet({}, {}, {}), "too_many_rows"),
        ("MOST_ROWS", 2, workbook(A=[[*GOOD], *[[*GOOD.values()]] * 3]), "too_many_rows"),
        ("MOST_BYTES", 10, sheet({}), "file_too_large"),
        ("MOST_UNPACKED", 10**5, zipped(10**6), "file_too_large"),
    ],
    ids=["rows", "rows of a workbook", "bytes", "zip bomb"],
)
def test_beyond_a_limit_nothing_is_read(read, monkeypatch, limit, most, file, code):
    monkeypatch.setattr(limits, limit, most)

    with refused(code):
        read(file)


@pytest.mark.parametrize(
    "key", ["dates", "decimal", "currency", "time-zone", "encoding", "status:x"]
)
def test_an_impossible_answer_is_refused(read, key):
    with pytest.raises(Refusal, match="nonsense"):
        read(sheet({}), **{key: "nonsense"})


def test_an_amount_in_a_unit_that_is_no_currency_is_not_guessed_at(read):
    with pytest.raises(Refusal, match="No single column was found for: total"):
        read("number,status,currency,total (cents)\n1,shipped,USD,1250\n")

    assert read(sheet({"total (net)": "4"})).clean[0]["total"] == 5


def test_a_sign_on_any_line_must_be_the_currencys(read):
    lines = (LINE | {"number": "1", "unit_price": price} for price in ("£2", "$3"))

    assert read(sheet(*lines)).faults == [(2, "unit_price")]


@pytest.mark.parametrize(
    ("figures", "lines"),
    [
        ({"total": "5"}, 1),
        ({"total": "6", "tax": "1"}, 1),
        ({"total": "7"}, 2),
        ({"total": "10"}, 2),
    ],
)
def test_a_repeated_line_is_dropped_only_if_the_total_proves_it(read, figures, lines):
    row = LINE | figures | {"number": "1"}

    assert len(read(sheet(row, row)).clean[0]["lines"]) == lines


def test_a_dash_or_a_zero_date_is_nothing_but_nan_is_somebody(read):
    blanks = {"email": "-", "shipped_at": "0000-00-00 00:00:00", "delivered_at": "—", "paid": "-"}

    [order] = read(sheet(blanks | {"customer_name": "Nan"})).clean

    assert (order["customer_name"], order["customer_email"], order["paid"]) == ("Nan", "", 0)
    assert not {"shipped_at", "delivered_at"} & order.keys()


def test_a_name_without_a_quantity_and_a_price_is_no_line(read):
    assert read(sheet({"name": "Ann Lee"})).clean[0]["lines"] == []
