from contextlib import closing

from playwright.sync_api import expect

from tests.shopify.stand_in import CLIENT_ID, SECRET, StandIn


def test_an_admin_connects_shopify_and_refunds_an_order_there(command, request):
    command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    admin = request.getfixturevalue("demo")("Admin")
    page = admin.page
    with closing(StandIn()) as store:
        order = store.add(name="#7001")
        store.scopes.remove("read_all_orders")
        admin.follow("Settings")
        admin.follow("Shops")
        admin.follow("Shopify")
        for label, text in {"Name": "Tea", "Store": store.url, "Client ID": CLIENT_ID}.items():
            page.get_by_label(label).fill(text)
        page.get_by_label("Client secret").fill(SECRET)
        admin.press("Test and save")
        admin.sees("lacks the scope read_all_orders")
        admin.finds_it_accessible()

        store.scopes.add("read_all_orders")
        page.get_by_label("Client secret").fill(SECRET)
        admin.press("Test and save")
        admin.sees("On approval")

        admin.follow("Orders")
        page.get_by_label("Find an order").fill("7001")
        page.keyboard.press("Enter")
        admin.press("Look in the shop")
        admin.follow("#7001")
        store.faults["Refund"].append("drop")
        admin.press("Refund…")
        admin.dialog.get_by_label("Amount").fill("30")
        admin.dialog.get_by_label("Reason").fill("Dented")
        admin.press("Preview", admin.dialog)
        admin.press("Confirm", admin.dialog)
        expect(page.get_by_text("Done", exact=True)).to_be_visible()
        admin.finds_it_accessible()

    assert (store.paid_back(order), store.breaches) == ([("shopify_payments", 30)], [])
