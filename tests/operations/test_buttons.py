import re

import pytest

from agent.models import Proposal
from tests.support.shop import APRON, KETTLE, add_aprons
from tickets.models import Policy, Variant


def press(person, url, **fields):
    """Fill in the dialog, look at the preview, and confirm it."""
    fields = {f"call-{name}": value for name, value in fields.items()}
    person.sees(url)
    preview = person.clicks(url, fields).text
    if shown := re.search(r'name="shown" value="(\w+)"', preview):
        person.clicks(url, fields | {"shown": shown[1]})
    return preview


@pytest.mark.parametrize(
    ("status", "tool", "fields", "summary"),
    [
        ("delivered", "refund_order", {}, "Refund $80.00 on order A100"),
        ("delivered", "refund_order", {"amount": "5"}, "Refund $5.00 on order A100"),
        ("delivered", "refund_order", {"units1": 1}, "Refund $30.00 on order A100 for Apron (S)"),
        ("pending", "cancel_order", {}, "Cancel order A100 and refund $80.00"),
        (
            "pending",
            "change_address",
            {"address": "2 New Road"},
            "Send order A100 to a new address",
        ),
        (
            "pending",
            "exchange_items",
            {"new1": "APR-M"},
            "Exchange on order A100: Apron (S) → Apron (M)",
        ),
        ("delivered", "return_items", {"units0": 1}, "Accept a return on order A100: Kettle"),
        (
            "delivered",
            "replace_items",
            {"units0": 1},
            "Send a free replacement on order A100: Kettle",
        ),
    ],
)
def test_each_operation_is_a_button_on_the_order(desk, status, tool, fields, summary):
    add_aprons(desk)
    order = desk.order(number="A100", status=status, lines=[KETTLE, APRON])
    url = f"/orders/{order.pk}/ask/{tool}/"
    assert url in desk.supervisor.sees(order.get_absolute_url())

    assert summary in press(desk.supervisor, url, reason="As asked", **fields)

    card = Proposal.objects.get()
    assert (card.status, card.live_actions()[0].summary) == ("executed", summary)
    assert summary in desk.agent.sees(order.get_absolute_url())


def test_a_button_with_no_item_chosen_says_so(desk):
    order = desk.order()
    assert "Choose at least one item" in press(
        desk.agent, f"/orders/{order.pk}/ask/return_items/", reason="x"
    )
    assert not Proposal.objects.exists()


def test_editing_a_card_keeps_the_items_that_it_had(desk):
    add_aprons(desk)
    order = desk.order(lines=[KETTLE, APRON])
    card = desk.agent.ask(
        "exchange_items",
        order_number=order.number,
        reason="x",
        items=[{"item": "APR-S", "new_item": "APR-M"}],
    )
    dialog = desk.agent.sees(f"/cards/{card.pk}/edit/")
    assert re.search(r'-units1" value="1"', dialog)
    assert 'value="APR-M" selected' in dialog


def test_the_returns_queue_records_a_parcel(desk):
    order = desk.order()
    press(desk.agent, f"/orders/{order.pk}/ask/return_items/", units0=1, reason="Unwanted")
    parcel = order.returns.get()
    assert order.number in desk.agent.sees("/returns/")
    desk.agent.clicks(f"/returns/{parcel.pk}/record/", {parcel.items.get().pk: 1})
    assert "not yet made good" in desk.agent.sees("/returns/")
    assert f"Refund $80.00 on order {order}" in desk.supervisor.sees("/approvals/")


def test_only_admins_edit_the_policy(desk):
    fields = {
        "return_days": 14,
        "unshipped_days": 2,
        "transit_days": 7,
        "cancel_statuses": "pending",
    }
    assert desk.supervisor.browser.post("/settings/policy/", fields).status_code == 403
    assert desk.admin.browser.post("/settings/policy/", fields, follow=True).status_code == 200
    assert (Policy.objects.get().return_days, Policy.objects.get().cancel_statuses) == (
        14,
        ["pending"],
    )


def test_products_come_in_through_the_api_and_are_found_by_their_options(desk):
    variant = {"sku": "T-1", "options": {"colour": "teal"}, "price": "12.5", "stock": 3}
    product = {"code": "towel", "name": "Tea towel", "currency": "usd", "variants": [variant]}
    api = desk.supervisor.api()
    assert desk.agent.api().post("/api/v1/products/", product).status_code == 403
    assert api.post("/api/v1/products/", product).json()["variants"][0]["price"] == "12.50"
    assert api.post("/api/v1/products/", product | {"code": "other"}).status_code == 409
    assert (
        api.post("/api/v1/products/", product | {"variants": [variant | {"stock": 1}]}).status_code
        == 200
    )
    assert Variant.objects.get().stock == 1
    assert "T-1" in desk.agent.sees("/products/?q=teal+towels")
    assert "T-1" not in desk.agent.sees("/products/?q=kettle")
