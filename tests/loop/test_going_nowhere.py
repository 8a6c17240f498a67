from itertools import cycle

import pytest

from agent.models import AssistantSettings
from tests.support.model import Raw, call, say, together
from tests.support.shop import KETTLE, MUGS


def ask(desk):
    return desk.receive("Something is odd with my things.", route="agent")


def read(number):
    return call("get_order", order_number=number)


@pytest.mark.parametrize(("length", "calls"), [(1, 4), (2, 4), (3, 6), (4, 7)])
def test_a_cycle_of_calls_is_stopped_however_its_arguments_are_spelt(desk, model, length, calls):
    numbers = [desk.order(number=str(1001 + n)).number for n in range(length)]
    spellings = cycle(["{}", "#{}", " {} "])
    model.will(*(read(next(spellings).format(numbers[n % length])) for n in range(15)))

    run = ask(desk).run

    # A cycle of four has brought nothing new for three steps before it has come round again.
    assert run.stop_reason == ("nothing_new" if length == 4 else "repeating")
    assert (run.status, len(model.requests)) == ("handed_over", calls)


def test_the_last_four_calls_repeating_the_four_before_is_stopped_within_one_turn_each(desk, model):
    numbers = [desk.order().number for _ in range(4)]
    model.otherwise = lambda request: together(*map(read, numbers))
    assert (ask(desk).run.stop_reason, len(model.requests)) == ("repeating", 2)


def test_three_steps_with_nothing_new_are_stopped_even_across_tools(desk, model):
    model.will(call("find_tickets", query="odd"), call("search_knowledge", query="odd"))
    model.will(call("find_orders", query="odd"), call("find_products", query="odd"), say("Hm."))
    chat = ask(desk)
    assert (chat.run.stop_reason, len(model.requests), chat.proposal) == ("nothing_new", 4, None)


def test_reading_twelve_orders_of_one_shape_is_progress(desk, model):
    address = "Flat 12, The Old Granary, 140 Long Wharf Road, Newcastle upon Tyne NE1 3DX"
    orders = [desk.order(lines=[KETTLE, MUGS], shipping_address=address) for _ in range(12)]
    model.will(*(read(order.number) for order in orders), say("They all look fine."))

    assert ask(desk).run.status == "waiting"
    last = str(model.requests[-1]["messages"][1:])
    assert all(order.number in last for order in orders)


def test_an_admin_can_allow_25_steps_and_no_more(desk, model):
    form = {"most_steps": 26}
    assert "less than or equal to 25" in desk.admin.browser.post("/settings/assistant/", form).text
    desk.admin.browser.post("/settings/assistant/", {"most_steps": 25})
    model.will(*(read(desk.order().number) for _ in range(30)))
    assert (ask(desk).run.stop_reason, len(model.requests)) == ("step_limit", 25)
    assert AssistantSettings.objects.get().most_steps == 25


def test_a_stop_hands_over_with_what_was_found_summed_up_from_conclusions(desk, model, settings):
    settings.SMALL_MODEL = "small"
    order = desk.order()
    model.will(*[read(order.number)] * 4, say("They ask about a kettle, which was delivered."))

    page = desk.agent.browser.get(ask(desk).inquiry.get_absolute_url()).text

    assert "kept making the same calls" in page
    assert "They ask about a kettle" in page
    assert order.number in model.requests[-1]["messages"][0]["content"]
    assert "tools" not in model.requests[-1]


def test_with_the_small_model_down_the_findings_stand_in(desk, model, settings):
    settings.SMALL_MODEL = "small"
    order = desk.order()
    model.will(*[read(order.number)] * 4, Raw("no", 400))
    page = desk.agent.browser.get(ask(desk).inquiry.get_absolute_url()).text
    assert f"<li>Order {order} is delivered, with $80.00 paid.</li>" in page


@pytest.mark.parametrize(
    "invention", ["They want $999.00 for order 77777.", "We have refunded them."]
)
def test_a_summary_that_invents_something_is_not_shown(desk, model, settings, invention):
    settings.SMALL_MODEL = "small"
    model.will(*[read(desk.order().number)] * 4, say(invention))
    assert invention not in desk.agent.sees(ask(desk).inquiry.get_absolute_url())
    assert model.requests[-1]["model"] == "small"


@pytest.mark.parametrize("copy", ["call", "result"])
def test_a_model_that_copies_the_conversation_is_asked_for_the_reply_alone(desk, model, copy):
    refund = call("refund_order", order_number=desk.order().number, amount=80, reason="Broken")
    echo = say('<tool_response>{"status":"STAGED"}</tool_response>')
    model.will(refund, refund if copy == "call" else echo, say("We have refunded $80.00."))

    chat = ask(desk)

    asked = model.requests[-1]
    assert "tools" not in asked
    assert [message["role"] for message in asked["messages"]] == ["system", "user", "user"]
    assert "Refund $80.00" in asked["messages"][-1]["content"]
    assert (len(chat.summaries), chat.proposal.reply) == (1, "We have refunded $80.00.")


def test_an_item_may_be_named_by_its_whole_row(desk, model):
    order, row = desk.order(lines=[KETTLE, MUGS]), f"{KETTLE['sku']} | Kettle | 50.00"
    model.will(call("refund_order", order_number=order.number, items=[{"item": row}], reason="x"))
    model.will(say("Sorry about the kettle."))
    assert KETTLE["unit_price"] in ask(desk).summaries[0]


def test_a_variant_may_be_named_by_its_whole_row(desk, model):
    variants = [{"sku": sku, "price": "80.00"} for sku in ("KET", "KET-RED")]
    desk.product(code="kettle", name="Kettle", variants=variants)
    swap = {"item": "KET", "new_item": "KET-RED | red | 80.00"}
    model.will(call("exchange_items", order_number=desk.order().number, items=[swap], reason="x"))
    model.will(say("Sorry about the colour."))
    assert len(ask(desk).summaries) == 1
