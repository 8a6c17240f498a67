"""Given the right intent, whether a workflow reads the details. The messages are model-written."""

import pytest

from agent.router import routing
from agent.workflows import addresses
from infrastructure.text import language_of
from tests.support.shop import APRON, KETTLE, MUGS, PARCEL, add_aprons, line

TEAPOT = line("TEA", "Glass teapot", "30.00")


@pytest.fixture
def routed(desk, monkeypatch):
    def receive(text, *intents, **fields):
        route = routing.Route(list(intents), "workflow", "", language_of(text), takes_back=False)
        monkeypatch.setattr(routing, "route", lambda *_args, **_options: route)
        return desk.receive(text, **fields)

    return receive


@pytest.mark.parametrize(
    "text",
    [
        "I bought a kettle and a teapot. Please refund the teapot.",
        "The kettle is gorgeous and the teapot has a crack. Money back please",
        "The kettle and teapot came today. The teapot is chipped, so a refund would be good.",
        "I'm keeping the kettle. Refund the other thing.",
        "Refund the teapot, not the kettle",
        "The teapot is beautiful but it dribbles. I would like a refund.",
        "I use the kettle daily. As for the teapot, the spout snapped. A refund, please.",
        "The teapot leaks. Could I have the $30 back?",
    ],
)
def test_an_item_that_is_only_mentioned_is_not_refunded(desk, routed, text):
    desk.order("80.00", number="A100", lines=[KETTLE, TEAPOT])
    assert routed(text, "refund").summaries == ["Refund $30.00 on order A100 for Glass teapot"]


def test_a_chinese_name_may_be_shortened(desk, routed):
    lines = [line("A", "陶瓷马克杯", "30.00"), line("B", "竹砧板", "50.00")]
    desk.order("80.00", number="A100", lines=lines)
    chat = routed("砧板挺好，杯子裂了，退款吧", "refund")
    assert chat.summaries == ["Refund $30.00 on order A100 for 陶瓷马克杯"]


@pytest.mark.parametrize("name", ["Hand crème", "Moule à tarte", "Чайник"])
def test_a_name_with_accents_or_in_another_alphabet_is_not_shortened(desk, routed, name):
    desk.order("80.00", number="A100", lines=[line("A", name, "50.00"), TEAPOT])
    chat = routed("The teapot à deux arrived cracked. Please refund me. Пока", "refund")
    assert chat.summaries == ["Refund $30.00 on order A100 for Glass teapot"]


@pytest.mark.parametrize(
    ("name", "text", "staged"),
    [
        ("Piñata", "The pinata is broken. Please refund it.", ["$30.00 on order A100 for Piñata"]),
        ("保温杯（红色）", "杯子碎了，请退款。", ["$30.00 on order A100 for 保温杯（红色）"]),
        ("电热水壶", "那个壶漏了，请退款。", ["$30.00 on order A100 for 电热水壶"]),
        ("纯棉床单", "订单 A100 请退款。", ["$80.00 on order A100"]),
        ("保温杯 经典款", "订单 A100 坏了，请退款。", ["$80.00 on order A100"]),
        ("手套", "整套都坏了，请退款。", ["$80.00 on order A100"]),
        ("包邮", "邮寄坏了，请退款。", ["$80.00 on order A100"]),
        ("智能手机", "耳机坏了，请退款。", []),
        ("保温杯", "水杯坏了，请退款。", []),
    ],
)
def test_a_part_of_a_name_chooses_an_item_only_where_it_plainly_means_it(
    desk, routed, name, text, staged
):
    desk.order("80.00", number="A100", lines=[line("A", name, "30.00"), KETTLE])
    chat = routed(text, "refund")
    assert chat.summaries == [f"Refund {each}" for each in staged]
    assert staged or "- Kettle" in chat.proposal.reply


def test_every_item_of_a_list_is_returned(desk, routed):
    desk.order("110.00", number="A100", lines=[KETTLE, MUGS, TEAPOT])
    chat = routed("I want to return the kettle, the teapot. The mugs stay.", "return_or_exchange")
    assert chat.summaries == ["Accept a return on order A100: Kettle, Glass teapot"]


def test_an_unnamed_part_of_an_order_is_asked_about(desk, routed):
    desk.order("80.00", lines=[KETTLE, TEAPOT])
    chat = routed("Part of my delivery was smashed, please refund it", "refund")
    assert chat.summaries == []
    assert "Which items" in chat.proposal.reply


EXCHANGED = "Accept a return for exchange on order A100: Apron (S) → Apron (M)"
REPLACED = "Send a free replacement on order A100: Apron"
RETURNED = "Accept a return on order A100: Apron"


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("Could you change the apron to a medium", EXCHANGED),
        ("exhcange apron for M pls", EXCHANGED),
        ("The apron pinches. An M instead?", EXCHANGED),
        ("Apron is tight, can I go one size up", EXCHANGED),
        ("围裙小了，换成M码", EXCHANGED),
        ("The apron is torn, can you swap it?", REPLACED),
        ("You sent a large apron by mistake. Please send the right one.", REPLACED),
        ("I'm returning the apron as I bought another one", RETURNED),
        ("No need for an exchange, I am returning the apron", RETURNED),
        ("I doubt a bigger size would do. I'll post the apron back.", RETURNED),
    ],
)
def test_an_exchange_a_replacement_and_a_return_are_told_apart(desk, routed, text, summary):
    add_aprons(desk)
    desk.order("30.00", number="A100", lines=[APRON])
    (proposed,) = routed(text, "return_or_exchange").summaries
    assert proposed.startswith(summary)


@pytest.mark.parametrize(
    "text",
    [
        "Has the teapot shipped yet? Also, cancel the kettle.",
        "Please cancel A100 and tell me where A200 is",
        "A100帮我取消，另外A200到哪了",
    ],
)
def test_each_of_two_requests_finds_its_own_order(desk, routed, text):
    desk.order(number="A100", status="pending")
    desk.order("30.00", number="A200", status="pending", lines=[TEAPOT])
    chat = routed(text, "order_status", "cancel_order")
    assert chat.summaries == ["Cancel order A100 and refund $80.00"]
    assert "A200" in chat.proposal.reply


def test_a_fault_goes_with_the_request_that_follows_it(desk, routed):
    desk.order(number="A100", status="pending")
    desk.order("30.00", number="A200", lines=[TEAPOT])
    chat = routed("Cancel A100. The teapot came cracked. Refund it.", "cancel_order", "refund")
    assert chat.summaries == ["Cancel order A100 and refund $80.00", "Refund $30.00 on order A200"]


@pytest.mark.parametrize("text", ["Please cancel A200", "Please cancel the teapot"])
def test_the_body_outweighs_a_subject_that_names_another_order(desk, routed, text):
    desk.order(number="A100", status="pending")
    desk.order("30.00", number="A200", status="pending", lines=[TEAPOT])
    chat = routed(text, "cancel_order", subject="Re: Your order A100")
    assert chat.summaries == ["Cancel order A200 and refund $30.00"]


@pytest.mark.parametrize("text", ["Drop the teapot, I still need the kettle", "cancel the teapot"])
def test_cancelling_one_item_does_not_cancel_the_order(desk, routed, text):
    desk.order("80.00", status="pending", lines=[KETTLE, TEAPOT])
    assert "only a part" in routed(text, "cancel_order").run.stop_detail


@pytest.mark.parametrize(
    ("status", "text"),
    [
        ("shipped", "I am tired of waiting, refund me"),
        ("delivered", "It never turned up, so I want a refund"),
        ("delivered", "根本没收到货，给我退款"),
    ],
)
def test_a_refund_for_a_parcel_that_has_not_come_goes_to_a_person(desk, routed, status, text):
    desk.order(status=status, shipments=[PARCEL])
    chat = routed(text, "refund")
    assert chat.proposal is None
    assert "has not come" in chat.run.stop_detail


def test_an_unanswered_question_leaves_the_inquiry_open_beside_the_card(desk, routed):
    desk.order(number="A100", status="pending")
    chat = routed("Cancel A100 please. Also, do you run classes?", "cancel_order", "question")
    assert chat.summaries == ["Cancel order A100 and refund $80.00"]
    desk.supervisor.approve(chat.proposal)
    assert "A colleague will answer" in chat.replies[0]
    assert chat.inquiry.status == "open"


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("我搬家了，新地址是成都市武侯区科华北路8号2栋吧", "成都市武侯区科华北路8号2栋"),
        ("把南京市鼓楼区中山路1号改成苏州市姑苏区人民路20号就行", "苏州市姑苏区人民路20号"),
        ("之前填的是南京市鼓楼区中山路1号，请寄到苏州市姑苏区人民路20号", "苏州市姑苏区人民路20号"),
        ("改寄苏州市姑苏区人民路20号，收件人李梅，辛苦了", "苏州市姑苏区人民路20号，收件人李梅"),
        ("Deliver to 3 Fox Covert, Derby DE1 2AB please", "3 Fox Covert, Derby DE1 2AB"),
    ],
)
def test_an_address_is_found_without_the_words_around_it(text, address):
    assert addresses.find(text) == address


def test_a_number_before_the_goods_is_how_many_are_meant(desk, routed):
    desk.order("90.00", number="A100", lines=[{**TEAPOT, "quantity": 3}])
    (proposed,) = routed("Please refund two teapots", "refund").summaries
    assert proposed.startswith("Refund $60.00 on order A100")


def test_a_word_that_two_products_share_still_finds_their_order(desk, routed):
    teapots = [TEAPOT, line("IRON", "Iron teapot", "50.00")]
    desk.order("80.00", number="A100", status="shipped", lines=teapots, shipments=[PARCEL])
    desk.order(number="A200", status="shipped")
    reply = routed("Where is my teapot?", "order_status").proposal.reply
    assert "1Z999" in reply
    assert "A200" not in reply
