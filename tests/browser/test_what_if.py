def test_a_supervisor_tries_other_routing_on_past_inquiries(demo):
    visitor = demo("Supervisor")
    page = visitor.page
    visitor.follow("Quality")
    visitor.follow("What if")
    visitor.sees("No what-ifs yet")
    visitor.finds_it_accessible()

    visitor.follow("New what-if")
    page.get_by_text("Routing", exact=True).click()
    page.get_by_label("Refund", exact=True).and_(page.locator("select")).select_option("person")
    visitor.finds_it_accessible()
    visitor.submit("Start")
    with visitor.without_a_reload():
        visitor.sees("Finished")

    visitor.follow("Now handed over")
    visitor.sees("The assistant, then")
    assert "Refund $" in page.locator(".rerun").first.inner_text()
    visitor.finds_it_accessible()
