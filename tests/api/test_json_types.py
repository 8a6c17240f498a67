import pytest

INQUIRY = {"customer_email": "ada@example.org", "body": "Hello", "route": "none"}


@pytest.mark.parametrize("wrong", [{"verified": "yes"}, {"verified": 1}, {"subject": 7}])
def test_a_value_of_the_wrong_type_is_refused_by_name(api, wrong):
    response = api.post("/api/v1/inquiries/", INQUIRY | wrong)

    assert (response.status_code, list(response.json()["fields"])) == (400, list(wrong))


def test_every_wrong_type_is_named_by_its_path(api, new_order):
    new_order["lines"][0]["quantity"] = "1"

    response = api.post("/api/v1/orders/", new_order | {"tax": "1e0"})

    assert response.json()["fields"].keys() == {"lines.0.quantity", "tax"}


def test_numbers_do_for_an_order_number_a_sku_and_money(api, new_order):
    new_order["lines"][0]["sku"] = 77

    order = api.post("/api/v1/orders/", new_order | {"number": 1001, "tax": 1.5}).json()

    assert (order["number"], order["lines"][0]["sku"], order["tax"]) == ("1001", "77", "1.50")


def test_the_previous_page_is_the_one_that_led_here(desk, api):
    for _ in range(5):
        desk.order()
    first = api.get("/api/v1/orders/", {"limit": 2}).json()

    back = api.get(api.get(first["next"]).json()["previous"]).json()

    assert (back["results"], back["next"]) == (first["results"], first["next"])
