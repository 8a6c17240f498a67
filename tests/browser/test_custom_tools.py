import re

from playwright.sync_api import expect

from tests.custom.conftest import CREDIT, backend, schema  # noqa: F401
from tests.support.waiting import eventually


def test_an_admin_adds_tests_and_uses_a_tool(command, request, backend):  # noqa: F811
    command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    admin = request.getfixturevalue("demo")("Admin")
    page = admin.page
    admin.follow("Settings")
    admin.follow("Custom tools")
    admin.finds_it_accessible()
    admin.follow("New HTTP tool")
    for label, text in {
        "Label": "Give credit",
        "Name": "credit",
        "Description": "Give the customer store credit.",
        "Arguments": schema(**CREDIT),
        "URL": f"{backend.url}/credits",
        "Customer's argument": "email",
        "Preview sentence": "Give {amount} USD of credit",
        "Amount's argument": "amount",
        "Currency": "USD",
    }.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Method").select_option("POST")
    page.get_by_label("Scope").select_option("customer")
    admin.finds_it_accessible()
    admin.press("Save")

    admin.follow("Give rights")
    page.get_by_label("Admin: ask for Give credit").check()
    page.get_by_label("Admin: approve Give credit").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Save").first.click()

    admin.follow("Inbox")
    page.get_by_role("link", name="Awaiting approval").first.click()
    admin.press("Use a tool…")
    admin.press("Give credit", admin.dialog)
    admin.dialog.get_by_label("Amount").fill("12.50")
    admin.press("Preview", admin.dialog)
    admin.sees("Give 12.50 USD of credit")
    admin.finds_it_accessible()
    admin.dialog.locator("button.primary").click()
    expect(page.get_by_role("article").filter(has_text="Give 12.50 USD of credit")).to_be_visible()
    waiting = re.search(r"/inquiries/(\d+)", page.url)[1]

    admin.follow("Settings")
    admin.follow("Custom tools")
    admin.press("Test…")
    admin.dialog.get_by_label("Inquiry number").fill(waiting)
    admin.dialog.get_by_label("Amount").fill("1")
    admin.press("Preview", admin.dialog)
    admin.sees("Give 1 USD of credit")
    admin.finds_it_accessible()
    with page.expect_navigation():
        admin.dialog.locator("button.primary").click()
    card = page.get_by_role("article").filter(has_text="Give 1 USD of credit")
    card.get_by_role("button", name="Approve").click()
    eventually(lambda: len(backend.requests) == 2)
    assert [each.body["amount"] for each in backend.requests] == ["12.50", "1"]
