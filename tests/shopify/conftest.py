import pytest

from tests.shopify.stand_in import CLIENT_ID, SECRET, StandIn


@pytest.fixture
def store():
    stand_in = StandIn()
    yield stand_in
    stand_in.close()
    assert stand_in.breaches == []
    assert stand_in.mails == [], "Only the desk mails the customer."


@pytest.fixture
def connect(desk, store):
    def post(**fields):
        form = {"name": "Shopify", "store": store.url, "client_id": CLIENT_ID, "secret": SECRET}
        return desk.admin.browser.post("/settings/connections/new/shopify/", form | fields)

    return post


@pytest.fixture
def shopify(store, connect):
    assert connect().status_code == 302
    store.asked.clear()
    return store
