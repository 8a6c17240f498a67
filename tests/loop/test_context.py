import json
from os.path import commonprefix

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.loop import summaries
from agent.models import AssistantSettings
from agent.runs import results
from tests.support.model import call, say
from tests.support.shop import APRON, add_aprons, line
from tickets.inquiries import conversation
from tickets.knowledge import editing


def tools_in(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def size_of(request):
    return len(json.dumps(request, ensure_ascii=False))


def large_order(desk, tag):
    """Reading it gives a result of about 100 KB."""
    return desk.order(
        lines=[line(f"{tag}-{n}", f"Part {n} " + "x" * 230, "0.20") for n in range(400)]
    )


def test_the_first_prompt_has_the_orders_their_variants_and_the_best_article(desk, model):
    add_aprons(desk)
    other, order = desk.order(), desk.order("30.00", lines=[APRON])
    editing.create(
        desk.admin.user, title="Apron sizes", body="Each apron size runs small.", is_public=True
    )
    editing.create(desk.admin.user, title="Apron size margins", body="Secret apron size markup.")
    model.will(say("Let me see."))

    desk.receive("Which apron size should I swap to?", route="agent")

    for known in (other.number, order.number, "APR-M | M | 30.00", "runs small"):
        assert model.was_sent(known)
    assert not model.was_sent("Secret")


def test_two_customers_prompts_share_instructions_tools_and_policy_as_a_prefix(desk, model):
    desk.admin.browser.post(
        "/settings/assistant/", {"most_steps": 15, "policy": "Never rush.", "tone": "Dry."}
    )
    model.otherwise = say("Hello.")
    for sender in ("a@example.org", "b@example.org"):
        desk.order(customer=sender)
        desk.receive("I want a refund", sender, route="agent")
    first, second = model.requests
    assert first["tools"] == second["tools"]
    shared = commonprefix([request["messages"][0]["content"] for request in model.requests])
    assert "Tone: Dry." in shared
    assert "Never rush." in shared


def test_at_most_eight_tools_are_in_view_and_any_other_still_works(desk, model):
    order = desk.order(status="pending")
    model.will(
        call(
            "more_tools", names=["replace_items", "find_tickets", "find_products", "create_ticket"]
        )
    )
    model.will(
        call("change_address", order_number=order.number, address="2 New Road"), say("Done.")
    )

    chat = desk.receive("I want a refund", route="agent")

    first, second, _last = map(tools_in, model.requests)
    assert "refund_order" in first
    assert "replace_items" in set(second) - set(first)
    assert "change_address" not in second
    assert max(len(tools_in(request)) for request in model.requests) == 8
    assert chat.summaries == [f"Send order {order} to a new address"]


def test_a_large_result_is_shown_by_its_key_fields_and_read_back_by_field_or_search(desk, model):
    order = large_order(desk, "P")

    def read_back(**how):
        return lambda request: call("read_result", result_id=model.results()[0]["result_id"], **how)

    model.will(call("get_order", order_number=order.number), read_back(field="items.399"))
    model.will(read_back(find="p-250 "), say("Found."))
    desk.receive("What did I order?", route="agent")

    short, by_field, by_search = model.results()
    assert (short["number"], short["paid"]) == (order.number, "80.00")
    assert by_field["text"].startswith("P-399 | Part 399")
    assert by_search["text"].startswith("P-250 | Part 250")


@pytest.mark.parametrize("what", ["a note", "another's message", "another run's result"])
def test_only_this_runs_results_and_this_inquirys_messages_can_be_read_back(desk, model, what):
    desk.order(customer="other@example.org", number="SECRET-1001")
    model.will(
        *(call("find_tickets", query=str(n)) for n in range(2)), call("find_orders"), say("Hi.")
    )
    other = desk.receive("SECRET words", "other@example.org", route="agent")
    chat = desk.receive("Hello there", route="none")
    note = conversation.add_note(desk.agent.user, chat.inquiry, "SECRET note")
    ids = {
        "a note": f"m{note.pk}",
        "another's message": f"m{other.inquiry.messages.first().pk}",
        "another run's result": other.run.steps.filter(name="find_orders").last().result_id,
    }
    model.requests.clear()
    model.will(
        call("read_result", result_id=ids[what]),
        call("read_result", result_id="conversation"),
        say("Hi."),
    )
    chat.writes("Anyone?", route="agent")
    assert model.results()[0]["code"] == "result_not_found"
    assert "Hello there" in model.results()[1]["text"]
    assert not model.was_sent("SECRET")


@pytest.mark.parametrize("small_model", ["", "small"])
def test_the_prompt_levels_off_over_25_steps_of_100_kb_results(desk, model, settings, small_model):
    settings.SMALL_MODEL = small_model
    AssistantSettings.objects.update(most_steps=25)
    orders = [large_order(desk, f"T{n}") for n in range(24)]
    answers = iter([*(call("get_order", order_number=o.number) for o in orders), say("All read.")])
    model.otherwise = lambda request: (
        say("Many parts.") if request["model"] == "small" else next(answers)
    )

    assert desk.receive("Check all my orders.", route="agent").run.status == "waiting"

    main = [request for request in model.requests if request["model"] != "small"]
    assert size_of(main[-1]) < size_of(main[12]) * 1.05 < 22_000
    since = str(main[-1]["messages"][2:])
    assert all(order.number in since for order in orders)
    assert ("Many parts." in since) == bool(small_model)
    for request in main:
        asked = [c["id"] for m in request["messages"] for c in m.get("tool_calls", [])]
        assert asked == [m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"]


def test_a_long_thread_fits_and_keeps_its_first_ids_and_amounts(desk, model, settings):
    settings.SMALL_MODEL = "small"
    filler = "And then there was a good deal more to say about the weather. " * 20
    chat = desk.receive(f"{filler} It was order ZX-77120, for $412.50.", route="none")
    for _ in range(60):
        conversation.send(desk.agent.user, chat.inquiry, filler)
        chat.writes(filler, route="none")
    model.otherwise = lambda request: say(
        "They chat about order 99999." if request["model"] == "small" else "Hello."
    )

    chat.writes("So what now?", route="agent")
    desk.agent.approve(chat.proposal)
    chat.writes("And now?", route="agent")

    summaries_asked = [r for r in model.requests if "Summarise" in r["messages"][0]["content"]]
    prompt = json.dumps([r for r in model.requests if r["model"] != "small"][-1])
    assert len(prompt) < 12_000
    assert "ZX-77120" in prompt
    assert "$412.50" in prompt
    assert "99999" not in prompt
    assert len(summaries_asked) == 1


def test_a_long_transcript_fits_with_its_start_its_end_and_the_ids_between(desk, model):
    talk = "um so I was saying " * 5000
    model.will(say("Hello."))
    desk.receive(f"Good morning. {talk} order QQ-4471 {talk} so please ring me.", route="agent")
    assert size_of(model.requests[0]) < 12_000
    assert all(map(model.was_sent, ["Good morning", "QQ-4471", "so please ring me"]))
    assert "read_result" in tools_in(model.requests[0])


@given(
    st.lists(
        st.from_regex(r"(ORD-|#|\$|W)[1-9][0-9]{2,8}(\.[0-9]{2})?", fullmatch=True), max_size=30
    ),
    st.sampled_from([" and then some words ", "，订单", ". "]),
    st.integers(10, 300),
)
def test_shortening_never_loses_an_id_or_an_amount(facts, between, length):
    short = summaries.shortened(between.join(["Hello", *facts]), length)
    assert all(fact in short for fact in facts)


@settings(max_examples=50)
@given(st.text('"\\\n退a1 ', max_size=9000), st.integers(1, 4))
def test_a_stored_result_can_be_read_back_whole_and_no_view_of_it_is_large(text, copies):
    result, read, offset = {"rows": [{"text": text * 30}] * copies}, "", 0
    assert len(results.shown(result, "r1")) <= results.LARGE
    while offset is not None:
        page = results.part_of(result, "rows.0.text", "", offset)
        assert results.shown(page, "r2") == results.as_text(page)
        read, offset = read + page["text"], page.get("next_offset")
    assert read == text * 30


@pytest.mark.parametrize(
    "secret", ["4111 1111 1111 1111", 'my password is "correct horse battery"']
)
def test_no_part_of_a_secret_is_sent_wherever_a_cut_falls(desk, model, settings, secret):
    settings.SMALL_MODEL = "small"
    AssistantSettings.objects.update(planned_intents=["refund", "other"])
    model.otherwise = lambda request: call("no_such_tool") if "tools" in request else say("Hm.")
    for padding in range(30, 75, 5):
        desk.receive(f"{'x' * padding} {secret} thanks", route="agent")
    assert any(request["model"] == "small" for request in model.requests)
    assert not any(map(model.was_sent, ["4111 1111", "correct"]))
