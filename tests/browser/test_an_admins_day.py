import pytest
from playwright.sync_api import expect

from tests.accounts.signing_in import Provider, code_for


@pytest.fixture
def provider():
    provider = Provider()
    yield provider
    provider.stop()


def fill(visitor, fields):
    for label, text in fields.items():
        visitor.page.get_by_label(label, exact=True).locator("visible=true").fill(text)


def open_setting(visitor, name):
    visitor.follow(name, visitor.page.get_by_role("navigation", name="Settings"))
    visitor.finds_it_accessible()


def test_an_admin_sets_up_a_desk_and_sees_a_colleague_come_and_go(server, visit, provider):
    server.command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    server.start()
    ana = visit(server.command.output("create_user", "ana@shop.example", "--role", "admin"))
    ana.choose_password()

    ana.follow("Open the checklist")
    fill(ana, {"Desk name": "Alder & Ash"})
    ana.submit("Save")
    fill(ana, {"Agent: ceiling in USD": "50"})
    ana.finds_it_accessible()
    ana.submit("Save")

    ana.follow("Invite someone")
    fill(ana, {"Email": "agent@shop.example", "Name": "Bo"})
    ana.submit("Invite")
    ana.sees("Not joined yet")
    ana.finds_it_accessible()

    open_setting(ana, "Teams")
    ana.press("New team")
    ana.dialog.get_by_label("Name").fill("Billing")
    ana.dialog.get_by_label("Bo", exact=True).check()
    ana.submit("Save", ana.dialog)

    open_setting(ana, "Sign-in")
    ana.page.get_by_label("Agent").check()
    ana.submit("Save")
    client = {"Client ID": provider.CLIENT_ID, "Client secret": provider.SECRET}
    fill(ana, {"Name": "Shop ID", "Issuer": provider.issuer, **client})
    ana.submit("Check and save")

    bo = visit(f"http://127.0.0.1:{server.port}/me/")
    bo.follow("Sign in with Shop ID")
    expect(bo.page.get_by_role("img", name="QR code").locator("path")).to_be_visible()
    bo.finds_it_accessible()
    fill(bo, {"Authenticator code": code_for(bo.page.locator("pre").inner_text())})
    bo.submit("Turn on")
    bo.follow("Go to the inbox")
    bo.follow("Bo Agent")
    bo.sees("Can give back up to $50.00")
    bo.sees("Billing, Support")
    bo.finds_it_accessible()

    open_setting(ana, "People")
    ana.follow("Bo", ana.page.get_by_role("table"))
    ana.press("Deactivate")
    ana.dialog.get_by_label("Give their open work to").select_option(label="ana@shop.example")
    ana.finds_it_accessible()
    ana.submit("Deactivate", ana.dialog)
    ana.sees("Bo is deactivated.")
    # His next poll finds that he is signed out.
    bo.sees("Sign in with Shop ID")
