import json

import pytest
from django.core.management import CommandError, call_command

from tests.imports.files import KETTLE, orders
from tickets.models import Customer, Import, Order

WITH_A_BAD_ROW = orders({}, {"number": "A2", "total": "lots"})


def test_a_dry_run_prints_what_the_api_takes_and_changes_nothing(desk, imports):
    printed = imports("orders", orders({}, {"number": "A2"}, **KETTLE), "--dry-run", "--json")

    assert not any(model.objects.exists() for model in (Order, Customer, Import))
    first, second = map(json.loads, printed.splitlines())
    assert (first["total"], first["lines"][0]["name"], second["number"]) == (
        "80.00",
        "Kettle",
        "A2",
    )
    assert desk.supervisor.api().post("/api/v1/orders/", first).status_code == 201


def test_a_bad_row_stops_the_whole_file_unless_it_is_left_out(imports, capsys):
    with pytest.raises(CommandError, match="--skip-bad-rows"):
        imports("orders", WITH_A_BAD_ROW)
    assert "Row 3, total: “lots”" in capsys.readouterr().err
    assert not Order.objects.exists()

    assert "1 new, 0 changed, 0 same, 1 left out" in imports(
        "orders", WITH_A_BAD_ROW, "--skip-bad-rows"
    )


def test_a_question_names_the_flag_that_answers_it(imports):
    sheet = orders(placed_at="01/02/2024", status="on its way!?")

    with pytest.raises(CommandError, match=r"(?s)--status .*--dates day-first"):
        imports("orders", sheet)
    imports("orders", sheet, "--dates", "day-first", "--status", "on its way!?=shipped")

    assert Order.objects.values_list("placed_at__month", "status").get() == (2, "shipped")


def test_columns_and_the_source_can_be_given(imports, capsys):
    sheet = "Ref,Sum,status\nA1,12.50,shipped\n"
    flags = ("--currency", "EUR", "--column", "number=Ref", "--column", "total=Sum")

    with pytest.raises(CommandError, match="Ref, Sum"):
        imports("orders", sheet)
    with pytest.raises(CommandError):
        imports("orders", sheet, *flags, "--source", "nowhere")
    assert "There is no source “nowhere”" in capsys.readouterr().err
    assert "no date" in imports("orders", sheet, *flags, "--source", "ledger")

    assert Order.objects.values_list("number", "total", "source").get() == ("A1", 12.5, "ledger")


def test_a_file_that_is_not_there_is_named(desk, tmp_path):
    with pytest.raises(CommandError, match=r"absent\.csv"):
        call_command("import_orders", str(tmp_path / "absent.csv"))


def test_columns_that_are_not_read_are_named(imports):
    said = imports("orders", orders(Erstattung="5.00"), "--dry-run")

    assert "Columns that are not read (see --column): Erstattung\n" in said
