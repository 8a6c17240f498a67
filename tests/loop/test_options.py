"""Planning, reflection and specialists: each is off until an admin switches it on."""

import json
import threading

from agent.models import AssistantSettings
from tests.support.model import Raw, call, say, together
from tests.support.waiting import PATIENCE
from tickets.inquiries import conversation
from tickets.models import Ticket

COMPLAINT = "I want to complain about your rude staff."


def switch_on(**options):
    AssistantSettings.objects.update(**options)


def plan(*steps):
    return say(json.dumps({"steps": steps}))


def is_for_specialist(request):
    return "look after a support desk's tickets" in request["messages"][0]["content"]


def test_a_plan_is_followed_step_by_step_each_in_a_fresh_context_and_revised_on_failure(
    desk, model
):
    switch_on(planned_intents=["refund"])
    order = desk.order(shipping_address="7 Quince Walk")
    desk.order()
    model.will(plan("Read the order", "Cancel it"), call("get_order", order_number=order.number))
    model.will(call("finish_subtask", conclusion="It cost 80.00."))
    model.will(
        call("cancel_order", order_number=order.number, reason="x"), plan("Refund it instead")
    )
    model.will(
        call("refund_order", order_number=order.number, amount=80, reason="x"), say("Refunded.")
    )

    chat = desk.receive("I want a refund", route="agent")

    first, _read, _finish, fresh, revision, revised, _reply = model.requests
    assert "tools" not in first
    assert "1. (done) Read the order" in fresh["messages"][-1]["content"]
    assert "It cost 80.00." in fresh["messages"][-1]["content"]
    assert not any(message["role"] == "tool" for message in fresh["messages"])
    assert "cannot be cancelled" in revision["messages"][0]["content"]
    assert "1. Refund it instead" in json.dumps(revised)
    assert chat.summaries == [f"Refund $80.00 on order {order}"]
    assert "<li>Refund it instead" in desk.agent.browser.get(chat.run.get_absolute_url()).text


def test_a_plan_that_makes_no_sense_leaves_plain_react(desk, model):
    switch_on(planned_intents=["complaint"])
    model.will(say("Sure!"), say("We are sorry."))
    assert desk.receive(COMPLAINT, route="agent").proposal.reply == "We are sorry."


def test_reflection_sends_a_draft_back_once_and_only_for_its_intents(desk, model):
    switch_on(reflected_intents=["complaint"])
    model.will(
        say("Noted."), say('{"is_good": false, "advice": "Apologise."}'), say("We are sorry.")
    )
    assert desk.receive(COMPLAINT, route="agent").proposal.reply == "We are sorry."
    assert "Apologise." in model.requests[-1]["messages"][-1]["content"]
    model.will(say("On its way soon."))
    assert desk.receive("Where is my order?", route="agent").proposal.reply == "On its way soon."
    assert len(model.requests) == 4


def test_hand_offs_run_side_by_side_in_fresh_contexts_on_one_budget_and_trace(desk, model):
    switch_on(has_ticket_specialist=True)
    desk.order(number="PRIVATE-1001")
    both_are_waiting = threading.Barrier(2, timeout=PATIENCE)

    def specialist(request):
        both_are_waiting.wait()
        problem = json.loads(request["messages"][1]["content"])["problem"]
        if len(request["messages"]) == 2:
            return call("create_ticket", title=problem, description=problem)
        return say(f"Staged a ticket: {problem}.")

    hand_offs = (call("ask_ticket_specialist", problem=p) for p in ("App crashes", "Site is slow"))
    model.will(together(*hand_offs), *[specialist] * 4, say("We have opened a ticket for each."))

    chat = desk.receive("Your app crashes, and the site is slow.", route="agent")

    assert chat.summaries == ["Open a ticket: App crashes", "Open a ticket: Site is slow"]
    assert model.results()[1] == {
        "conclusion": "Staged a ticket: Site is slow.",
        "staged": ["Open a ticket: Site is slow"],
    }
    assert "create_ticket" not in [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    assert "PRIVATE" not in json.dumps(list(filter(is_for_specialist, model.requests)))
    assert chat.run.prompt_tokens == 600
    assert "Ticket specialist" in desk.agent.browser.get(chat.run.get_absolute_url()).text
    desk.agent.approve(chat.proposal)
    assert Ticket.objects.count() == 2


def test_a_specialist_has_only_its_own_tools_and_shares_the_step_limit(desk, model):
    switch_on(has_ticket_specialist=True, most_steps=3)
    order = desk.order()
    model.will(call("ask_ticket_specialist", problem="Broken"))
    model.will(
        call("refund_order", order_number=order.number, amount=5, reason="x"), say("No luck.")
    )
    run = desk.receive("The app crashes", route="agent").run
    assert model.results()[0]["code"] == "not_allowed"
    assert (run.stop_reason, run.actions.count()) == ("step_limit", 0)


def test_by_default_there_is_one_assistant(desk, model):
    model.will(call("ask_ticket_specialist", problem="Broken"), say("Sorry."))
    desk.receive("The app crashes", route="agent")
    assert model.results()[0]["code"] == "switched_off"
    assert "ask_ticket_specialist" not in json.dumps(model.requests[0]["tools"])


def test_the_planner_knows_the_policy_and_what_a_bare_yes_agrees_to(desk, model):
    chat = desk.receive("I want a refund for the teapot", route="none")
    conversation.send(desk.agent.user, chat.inquiry, "Shall we refund the teapot?")
    switch_on(planned_intents=["other"], policy="Never on Sundays.")
    model.will(plan("Look"), say("One moment."))
    chat.writes("Yes, go ahead", route="agent")
    prompt = model.requests[0]["messages"][0]["content"]
    assert "Never on Sundays." in prompt
    assert "We: Shall we refund the teapot?" in prompt


def test_an_answer_is_on_record_even_if_the_one_beside_it_fails(desk, model):
    switch_on(has_ticket_specialist=True)
    hand_offs = (call("ask_ticket_specialist", problem=problem) for problem in "AB")
    model.will(together(*hand_offs), say("Nothing to do."), Raw("no", 400))
    run = desk.receive("The app crashes", route="agent").run
    assert (run.stop_reason, run.prompt_tokens) == ("model_failed", 200)


def test_thinking_with_only_its_closing_tag_is_no_part_of_the_reply(desk, model):
    model.will(say("They seem a fraud.\n</think>\n\nCould you send a photo?"))
    assert desk.receive("Help.", route="agent").proposal.reply == "Could you send a photo?"
