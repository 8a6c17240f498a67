from urllib.parse import urljoin

from playwright.sync_api import expect

ORDER = "ORD20240827009"


def test_a_supervisor_turns_a_rejected_card_into_a_case_and_looks_after_it(demo):
    sam = demo("Supervisor")
    card = sam.card(f"Refund $58.00 on order {ORDER}")
    address = card.get_attribute("id").replace("card-", "/cards/") + "/"
    sam.press("Reject", within=card)
    sam.dialog.get_by_role("textbox").fill("Ask for a photo first.")
    sam.press("Reject", within=sam.dialog)
    expect(card).to_have_count(0)
    sam.page.goto(urljoin(sam.page.url, address))

    sam.press("Make a case")
    sam.sees("Check this case for personal details")
    editor = sam.page.get_by_label("The case, as TOML")
    text = editor.input_value()
    assert "anything_but" in text
    assert ORDER not in text
    sam.finds_it_accessible()

    editor.fill(text.replace('kind = "edge"', 'kind = "odd"'))
    sam.press("Save")
    sam.sees("kind: Input should be")
    editor.fill(text.replace('title = "', 'title = "Photo first: '))
    sam.press("Save")
    with sam.page.expect_download() as download:
        sam.page.get_by_role("link", name="Download").click()
    assert "Photo first" in download.value.path().read_text()

    sam.follow("Cases")
    sam.finds_it_accessible()
    sam.follow("Photo first")
    sam.page.once("dialog", lambda question: question.accept())
    sam.press("Delete")
    sam.sees("None yet.")
