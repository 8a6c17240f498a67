from tests.support.back_end import SECRET, BackEnd, acts_and, answers, drops


def test_an_admin_connects_a_shop_refunds_and_settles_an_unknown_outcome(command, request):
    command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    admin = request.getfixturevalue("demo")("Admin")
    page = admin.page
    with BackEnd() as shop:
        shop.order["number"] = "#7001"
        shop.shop.orders = {"#7001": shop.order}
        admin.follow("Settings")
        admin.follow("Shops")
        admin.follow("Your own back end")
        for label, text in {"Name": "Kettles", "Address": shop.url, "Secret": SECRET}.items():
            page.get_by_label(label).fill(text)
        admin.finds_it_accessible()
        admin.press("Test and save")
        admin.sees("On approval")
        admin.finds_it_accessible()

        admin.follow("Orders")
        page.get_by_label("Find an order").fill("7001")
        page.keyboard.press("Enter")
        admin.press("Look in the shop")
        admin.sees("has been asked")
        admin.follow("#7001")
        shop.faults |= {"POST /actions": acts_and(drops), "GET /actions": answers(503)}
        admin.press("Refund…")
        admin.dialog.get_by_label("Amount").fill("30")
        admin.dialog.get_by_label("Reason").fill("Dented")
        admin.press("Preview", admin.dialog)
        admin.press("Confirm", admin.dialog)
        admin.sees("It may have been done.")
        admin.press("Refresh")
        admin.sees("which may be this one")
        admin.finds_it_accessible()

        admin.press("It was done")
        admin.dialog.get_by_label("The shop's reference").fill("R-1")
        admin.press("It was done", admin.dialog)
        admin.sees("Recorded as done.")

    assert len(shop.made) == 1
