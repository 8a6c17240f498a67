def test_a_waiting_card_warns_of_a_ticket_that_staff_open_meanwhile(demo):
    agent = demo("Agent")
    page = agent.page
    demo("Customer").send_sample("A fault")
    page.keyboard.press("/")
    page.keyboard.type("saved recipes")
    agent.goes_by_keys("Enter")
    agent.follow("saved recipes", within=page.get_by_role("region", name="Inquiries"))
    agent.sees("Open a ticket:")

    with agent.without_a_reload():
        agent.press("New ticket")
        agent.press("Open the ticket")
        agent.sees("Approving opens another ticket.")
    agent.finds_it_accessible()
