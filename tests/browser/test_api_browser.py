from playwright.sync_api import expect


def test_a_developer_tries_a_call_in_the_desks_own_browser(visit, server):
    server.command.output("create_user", "dev@shop.example", "--role", "agent")
    key = server.command.output("create_api_key", "dev@shop.example")
    server.start(web_only=True)
    developer = visit(f"http://127.0.0.1:{server.port}/api/v1/docs/")
    page = developer.page
    developer.sees("/api/v1/orders/bulk/")
    developer.finds_it_accessible()

    developer.press("Authorize")
    page.locator(".modal-ux input").fill(key)
    developer.press("Apply credentials")
    developer.press("Close")
    page.locator("[data-path='/api/v1/teams/']").click()
    developer.press("Try it out")
    developer.press("Execute")

    expect(page.locator(".live-responses-table")).to_contain_text('"is_default": true')
