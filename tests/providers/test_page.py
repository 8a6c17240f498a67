import re

import pytest
from django.db import connection

from accounts.models import AuditEntry
from agent.models import Provider
from agent.providers import client
from tests.support.model import call, say
from tests.support.providers import ask, completion, configure, error

pytestmark = pytest.mark.usefixtures("midday")

PAGE, KEY = "/settings/model/", "sk-very-secret"


@pytest.fixture
def save(desk, model_server):
    usual = {"preset": "other", "base_url": model_server.url, "model": "main"}
    return lambda **fields: desk.admin.browser.post(PAGE, usual | fields)


def reports_the_code(request, **usage):
    code = re.search(r"\d{5}", request["messages"][0]["content"])[0]
    return completion(call("report_code", code=code), usage=usage)


def test_an_admin_connects_a_model_with_no_restart(desk, save, model_server):
    model_server.will(say("Which order is it?"))

    save(new_key=KEY, base_url=f"{model_server.url}/chat/completions")

    assert desk.receive("Help.", route="agent").proposal.reply == "Which order is it?"
    path, headers = model_server.envelopes[0]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")


def test_the_key_is_encrypted_and_never_shown(desk, save):
    refused = save(new_key=KEY, daily_cap="x")
    save(new_key=KEY)
    save(model="another")

    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM agent_provider")
        stored = cursor.fetchall()
    assert (Provider.current().key, Provider.current().model) == (KEY, "another")
    assert "type the key again" in refused.text
    assert KEY not in f"{stored} {refused.text} {desk.admin.sees(PAGE)}"
    assert KEY not in str(list(AuditEntry.objects.values()))


def test_a_key_outlives_a_rotated_secret_but_not_a_lost_one(settings):
    configure(key=KEY)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    assert Provider.current().key == KEY

    settings.SECRET_KEY_FALLBACKS = []
    assert Provider.current().key == ""


@pytest.mark.parametrize(
    "moved", [{"base_url": "http://models.example/v1"}, {"preset": "ollama", "base_url": ""}]
)
def test_the_saved_key_does_not_follow_to_a_new_address(save, model_server, moved):
    save(new_key=KEY)

    assert "not sent to a new address" in save(**moved).text
    assert Provider.current().base_url == model_server.url
    save(**moved, forgets_key="on")
    assert (Provider.current().base_url, Provider.current().key) == (moved["base_url"], "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"base_url": "ftp://models.example"}, "Give an address like"),
        ({"base_url": "https://me:pass@models.example"}, "Give an address like"),
        ({"base_url": "http://models.example:port"}, "Give an address like"),
        ({"preset": "azure", "base_url": ""}, "no usual address"),
        ({"preset": "deepseek"}, "needs a key"),
        ({"new_key": "sk-é x"}, "no spaces"),
        ({"input_price": "-1"}, "greater than or equal to 0"),
        ({"daily_cap": "5"}, "A cap needs this price"),
        ({"daily_cap": 5, "input_price": 1, "output_price": 1, "small_model": "s"}, "A cap needs"),
    ],
)
def test_bad_settings_name_their_cause_and_keep_what_was_typed(save, fields, cause):
    page = save(**fields).text

    assert cause in page
    assert 'value="main"' in page
    assert not Provider.objects.exists()


def test_with_the_variables_set_the_page_still_sets_prices(desk, model, save):
    save(input_price="2", model="ignored")

    assert (Provider.current().input_price, Provider.current().model) == (2, "")
    assert "the variables decide" in desk.admin.sees(PAGE)


def test_anthropics_preset_carries_its_warning(desk):
    assert "not meant for production" in desk.admin.sees(PAGE)


def test_others_get_an_explanation_and_change_nothing(desk, model):
    assert "An admin can connect a model" in desk.supervisor.sees(PAGE)
    for url in (PAGE, f"{PAGE}switch/", f"{PAGE}test/"):
        assert desk.supervisor.clicks(url, {"preset": "other"}).status_code == 403
    assert (Provider.objects.count(), model.requests) == (0, [])


def test_the_off_switch_stops_every_call(desk, model, settings):
    settings.SMALL_MODEL = "small"

    desk.admin.clicks(f"{PAGE}switch/", {"to": "off"})

    assert desk.receive("Help.", route="agent").run.stop_reason == "no_model"
    with pytest.raises(client.ModelFailed, match="switched"):
        ask(small=True)
    assert (client.has_small_model(), model.requests) == (False, [])
    desk.admin.clicks(f"{PAGE}switch/", {"to": "on"})
    assert client.has_model()
    assert desk.audited("model.switched") == [{"is_on": False}, {"is_on": True}]


def test_the_connection_test_makes_a_tool_call_and_sends_a_long_prompt(desk, model, settings):
    settings.SMALL_MODEL = "small"
    model.will(reports_the_code, say("Done."), reports_the_code, say("OK."))

    page = desk.admin.clicks(f"{PAGE}test/").text

    assert (page.count("passed."), page.count("failed.")) == (3, 0)
    assert model.requests[1]["messages"][-1]["role"] == "tool"
    assert len(model.requests[2]["messages"][0]["content"].split()) > 8000


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([error(401)], "refused the API key"),
        ([say("The code is 12345.")], "instead of calling the tool"),
        ([call("report_code", raw="{")], "not the one that was asked for"),
        ([reports_the_code, error(400, message="Missing signature")], "Missing signature"),
        (
            [
                reports_the_code,
                say("Done."),
                lambda sent: reports_the_code(sent, prompt_tokens=4096),
            ],
            "read 4096 tokens",
        ),
        ([reports_the_code, say("Done."), completion(say("What code?"))], "lost the start"),
    ],
)
def test_the_connection_test_says_what_is_wrong(desk, model, script, cause):
    model.will(*script)

    assert cause in desk.admin.clicks(f"{PAGE}test/").text
    assert desk.audited("model.tested") == [{"passed": False}]
