import re
import zipfile


def test_an_admin_sets_retention_then_exports_and_erases_a_customer(demo):
    admin = demo("Admin")
    page = admin.page
    admin.follow("Settings")
    admin.follow("Privacy")
    page.get_by_label("Days to keep a trace").fill("30")
    admin.finds_it_accessible()
    admin.press("Save")
    admin.sees("Saved.")

    admin.follow("Customers")
    admin.follow("Maya", within=page.get_by_role("main"))
    admin.follow("Erase")
    admin.follow("Export their data")
    admin.finds_it_accessible()
    with page.expect_download() as download:
        admin.press("Download the export")
    assert b"Maya" in zipfile.ZipFile(download.value.path()).read("data/customer.jsonl")

    page.go_back()
    admin.finds_it_accessible()
    asked = page.get_by_text("To erase this customer, type").inner_text()
    page.get_by_label(asked).fill(re.search("“(.*)”", asked)[1])
    admin.press("Erase for good")

    admin.sees("The customer has been erased.")
    assert page.get_by_role("main").get_by_text("Maya").count() == 0
