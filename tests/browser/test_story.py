from playwright.sync_api import expect

KETTLE = "The kettle from ORD20240901001 arrived broken, I want my money back"
REFUND = "Refund $79.00 on order ORD20240901001"


def test_a_broken_kettle_is_refunded_with_one_click(demo):
    agent, supervisor, customer = demo("Agent"), demo("Supervisor"), demo("Customer")

    with agent.without_a_reload(), supervisor.without_a_reload():
        customer.page.get_by_label("Email").fill("maya@example.com")
        customer.page.get_by_label("Message", exact=True).fill(KETTLE)
        customer.press("Send")
        row = agent.page.get_by_role("link", name="The kettle from")
        expect(row).to_contain_text("Awaiting approval")
        expect(supervisor.card(REFUND)).to_be_visible()

    agent.follow("The kettle from")
    card = agent.card(REFUND)
    expect(card.get_by_role("row", name="Refunded $0.00 $79.00")).to_be_visible()
    expect(card.get_by_role("blockquote")).to_have_text(KETTLE)
    expect(card).to_contain_text("We have refunded $79.00")
    expect(card).to_contain_text("Who can approve it")
    expect(card.get_by_role("button", name="Approve")).to_have_count(0)
    expect(agent.reply("We have refunded")).to_have_count(0)

    with agent.without_a_reload(), supervisor.without_a_reload():
        supervisor.press("Approve", within=supervisor.card(REFUND))
        expect(supervisor.card(REFUND)).to_have_count(0)
        expect(agent.reply("We have refunded $79.00")).to_have_count(1)
        agent.sees("$79.00 refunded")

    agent.follow("Trace", within=card)
    for event in ["tool.allowed", REFUND, "proposal.approved · supervisor@", "action.done"]:
        agent.sees(event)


def test_once_an_admin_takes_the_right_away_a_page_already_open_cannot_approve(demo):
    supervisor, admin = demo("Supervisor"), demo("Admin")
    card = supervisor.card("Refund $58.00 on order ORD20240827009")
    expect(card.get_by_role("button", name="Approve")).to_be_visible()
    # Otherwise the next poll would take the button away before it could be pressed.
    supervisor.page.route("**/approvals/live/*", lambda route: route.fulfill(status=204))

    admin.page.get_by_role("checkbox", name="Supervisor: approve Refund", exact=True).uncheck()
    admin.submit("Save")
    supervisor.press("Approve", within=card)

    expect(supervisor.notice).to_contain_text("The Supervisor role may not approve")
    supervisor.was_refused_once(403)
    supervisor.page.unroute_all()
    expect(card.get_by_role("button", name="Approve")).to_have_count(0)
    supervisor.follow("All waiting")
    expect(card).to_contain_text("may not approve")
    supervisor.follow("Trace", within=card)
    supervisor.sees("proposal.refused · supervisor@")


def test_a_fault_becomes_a_ticket_and_a_follow_up_updates_it(demo):
    agent, customer = demo("Agent"), demo("Customer")
    agent.follow("Approvals")

    for sample, words in [("A fault", "saved recipes"), ("Its follow-up", "on my tablet too")]:
        customer.send_sample(sample)
        agent.press("Approve", within=agent.card(words))
        expect(agent.card(words)).to_have_count(0)

    agent.follow("Tickets")
    agent.follow("Your recipe app crashes")
    expect(agent.page.get_by_role("article")).to_contain_text("on my tablet too")
