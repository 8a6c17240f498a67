from playwright.sync_api import expect


def test_an_admin_sees_what_a_rule_would_have_done_turns_it_on_and_turns_it_off(demo):
    grace = demo("Admin")
    grace.send_sample("Where is it?")
    grace.become("Supervisor")
    expect(grace.card("Send this reply").filter(has_text="grinder")).to_be_visible()

    grace.become("Admin")
    grace.follow("Quality")
    grace.follow("Autopilot")
    row = grace.page.get_by_role("row", name="Order status")
    grace.finds_it_accessible()
    grace.follow("Set up", within=row)
    expect(grace.page.get_by_role("button", name="Turn on")).to_have_count(0)
    grace.page.get_by_label("Cards per day").fill("20")
    grace.press("See what it would have done")
    expect(grace.page.locator("dt:text('It would have approved') + dd")).to_have_text("1")
    grace.finds_it_accessible()

    grace.press("Turn on")
    expect(row).to_contain_text("Rule #1, turned on by Grace Okafor")
    expect(row).to_contain_text("Per day: 20")
    grace.press("Turn off", within=row)
    expect(row).to_contain_text("Available from the first day")
