from queue import Queue

from playwright.sync_api import expect

from tests.support.model import call, say
from tests.support.waiting import PATIENCE


def test_typing_and_focus_survive_a_change_to_the_conversation(demo):
    typist, colleague = demo("Agent"), demo("Admin")
    colleague.follow("Inbox")
    for visitor in (typist, colleague):
        visitor.follow("Wedding present")
    composer = typist.page.get_by_label("Your reply")
    composer.press_sequentially("Yes, we can eng")

    colleague.press("Internal note")
    colleague.page.get_by_label("Your note").fill("Engraving takes a week.")
    colleague.press("Add note")
    typist.sees("Engraving takes a week.")
    typist.page.keyboard.type("rave it.")

    expect(composer).to_have_value("Yes, we can engrave it.")
    typist.press("Send reply")
    expect(typist.reply("Yes, we can engrave it.")).to_be_visible()
    expect(composer).to_have_value("")


def test_an_agent_watches_the_assistant_work_and_sees_its_words_as_text(
    server, model_server, visit
):
    markup = "<img src=x onerror=alert(1)><b>Dented</b>"
    answers = Queue()
    model_server.otherwise = lambda request: answers.get(timeout=PATIENCE)
    server.use_model(model_server.url)
    server.start()
    server.supervisor.order("ORD1001")
    agent = visit(server.command.output("create_user", "ana@shop.example", "--role", "agent"))
    agent.choose_password()

    server.supervisor.receive(markup, subject="My kettle")
    agent.follow("My kettle")

    with agent.without_a_reload():
        agent.sees("The assistant is working")
        answers.put(call("refund_order", order_number="ORD1001", amount="30.00", reason=markup))
        agent.sees("The assistant is working · Refund")
        answers.put(say(f"Sorry. {markup}"))
        card = agent.card("Refund $30.00 on order ORD1001")
        expect(card.get_by_role("blockquote")).to_have_text(markup)
        expect(card).to_contain_text(f"Sorry. {markup}")


def test_a_click_does_not_land_on_a_card_that_has_changed_under_the_pointer(demo):
    supervisor, agent = demo("Supervisor"), demo("Agent")
    card = supervisor.card("MKT-55810")
    card.get_by_role("button", name="Approve").hover()

    agent.follow("Chipped blade")
    agent.press("Edit")
    reply = agent.dialog.get_by_label("Reply")
    reply.fill(reply.input_value().replace("Hello", "Howdy"))
    agent.press("Save")
    expect(card).to_contain_text("Howdy")
    supervisor.page.mouse.down()
    supervisor.page.mouse.up()

    supervisor.sees("that click did nothing")
    supervisor.press("Approve", within=card)
    expect(card).to_have_count(0)


def test_a_region_rests_when_a_busy_desk_asks_but_is_still_refreshed(demo):
    page, polls = demo("Agent").page, []
    page.clock.install()
    page.get_by_role("link", name="Inbox").click()

    def busy(route):
        polls.append(route.request.url)
        route.fulfill(status=204, headers={"X-Rest": "1000"})

    page.route("**/inbox/queue/*", busy)
    with page.expect_event("requestfinished", lambda request: "/inbox/queue/" in request.url):
        page.clock.run_for(2500)
    for _turn in range(3):
        page.wait_for_timeout(100)
        page.clock.run_for(2000)
    assert len(polls) == 1

    with page.expect_response("**/inbox/queue/*"):
        page.evaluate("htmx.trigger(document.body, 'refresh')")
