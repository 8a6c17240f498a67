from tests.support.model import call, say
from tests.support.waiting import eventually


def test_a_run_is_stepped_through_with_the_keyboard_after_the_policy_has_changed(
    server, model_server, visit
):
    refund = call("refund_order", order_number="ORD1001", amount="30.00", reason="<b>Dented</b>")
    model_server.will(refund, say("Sorry about the dent."))
    server.use_model(model_server.url)
    server.start()
    server.supervisor.order("ORD1001")
    admin = visit(server.command.output("create_user", "ana@shop.example", "--role", "admin"))
    admin.choose_password()
    desk = f"http://127.0.0.1:{server.port}"
    server.supervisor.receive("The kettle of ORD1001 has a dent.", route="agent")
    eventually(lambda: len(model_server.requests) == 2)
    admin.page.goto(f"{desk}/settings/assistant/")
    admin.page.get_by_label("Policy").fill("Ask for a photo first.")
    admin.press("Save")
    admin.sees("Saved.")

    admin.page.goto(f"{desk}/approvals/")
    admin.follow("Trace")
    admin.goes_by_keys("r")
    admin.sees("Step 1 of")
    admin.goes_by_keys("m")
    admin.sees("To change anything, call its tool.")
    admin.sees("+Ask for a photo first.")
    admin.finds_it_accessible()
    admin.goes_by_keys("j")
    admin.sees('"reason": "<b>Dented</b>"')
    admin.finds_it_accessible()
    admin.goes_by_keys("ArrowRight")
    assert admin.page.get_by_text("New", exact=True).count() == 2
    with admin.page.expect_download() as download:
        admin.page.get_by_role("link", name="The request").click()
    assert download.value.path().read_bytes() == model_server.bodies[1]
    admin.goes_by_keys("j")
    admin.sees("as it stands now")
    admin.goes_by_keys("k")
    admin.sees("What it answered")

    admin.follow("Reports")
    admin.follow("Workflow or loop?")
    admin.sees("No workflow declined in this period.")
    admin.finds_it_accessible()
