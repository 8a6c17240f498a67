import json

import pytest

from agent.providers.privacy import masked
from tests.support.model import call, say

VISA = "4111111111111111"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"It is {VISA}.", "It is [card number]."),
        ("4111 1111 1111 1111", "[card number]"),
        ("5555-5555-5555-4444", "[card number]"),
        ("Amex 3782 822463 10005", "Amex [card number]"),
        ("卡号４１１１　１１１１　１１１１　１１１１，谢谢", "卡号[card number]，谢谢"),
        ("银联卡6200000000000005退款", "银联卡[card number]退款"),
        ("order 1001 4111 1111 1111 1111", "order 1001 [card number]"),
        ("4111 1111 1111 1111 12/27 123", "[card number] 12/27 [security code]"),
        ("CVV: 123, cvc is 9876", "CVV: [security code], cvc is [security code]"),
        ("安全码是１２３，背面后三位456", "安全码是[security code]，背面后三位[security code]"),
        ("My password is hunter2.", "My password is [password]."),
        ("my password is sunshine, please help", "my password is [password], please help"),
        ("Password: Tr0ub4dor&3 thanks", "Password: [password] thanks"),
        ("password hunter2", "password [password]"),
        ("pwd=S3cret!", "pwd=[password]"),
        ('My password is "correct horse battery".', "My password is [password]."),
        ("The password for my account is Maya1990", "The password for my account is [password]"),
        ("I changed my password to abc12345 today", "I changed my password to [password] today"),
        ("my PIN is 4821", "my PIN is [password]"),
        ("我的密码是abc123，登录不了", "我的密码是[password]，登录不了"),
        ("支付密码：８８６６２２", "支付密码：[password]"),
        ("密码qwerty登不上", "密码[password]登不上"),
    ],
)
def test_secrets_are_masked(text, expected):
    assert masked(text) == masked(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1112",
        "Order 112-3456789-1234567, call +86 138 0013 8000 on 2026-01-02",
        "Tracking 9400111899223197428490",
        "My password is wrong.",
        "My password is not working",
        "The password reset link has expired",
        "Forgot your password? Open Settings.",
        "To reset your password: open Settings",
        "Reset your password: https://shop.example/reset",
        "Use a password manager",
        "I need my password to login",
        "The pin is bent.",
        "shipping is 12.50",
        "我忘记密码了，密码是多少？订单1001",
    ],
)
def test_ordinary_words_and_numbers_are_left(text):
    assert masked(text) == text


def test_a_tool_result_stays_json():
    result = json.dumps({"note": f'Card:\n{VISA}\npassword: "a b c d"\npassword:\nhunter2', "n": 1})

    note = json.loads(masked(result))["note"]

    assert note == "Card:\n[card number]\npassword: [password]\npassword:\n[password]"


def test_the_desks_own_numbers_are_not_taken_for_cards(desk):
    desk.order(number=f"#{VISA}", shipments=[{"tracking_number": "SF5555555555554444"}])
    listed = ["4012", "8888", "8888", "1881"]
    for number in set(listed):
        desk.order(number=number)
    text = f"Order {VISA}, parcel SF5555555555554444, orders {' '.join(listed)}"

    assert masked(f"{text}, card 4242424242424242") == f"{text}, card [card number]"


def test_no_secret_reaches_the_provider_and_staff_still_see_the_message(desk, model):
    text = "Refund to 4111 1111 1111 1111, CVV 737. My password is hunter2"
    model.will(call("find_orders"), say("Which order is it?"))

    chat = desk.receive(text, route="agent")

    assert model.was_sent("Refund to [card number], CVV [security code]. My password is [password]")
    assert not model.was_sent("1111 1111")
    assert not model.was_sent("hunter2")
    assert text in desk.agent.sees(chat.inquiry.get_absolute_url())


def test_no_secret_reaches_the_provider_from_a_message_that_is_shortened_or_read_back(desk, model):
    padding = "It is a long story. " * 400
    model.will(call("read_result", result_id="conversation", find="4242"), say("Which order?"))

    desk.receive(
        f"{padding}Card 4242-4242-4242-4242, password: Hunter2024. {padding}", route="agent"
    )

    assert model.requests
    assert not model.was_sent("4242-4242")
    assert not model.was_sent("Hunter2024")
