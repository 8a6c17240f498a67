"""What a person reads of the assistant's calls, once it has handed over."""

import pytest
from django.utils import translation

from accounts.models import Team
from agent.models import Step
from agent.tools import findings
from tests.custom.conftest import backend, tools  # noqa: F401
from tests.support.model import call, refund
from tickets.models import Article, Ticket

NO_ORDER, NO_ARTICLE = "No order was found.", "No article answers this."


def handed_over(desk, model, *calls, words="Something is wrong."):
    model.will(*calls, call("hand_over", reason="I cannot tell."))
    chat = desk.receive(words, route="agent")
    assert chat.run.stop_reason == "hand_over"
    return chat


def found(chat):
    return findings.of(list(chat.run.steps.filter(kind=Step.Kind.TOOL)))


def test_an_order_that_was_listed_and_read_is_told_once_in_the_readers_language(desk, model):
    parcel = {"carrier": "DHL", "tracking_number": "JD01"}
    order = desk.order(refunded="10.00", shipments=[parcel])

    chat = handed_over(desk, model, refund(order, 5))

    assert found(chat) == [
        f"Order {order} is delivered, with $80.00 paid and $10.00 refunded.",
        NO_ARTICLE,
        f"Order {order} has a parcel (DHL, JD01).",
    ]
    with translation.override("zh-hans"):
        assert found(chat)[0] == f"订单 {order} 已送达，已付 US$80.00，已退款 US$10.00。"


def test_orders_that_were_only_listed_are_told(desk, model):
    first, second = desk.order(), desk.order("12.50", status="shipped", currency="EUR")

    assert set(found(handed_over(desk, model))) == {
        f"Order {first} is delivered, with $80.00 paid.",
        f"Order {second} is shipped, with €12.50 paid.",
        NO_ARTICLE,
    }


def test_tickets_products_and_articles_are_named(desk, model):
    ticket = Ticket.objects.create(title="Secret", public_title="Lids", team=Team.objects.get())
    variants = [
        {"sku": "K1", "options": {"colour": "red"}, "price": "80.00", "stock": 0},
        {"sku": "K2", "options": {"colour": "blue"}, "price": "80.00", "stock": 2},
    ]
    desk.product(code="kettle", name="Kettle", variants=variants)
    Article.objects.create(title="Descaling a kettle", body="Use vinegar.", is_public=True)
    calls = [call("find_tickets"), call("find_products", query="Kettle")]

    chat = handed_over(desk, model, *calls, call("search_knowledge", query="descaling a kettle"))

    assert found(chat) == [
        NO_ORDER,
        f"Ticket #{ticket.pk} Lids (open)",
        "Kettle is in stock, except for red.",
        "The article “Descaling a kettle” may answer this.",
    ]


def test_a_refusal_is_told_and_the_assistants_housekeeping_is_not(desk, model):
    missing = call("update_ticket", ticket_id=7, comment="Again")

    chat = handed_over(
        desk, model, missing, call("more_tools", names=["get_order"]), call("get_order")
    )

    assert found(chat)[2:] == [
        "This customer has no ticket 7.",
        "The assistant made a mistake in asking for “Read an order”.",
    ]


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        (
            {"points_left": 42, "log": [{"a": 1}]},
            "“Look up loyalty points” answered: points left 42",
        ),
        ("Gold member", "“Look up loyalty points” answered: Gold member"),
        ([{"points": 42}], "The answer of “Look up loyalty points” is in the trace."),
    ],
)
def test_what_is_simple_in_another_systems_answer_is_told(desk, model, tools, answer, line):  # noqa: F811
    tools.add()
    tools.backend.answer = answer

    assert found(handed_over(desk, model, call("points")))[-1] == line
