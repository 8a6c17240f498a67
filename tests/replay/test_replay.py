import json
from copy import deepcopy
from io import StringIO

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import ToolRight
from agent.models import AssistantSettings, CustomTool, SharedText, Step
from agent.runs import asking
from tests.attachments.samples import PHOTO, PIXEL
from tests.custom.conftest import backend, tools  # noqa: F401
from tests.high_risk.test_grants import grant_to, some_orders
from tests.providers.test_responses import CALL, REASONING, response, words
from tests.reports.reading import team_lead
from tests.router.test_small_model import UNCLEAR
from tests.support.model import Raw, call, refund, say, together
from tests.support.providers import configure
from tests.support.queries import queries_of
from tickets.inquiries import conversation
from tickets.models import Attachment, Inquiry

CARD_NUMBER = "4111 1111 1111 1111"
POLICY = "Be brief.\nNever refund on Sundays, whatever the customer says about the matter."


def traced(run):
    out = StringIO()
    call_command("trace", run.pk, "--json", stdout=out)
    return json.loads(out.getvalue())["model_calls"]


def stepped_through(person, run):
    """Each page of the replay, with the request that it offers, if any."""
    pages = []
    while (page := person.browser.get(url := f"/runs/{run.pk}/replay/{len(pages) + 1}/")).context:
        if page.status_code == 404:
            break
        request = person.browser.get(f"{url}request.json")
        pages.append((page.text, request.content if request.status_code == 200 else None))
    return pages


def replayed(person, run):
    return [request for _page, request in stepped_through(person, run) if request]


def changed(listed):
    return {v["name"] or v["part"]: v["difference"] for v in listed["versions"] if v["has_changed"]}


def reword_prompt(settings, folder, name, text):
    (folder / "prompts").mkdir()
    (folder / "prompts" / name).write_text(text)
    engines = deepcopy(settings.TEMPLATES)
    engines[0]["DIRS"] = [folder, *engines[0]["DIRS"]]
    settings.TEMPLATES = engines


def test_every_call_of_a_long_run_is_replayed_byte_for_byte_after_everything_has_changed(
    desk,
    model,
    settings,
    tools,  # noqa: F811
    tmp_path,
):
    tools.add()
    orders = [desk.order(shipping_address=f"{n} Quince Walk " * 20 + CARD_NUMBER) for n in range(2)]
    chat = desk.receive("Hello.", route="none")
    for number in range(12):
        conversation.send(desk.agent.user, chat.inquiry, f"We are on it, part {number}. " * 50)
        chat.writes(f"It is still the case, part {number}. " * 50, route="none")
    conversation.send(desk.agent.user, chat.inquiry, "What would help?")
    every = ["other", "refund", "technical_fault"]
    options = {"planned_intents": every, "reflected_intents": every, "has_ticket_specialist": True}
    AssistantSettings.objects.update(policy=POLICY, tone="Warm", most_steps=25, **options)
    settings.SMALL_MODEL = "small"
    acts = [
        call("points"),
        call("get_order", raw="{broken"),
        *(call("get_order", order_number=order.number) for order in orders),
        together(*(call("ask_ticket_specialist", problem=each) for each in ("应用崩溃", "@slow"))),
        refund(orders[0], "5.00") | {"reasoning_content": "z\0 " * 40, "a": {"zz": 1.5, "b": "@"}},
        say("<think>Hm.</think>Noted."),
        say("Sorry. It is all sorted on our side."),
    ]
    by_prompt = {
        "You sort messages": '{"intents": ["other"]}',
        "Summarise this": "They are waiting.",
        "Plan the remaining": '{"steps": ["Look", "Refund"]}',
        "You look after": "Nothing to do.",
        "Judge a support reply": '{"is_good": false, "advice": "Apologise."}',
    }

    def answer(request):
        first = request["messages"][0]["content"]
        if first.startswith("You are the support assistant"):
            return acts.pop(0)
        found = (text for start, text in by_prompt.items() if first.startswith(start))
        return say(next(found, '{"unsupported": []}'))

    model.otherwise = answer
    chat.writes(f"{UNCLEAR} {CARD_NUMBER}")
    desk.supervisor.edit(chat.proposal, reply="Sorry. It is now sorted on our side.")
    assert not any(changed(each) for each in traced(chat.run))

    AssistantSettings.objects.update(policy=POLICY.replace("Sundays", "Mondays"))
    CustomTool.objects.update(description="Their points, and their tier.")
    reword_prompt(settings, tmp_path, "assistant.txt", 'Hi.{% include "prompts/_policy.txt" %}')

    pages, listed = stepped_through(desk.supervisor, chat.run), traced(chat.run)
    requests = [request for _page, request in pages if request]
    assert sorted(requests) == sorted(model.bodies)  # The specialists' arrive in either order.
    assert [each["request"] for each in listed] == [json.loads(each) for each in requests]
    assert sorted(each["response"].encode() for each in listed) == sorted(model.responses)
    kinds = {"route", "summary", "plan", "model", "reflection", "opinion"}
    assert ({each["kind"] for each in listed}, acts) == (kinds, [])
    assert any(CARD_NUMBER in page for page, request in pages if not request)  # A tool read it.
    assert not any(CARD_NUMBER in page for page, request in pages if request)
    second = [at for at, each in enumerate(listed) if each["kind"] == "model"][1]
    differences = changed(listed[second])
    assert set(differences) == {"assistant", "policy", "points"}
    assert [line[:24] for line in differences["policy"][1:]] == [
        *(" Be brief.", "-Never refund on Sundays", "+Never refund on Mondays")
    ]
    assert "+Never refund on Mondays" in [page for page, request in pages if request][second]
    assert changed(listed[0]) == {}


def test_only_what_the_last_call_did_not_have_is_new(desk, model):
    model.will(call("find_orders"), call("search_knowledge", query="tea"), say("Which order?"))
    run = desk.receive("Help.", route="agent").run

    assert [each["new_messages"] for each in traced(run)] == [[0, 1], [2, 3], [4, 5]]
    first, second, _third = (page for page, sent in stepped_through(desk.admin, run) if sent)
    assert (first.count(">New<"), second.count(">New<")) == (0, 2)


def test_a_text_is_stored_once_and_costs_no_query_after_that(desk, model):
    AssistantSettings.objects.update(policy=POLICY)
    order = desk.order(shipping_address="7 Quince Walk")

    def run():
        model.will(call("get_order", order_number=order.number), call("find_orders"), say("Hi."))
        with CaptureQueriesContext(connection) as queries:
            steps = desk.receive("Help me, please.", route="agent").run.steps.all()
        return steps, [query for query in queries if "sharedtext" in query["sql"]]

    (_steps, at_first), (steps, later) = run(), run()

    assert (bool(at_first), later) == (True, [])
    recorded = "".join(step.calls + step.texts for step in steps)
    assert [recorded.count(text) for text in ("Sundays", "Quince", "parameters")] == [0, 1, 0]
    assert SharedText.objects.filter(text=POLICY).count() == 1
    assert not SharedText.objects.filter(text__contains="Quince").exists()


def test_a_refused_image_and_the_call_without_it_are_both_replayed(desk, model):
    configure(sees_images=True)
    model.will(Raw({"error": {"message": "Bad image."}}, 400), say("Which order is it?"))
    run = desk.receive("", attachments=[PHOTO]).run

    assert replayed(desk.supervisor, run) == model.bodies
    assert [PIXEL.encode() in body for body in model.bodies] == [True, False]
    assert "Bad image." in traced(run)[0]["failure"]
    assert PIXEL not in str(list(Step.objects.values()))

    default_storage.delete(Attachment.objects.get().stored_name)
    assert [each["is_exact"] for each in traced(run)] == [False, True]
    assert "no longer on record" in str(stepped_through(desk.supervisor, run))


@pytest.mark.parametrize("answer", [Raw("down", 500), Raw("<p>\0 sk-0123456789</p>"), say("")])
def test_a_call_that_failed_is_replayed_with_its_cause(desk, model, settings, answer):
    settings.MODEL_API_KEY, model.otherwise = "sk-0123456789", answer
    run = desk.receive("Help.", route="agent").run

    [(page, request)] = [each for each in stepped_through(desk.supervisor, run) if each[1]]

    assert (run.stop_reason, {request}) == ("model_failed", set(model.bodies))
    assert run.stop_detail[:20] in page
    assert "sk-0123456789" not in page


def test_the_responses_api_is_replayed_in_its_own_shape(desk, model_server):
    configure(preset="openai", base_url=model_server.url, model="gpt-5")
    model_server.will(response(REASONING, CALL), response(words("Which order is it?")))
    run = desk.receive("Help.", route="agent").run

    assert replayed(desk.supervisor, run) == model_server.bodies
    assert [changed(each) for each in traced(run)] == [{}, {}]


def test_a_risk_review_is_replayed_with_the_run_whose_card_it_read(desk, model):
    grant_to(desk, desk.supervisor)
    numbers = [order.number for order in some_orders(desk)]
    model.will(call("bulk_refund", order_numbers=numbers, reason="Recall"), say("Staged."))
    model.will(say('{"level": "low", "reason": "Fine."}'))

    run = desk.supervisor.does(asking.request, "Refund the recalled kettles")

    assert (replayed(desk.admin, run), len(model.bodies)) == (model.bodies, 3)


def test_a_workflows_run_is_replayed_step_by_step(desk):
    chat = desk.asks_for_refund(desk.order())

    pages = [page for page, _none in stepped_through(desk.supervisor, chat.run)]

    assert len(pages) == chat.run.steps.count() + 1
    assert "<h2>Tool · refund_order" in pages[-2]
    assert "No model was called in this run" in pages[-1]
    assert traced(chat.run) == []


def test_replay_shows_only_what_its_reader_could_see(desk, model, tools):  # noqa: F811
    lead, wholesale = team_lead(desk)
    tools.add()
    ToolRight.objects.filter(role=lead.user.role).delete()
    model.will(say("Hello."))
    chat = desk.receive("My loyalty points?", route="agent")
    CustomTool.objects.update(description="Not for leads.")

    assert "Changed since" in str(stepped_through(lead, chat.run))
    assert "Not for leads." not in str(stepped_through(lead, chat.run))
    assert "Not for leads." in str(stepped_through(desk.admin, chat.run))
    assert "/replay/" not in desk.agent.sees(chat.run.get_absolute_url())

    number = 1 + [bool(sent) for _page, sent in stepped_through(lead, chat.run)].index(True)
    Inquiry.objects.update(team=wholesale)
    url = f"/runs/{chat.run.pk}/replay/{number}/"
    assert {lead.browser.get(url + end).status_code for end in ("", "request.json")} == {404}


def test_a_longer_run_takes_no_more_queries_to_replay(desk, model):
    model.will(say("Hi."), *(call("search_knowledge", query=q) for q in ("a", "b")), say("Hi."))
    runs = [desk.receive("Help.", route="agent").run for _ in range(2)]
    last_calls = [f"/runs/{run.pk}/replay/{run.steps.count() - 1}/" for run in runs]
    assert len({queries_of(desk.supervisor, url) for url in last_calls}) == 1
