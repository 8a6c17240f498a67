import pytest

from agent.router import learning, lessons, routing
from agent.router.intents import NAMES, ORDER_CHANGES
from tickets.knowledge import editing

pytestmark = pytest.mark.usefixtures("desk")


def intents(*words):
    return routing.route(list(words)).intents


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("its been 3 weeks!!! where is my stuff", "order_status"),
        ("你好，我上周买的咖啡壶怎么还没发货？", "order_status"),
        ("oops, wrong thing. can u cancle 88231", "cancel_order"),
        ("If it hasn't shipped yet, please cancel order 1001.", "cancel_order"),
        ("i dont want it cancel my order", "cancel_order"),
        ("订单1001我不想要了，帮我取消一下", "cancel_order"),
        ("The carafe was cracked. Could I have a refund for it?", "refund"),
        ("Refund me now or I'll call my bank.", "refund"),
        ("收到的蛋糕已经变质了，要求退款", "refund"),
        ("The monitor has dead pixels. I'd like a replacement.", "return_or_exchange"),
        ("这件毛衣太大了，能换小一号吗？", "return_or_exchange"),
        ("I entered the wrong zip code, it should be 60614", "change_address"),
        ("my earbuds wont charge anymore", "technical_fault"),
        ("Your driver parked on my lawn and swore at my husband.", "complaint"),
        ("Do you offer free shipping over $50?", "question"),
        ("This bot is useless. Get me a human.", "wants_human"),
        ("我要找人工", "wants_human"),
    ],
)
def test_a_plain_request_goes_to_its_workflow(text, intent):
    route = routing.route([text])
    assert (route.intents, route.path) == ([intent], "workflow")


@pytest.mark.parametrize(
    "text",
    [
        "Don't cancel it",
        "请不要取消我的订单",
        "If it isn't here by Friday I will want a refund.",
        "Send it today, otherwise I'll cancel.",
        "Where's my refund? It's been two weeks.",
        "我的退款到哪了",
        "I was going to ask for a refund but it's working now",
        "cancel my newsletter subscription",
        "Is there a fee if I cancel?",
        "Please change my email address to maya@example.org",
        "I will return to the office on Monday.",
    ],
)
def test_a_mention_is_not_a_request_to_act(text):
    assert not set(intents(text)) & ORDER_CHANGES


@pytest.mark.parametrize("text", ["can I return it if it doesn't fit?", "如果穿着不合适能退货吗？"])
def test_asking_what_if_is_a_question(text):
    assert intents(text) == ["question"]


@pytest.mark.parametrize(
    "text",
    [
        "I paid $300 for this and your staff were unbelievably rude to me.",
        "I don't want a refund. Your service is appalling.",
        "花了五百块，客服态度这么差，太让人生气了",
    ],
)
def test_a_complaint_that_mentions_money_is_an_urgent_complaint(text):
    route = routing.route([text])
    assert (route.intents, route.priority) == (["complaint"], "urgent")


@pytest.mark.parametrize(
    ("text", "both"),
    [
        ("Cancel 1001 and refund 1002", ["cancel_order", "refund"]),
        ("Where is order 1001? Also please cancel 1002.", ["order_status", "cancel_order"]),
        ("Please cancel 1001. Has 1002 shipped yet?", ["cancel_order", "order_status"]),
        (
            "I'd like to return the scarf. Also, do you ship to Japan?",
            ["return_or_exchange", "question"],
        ),
        ("请取消订单1001，另外把订单1002的地址改成建国路1号", ["cancel_order", "change_address"]),
    ],
)
def test_two_requests_give_both_intents_in_order(text, both):
    assert intents(text) == both


@pytest.mark.parametrize(
    ("text", "one_of"),
    [
        ("it doesn't work, refund it", {"refund"}),
        ("Please refund it. It also keeps crashing.", {"refund"}),
        ("The lamp is dead. Please refund or replace it.", {"refund", "return_or_exchange"}),
        ("Cancel order 1001. I also want my money back.", {"cancel_order"}),
        ("My parcel never came. This is a disgrace. I want a refund.", {"refund"}),
        ("The app says delivered but it has not come, refund me", {"refund"}),
    ],
)
def test_a_request_with_its_reason_is_one_request(text, one_of):
    (intent,) = intents(text)
    assert intent in one_of


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("The kettle from ORD20240901001 arrived broken, I want my money back", "refund"),
        ("I've had second thoughts and would rather not go ahead", "cancel_order"),
        ("I don't want a refund, just tell me when the parcel will arrive", "order_status"),
        ("Your staff were appallingly rude. I want to complain. Get me a manager.", "complaint"),
        ("We'd love a partnership with your brand. Who can I talk to about sponsorship?", "other"),
    ],
)
def test_the_point_is_found_whatever_words_stand_beside_it(text, intent):
    assert intents(text) == [intent]


@pytest.mark.parametrize(
    ("status", "text", "intent"),
    [
        ("shipped", "70412", "order_status"),
        ("delivered", "70412", "other"),
        ("shipped", "70999", "other"),
    ],
)
def test_a_bare_number_asks_after_the_senders_awaited_order(desk, status, text, intent):
    desk.order("20", "ana@example.org", number="70412", status=status)
    inquiry = desk.receive(text, "ana@example.org", verified=True, route="none").inquiry
    assert routing.route([text], inquiry).intents == [intent]


def test_a_request_is_found_in_a_rambling_mail():
    text = (
        "Hi team, hope you're well. I bought the duvet for my daughter's new flat in March. "
        "Your agent was lovely. It came on Tuesday with a tear down one side. We're off to Spain "
        "on Friday. Could you just refund it?\n\nMany thanks,\nJill"
    )
    assert intents(text) == ["refund"]


@pytest.mark.parametrize(
    "text", ["", " \n", "[image: IMG_2041.jpg]", "👍", "so um please cancel the order. " * 200]
)
def test_what_cannot_be_read_goes_to_a_person_or_the_loop(text, settings):
    assert routing.route([text]).path == "person"
    settings.MODEL = "any"
    assert routing.route([text]).path == "agent"


def test_quoted_mail_is_ignored():
    text = "Where is my parcel?\n\nOn 3 May 2026, Maya <m@example.org> wrote:\n> Cancel order 1001"
    assert intents(text) == ["order_status"]


@pytest.mark.parametrize("later", ["Never mind.", "Actually, don't refund it.", "不用退款了"])
def test_a_later_message_takes_a_request_back(later):
    route = routing.route(["Please refund order 1001.", later])
    assert (route.intents, route.takes_back) == (["other"], True)


def test_a_later_request_replaces_one_that_is_taken_back():
    route = routing.route(["Please refund it.", "Don't refund it. Please send a replacement."])
    assert (route.intents, route.takes_back) == (["return_or_exchange"], False)


def test_the_reason_quotes_the_nearest_built_in_example():
    assert "“Where is my order 48213?”" in routing.route(["where is my order 1001?"]).reason


def test_every_built_in_intent_has_examples_and_no_example_has_two_labels():
    examples = lessons.built_in()
    assert {lessons.intent_of(example.label) for example in examples} == set(NAMES)
    assert len({example.text for example in examples}) == len(examples)


def test_the_shipped_model_is_of_the_present_examples_and_code():
    """If this fails, docs/routing.md says how to make it again."""
    assert learning._shipped(lessons.Syllabus()).exists()


@pytest.mark.parametrize(("is_public", "intent"), [(True, "question"), (False, "other")])
def test_a_public_article_settles_an_unsure_question(desk, is_public, intent):
    body = "We accept Visa and PayPal. We do not accept cheques."
    editing.create(desk.admin.user, title="Payment methods", body=body, is_public=is_public)
    assert intents("cheque payment ok?") == [intent]


@pytest.mark.parametrize(
    "text", ["Could you hold A100 back until June?", "I'll give A100 a miss after all"]
)
def test_naming_an_awaited_order_is_not_asking_where_it_is(desk, text):
    desk.order(number="A100", status="pending")
    assert desk.receive(text).run.intent != "order_status"


def test_a_remedy_that_is_only_recalled_is_not_asked_for():
    text = "The replacement you promised is no good to me. Refund it."
    assert "return_or_exchange" not in intents(text)
