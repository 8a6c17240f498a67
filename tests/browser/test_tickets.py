from playwright.sync_api import expect


def test_an_incident_is_opened_worked_from_the_keyboard_and_its_customer_told(demo):
    agent = demo("Agent")
    page, keys = agent.page, agent.page.keyboard
    demo("Customer").send_sample("A fault")

    keys.press("/")
    keys.type("saved recipes")  # Its letters are shortcuts too, but not while typing.
    agent.goes_by_keys("Enter")
    agent.finds_it_accessible()
    agent.follow("saved recipes", within=page.get_by_role("region", name="Inquiries"))
    expect(page.locator(".message:target")).to_contain_text("saved recipes")

    agent.press("New ticket")
    agent.dialog.get_by_label("Title").fill("Recipes are down")
    agent.dialog.get_by_label("Kind").select_option("Incident")
    agent.dialog.get_by_label("Priority").select_option("Urgent")
    agent.finds_it_accessible()
    agent.press("Open the ticket")
    expect(page.get_by_role("complementary")).to_contain_text("Recipes are down")

    agent.goes_by_keys("g", "t")
    agent.finds_it_accessible()
    keys.press("j")
    row = page.get_by_role("row", name="Recipes are down")
    with page.expect_response("**/tickets/live/*"):
        page.evaluate("document.querySelector('main .live').dataset.stamp = 'outdated'")
        row.evaluate("row => row.title = 'Before the poll'")
    expect(row).not_to_have_attribute("title", "Before the poll")
    expect(row).to_be_focused()
    agent.goes_by_keys("Enter")

    keys.press("e")
    agent.dialog.get_by_role("button", name="Cancel").focus()
    keys.press("c")  # Behind the dialog, that would resolve it.
    keys.press("Escape")
    keys.press("n")
    keys.type("The cache was cleared.")
    keys.press("Control+Enter")
    expect(page.get_by_role("article")).to_contain_text("The cache was cleared.")
    expect(page.get_by_role("button", name="Resolve")).to_be_visible()
    keys.press("Escape")
    keys.press("c")
    agent.sees("have not been told yet")
    agent.finds_it_accessible()

    agent.follow("Update everyone affected")
    page.get_by_label("English").fill("Your recipes are back.")
    agent.press("Preview")
    agent.sees("Send to 1 customer")
    agent.finds_it_accessible()
    agent.press("Send to 1 customer")
    agent.sees("Replied to 1 customer")

    agent.goes_by_keys("?")
    agent.finds_it_accessible()
    page.get_by_label("Use single-key shortcuts").uncheck()
    keys.press("/")
    expect(page.get_by_label("Use single-key shortcuts")).to_be_focused()
