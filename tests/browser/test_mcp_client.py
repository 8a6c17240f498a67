from playwright.sync_api import expect

from tests.mcp_client.support import SECRET, STOCK, serving


def test_an_admin_approves_a_tool_and_is_shown_its_change(command, request, tmp_path):
    command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    admin = request.getfixturevalue("demo")("Admin")
    page = admin.page
    admin.follow("Settings")
    admin.follow("MCP servers")
    admin.sees("No MCP servers yet")
    admin.finds_it_accessible()

    with serving(tmp_path) as warehouse:
        admin.press("Add a server")
        page.get_by_label("Name").fill("Warehouse")
        page.get_by_label("Address").fill(warehouse.url)
        page.get_by_label("Secret headers").fill(f"Authorization: Bearer {SECRET}")
        admin.finds_it_accessible()
        admin.press("Save")
        stock = page.get_by_role("row").filter(has_text="in stock")
        admin.follow("Review", within=stock)
        page.get_by_label("Tier").select_option("Read")
        page.get_by_label("Scope").select_option("Public")
        admin.press("Approve and turn on")
        expect(stock).to_contain_text("No role may ask for it yet")
        admin.finds_it_accessible()

        warehouse.lists(STOCK | {"description": "How many are in stock, and who bought them."})
        admin.press("Check now")
        expect(stock).to_contain_text("Off: changed")

    admin.follow("Review", within=stock)
    expect(page.locator("ins")).to_contain_text("who bought them")
    admin.finds_it_accessible()
