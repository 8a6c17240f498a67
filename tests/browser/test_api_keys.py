from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.rest import Rest


def test_an_admin_issues_a_key_that_works_until_it_is_revoked(demo):
    admin = demo("Admin")
    page = admin.page
    admin.follow("Settings")
    admin.follow("API keys")
    admin.sees("There are no keys yet")
    admin.finds_it_accessible()

    admin.press("New key")
    admin.dialog.get_by_label("Name").fill("Warehouse")
    admin.dialog.get_by_label("Orders").select_option("Read")
    admin.finds_it_accessible()
    admin.press("Issue")
    api = Rest(urlsplit(page.url).port, admin.dialog.locator("pre").inner_text())
    admin.finds_it_accessible()
    admin.follow("Done")

    assert api.get("orders/")
    expect(page.get_by_role("row", name="Warehouse")).to_contain_text("Only reads: Orders")
    admin.finds_it_accessible()
    page.once("dialog", lambda question: question.accept())
    admin.press("Revoke")
    admin.sees("Key revoked.")
    assert api.request("GET", "orders/").status == 401
