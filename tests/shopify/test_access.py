import pytest
from django.utils import timezone

from tests.shopify.stand_in import FIXED_TOKEN, SECRET
from tests.shopify.steps import approved, fetched
from tests.support.desk import refused
from tickets.connections.shopify import client
from tickets.connections.shopify.forms import ShopifyForm
from tickets.models import Connection


def test_a_token_is_kept_until_it_expires_or_is_revoked(shopify):
    order = shopify.add()
    fetched(order)
    granted = shopify.granted
    fetched(order)
    assert shopify.granted == granted

    Connection.objects.update(token_expires_at=timezone.now())
    fetched(order)
    shopify.tokens.clear()
    fetched(order)
    assert shopify.granted == granted + 2


def test_an_older_app_uses_its_fixed_token(store, connect):
    connect(client_id="", secret=FIXED_TOKEN)
    order = store.add()
    assert (fetched(order).number, store.granted) == ("#1001", 0)

    store.tokens.clear()
    with refused("shop_unreachable") as raised:
        fetched(order)
    assert "does not accept the token" in raised.value.cause


@pytest.mark.parametrize(
    ("scopes", "secret", "cause"),
    [
        ({"write_orders"}, SECRET, "lacks the scope read_all_orders"),
        ({"read_products"}, SECRET, "lacks the scope read_orders"),
        ({"write_orders", "read_all_orders"}, "mistyped", "Check the client ID and secret"),
    ],
)
def test_an_app_that_would_not_work_is_not_saved(store, connect, scopes, secret, cause):
    store.scopes = scopes
    assert cause in connect(secret=secret).text
    assert not Connection.objects.exists()


def test_with_an_app_that_only_reads_a_refund_is_a_to_do(desk, store, connect):
    store.scopes = {"read_orders", "read_all_orders"}
    connect()
    action = approved(desk, "refund_order", store.add(), amount="5.00", reason="Dented")
    assert action.status == "awaiting_person"


def test_an_answer_with_holes_is_not_believed_and_gives_no_token_away(shopify):
    order = shopify.add()
    fetched(order)
    token = Connection.objects.get().access_token
    error = {"message": f"{token} may not read addresses", "path": ["orders", "nodes", 0]}
    nothing = {"nodes": [], "pageInfo": {"hasNextPage": False, "endCursor": None}}
    shopify.faults["Orders"].append((200, {"data": {"orders": nothing}, "errors": [error]}))

    with refused("shop_unreachable") as raised:
        fetched(order)
    assert "Shopify says: ••• may not read addresses" in raised.value.cause


def test_a_throttled_request_waits_for_as_long_as_shopify_says(shopify, monkeypatch):
    monkeypatch.setattr(client, "sleep", shopify.wait)
    shopify.available = 100
    assert fetched(shopify.add()).number == "#1001"
    assert shopify.times_asked("Orders") == 2


def test_a_long_throttle_is_reported_and_not_waited_out(shopify):
    shopify.available = -5000
    with refused("shop_unreachable") as raised:
        fetched(shopify.add())
    assert "limiting our requests" in raised.value.cause


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Tea-Shop.myshopify.com", "https://tea-shop.myshopify.com"),
        ("http://tea.myshopify.com/admin", "https://tea.myshopify.com"),
        ("https://admin.shopify.com/store/tea/orders", "https://tea.myshopify.com"),
        ("tea.myshopify.com.example.org", None),
        ("https://example.org/tea.myshopify.com", None),
    ],
)
def test_the_form_takes_only_a_shopify_address(db, typed, url):
    form = ShopifyForm({"name": "Tea", "store": typed, "secret": "x"})
    assert (form.instance.url if form.is_valid() else None) == url
