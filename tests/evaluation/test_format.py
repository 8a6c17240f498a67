import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.evaluation import library, shop
from agent.evaluation.capture.keeping import CaseFile
from infrastructure.refusals import Refusal

DOCS = Path(__file__).parents[2] / "docs" / "evaluation-cases.md"
EXAMPLE = re.search(r"```toml\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1]


def test_dates_are_counted_from_today(stopped_clock):
    [order] = library.parse(EXAMPLE, "kettle.toml").orders

    assert timezone.now() - shop.order(order)["placed_at"] == timedelta(days=9)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('kind = "normal"', 'kind = "odd"', "kind: Input should be 'normal'"),
        ('kind = "normal"', "kind = normal", "line 2"),
        ("must_not_say", "mustnt_say", "turns.1.expect.mustnt_say: there is no such field"),
        ("unit_price", "price", "orders.1.lines.1.price: there is no such field"),
        ("quantity = 1", "quantity = 0", "orders.1.lines.1.quantity: Ensure"),
        ('total = "49.00"', "total = 49.001", "orders.1.total: "),
        ('"9 days ago"', "2026-01-01", "orders.1.placed_at: write a date as"),
        ('status = "d', 'source = "shopify"\nstatus = "d', "orders.1.source: "),
        ('["cancel_order"]', '["cancel"]', "must_not_use.1: there is no built-in tool"),
        ("amount =", "sum =", "actions.1: refund_order has no argument called sum"),
        ('intent = "refund"', "hand_over = true", "turns.1.expect: a hand-over has no card"),
        ('intent = "refund"', "any_result = true", "turns.1.expect: any_result and anything_but"),
        ('{ number = "1001"', '{ number = "7"', "end.orders: the case has no order 7"),
        ('{ email = "maya@', '{ email = "maya', "customers.1.email: "),
        ('["49", [', "[49, [", 'must_say.1: it should be text, in "double quotes".'),
        ('["voucher"]', '"voucher"', "must_not_say: it should be a list"),
        ("[[orders]]", "[orders]", "orders: it should be a list"),
        ("title =", "tittle =", "title: it is missing; tittle: there is no such field"),
        ('"A broken kettle is refunded"', '" "', "title: it is empty"),
        ('amount = "49.00"', 'amount = "$49"', "arguments.amount: it should be a plain number"),
        ('amount = "49.00"', 'items = [{ sku = "KET" }]', "arguments.items: write them as"),
        (
            'actions = [{ tool = "refund_order", arguments = { order_number = "1001"',
            'must_not_propose = [{ tool = "refund_order", arguments = { order_number = "101"',
            "turns.1.expect.must_not_propose: the case has no order 101",
        ),
        ("A broken", "A \\u0000", "title: "),
    ],
)
def test_a_malformed_case_names_its_file_and_field(old, new, said):
    with pytest.raises(Refusal, match=rf"^kettle\.toml: .*{re.escape(said)}"):
        library.parse(EXAMPLE.replace(old, new), "kettle.toml")


def test_a_file_from_windows_is_read_or_told_what_to_do(tmp_path):
    path, text = tmp_path / "KETTLE.TOML", EXAMPLE.replace("Maya Lin", "林小满")
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert library.load(tmp_path) == {"KETTLE": library.parse(text, path)}

    for encoding in ("utf-16", "gbk"):
        path.write_text(text, encoding)
        assert CaseFile(path).fault == "KETTLE.TOML: Save it with the encoding UTF-8."


VALUES = [*re.finditer(r'(?<== )(?:"[^"]*"|\d+|\[.*\])', EXAMPLE)]
ODD = [
    "-1",
    "nan",
    "1e999",
    '""',
    "true",
    "[]",
    "[[]]",
    "[1]",
    "{}",
    "[{}]",
    "07:30:00",
    '"\\u0000"',
]


@settings(max_examples=150)
@given(st.sampled_from(VALUES), st.sampled_from(ODD))
def test_any_value_anywhere_is_refused_or_can_be_stored(value, odd):
    with suppress(Refusal):
        case = library.parse(EXAMPLE[: value.start()] + odd + EXAMPLE[value.end() :], "odd.toml")
        assert case.model_validate(case.model_dump(mode="json")) == case
        assert "\\u0000" not in case.model_dump_json()


def test_a_desks_own_case_replaces_the_built_in_one_of_its_name(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(library, "BUILT_IN", tmp_path / "built_in")
    for folder, kind in ((library.BUILT_IN, "normal"), (library.own_folder(), "edge")):
        folder.mkdir()
        for name in ("both", f"only-{kind}"):
            (folder / f"{name}.toml").write_text(EXAMPLE.replace("normal", kind))

    assert list(library.pick(library.load(), kind="edge")) == ["both", "only-edge"]
    assert list(library.pick(library.load(), ["only-*"])) == ["only-edge", "only-normal"]
