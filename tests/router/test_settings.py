import pytest
from django.urls import reverse

from accounts.models import AuditEntry, Team
from agent.models import Intent, Rule
from agent.router import learning, routing

ENGRAVING = """Can you engrave initials on the flask?
I'd like an inscription on the back of the watch
How many letters fit in an engraving?
Please etch our wedding date on it
Do you do monograms?"""


def add_rule(desk, intent=None, **fields):
    intent = Intent.objects.get(key=intent).pk if intent else ""
    data = {"name": "Mine", "intent": intent, **fields}
    return desk.admin.browser.post(reverse("new_rule"), data)


def set_intent(desk, key, **fields):
    url = reverse("edit_intent", args=[Intent.objects.get(key=key).pk])
    return desk.admin.browser.post(url, {"path": "workflow", "priority": "normal", **fields})


def test_a_rule_comes_before_the_classifier_and_is_named(desk):
    add_rule(desk, "wants_human", phrases="Gold Club\n金卡")
    for text in ("Where is my order? I'm in the gold  club.", "我是金卡会员，订单到哪了"):
        route = routing.route([text])
        assert (route.intents, route.reason) == (["wants_human"], "The rule “Mine” matched.")
    assert routing.route(["Where is my order of marigold clubs?"]).intents == ["order_status"]
    assert AuditEntry.objects.filter(event="rule.saved").count() == 1


def test_a_phrase_is_never_a_pattern(desk):
    add_rule(desk, "complaint", phrases="(a+)+$")
    assert routing.route(["a" * 50]).intents == ["other"]
    assert routing.route(["it shows (a+)+$"]).intents == ["complaint"]


def test_a_rule_does_not_act_on_what_is_denied(desk):
    add_rule(desk, "cancel_order", phrases="nix")
    assert routing.route(["Nix it"]).intents == ["cancel_order"]
    assert routing.route(["Don't nix it"]).intents != ["cancel_order"]


def test_a_senders_rule_sets_team_and_urgency_and_leaves_the_intent(desk):
    trade = Team.objects.create(name="Trade")
    add_rule(desk, senders="@cafe.example", team=trade.pk, is_urgent=True)
    theirs = desk.receive("Where is my order?", sender="bo@cafe.example").inquiry
    other = desk.receive("Where is my order?", sender="bo@notcafe.example").inquiry
    assert (theirs.intent, theirs.team, theirs.priority) == ("order_status", trade, "urgent")
    assert (other.team.is_default, other.priority) == (True, "normal")


@pytest.mark.parametrize(
    "fields", [{"intent": "refund"}, {"phrases": "x"}, {"intent": "refund", "senders": "cafe"}]
)
def test_a_rule_that_could_not_work_is_refused(desk, fields):
    response = add_rule(desk, **fields)

    assert response.context["form"].errors
    assert "HX-Redirect" not in response.headers
    assert not Rule.objects.exists()


def test_switching_one_workflow_off_takes_the_whole_message_off_workflows(desk, settings):
    set_intent(desk, "refund", path="agent")
    assert routing.route(["Cancel 1001 and refund 1002"]).path == "person"
    settings.MODEL = "any"
    assert routing.route(["Cancel 1001 and refund 1002"]).path == "agent"
    assert routing.route(["Cancel 1001"]).path == "workflow"
    set_intent(desk, "refund", path="person")
    assert routing.route(["Cancel 1001 and refund 1002"]).path == "person"


def test_an_added_intent_is_learned_and_can_be_removed(desk):
    workshop = Team.objects.create(name="Workshop")
    data = {"name": "Engraving", "path": "person", "priority": "normal", "team": workshop.pk}
    desk.admin.browser.post(reverse("new_intent"), {**data, "examples": ENGRAVING})
    learning.catch_up()
    route = routing.route(["Could I have my initials engraved on the pen?"])
    assert (route.intent, route.path, route.team_id) == ("engraving", "person", workshop.pk)

    added = Intent.objects.get(key="engraving")
    desk.admin.browser.post(reverse("remove_intent", args=[added.pk]))
    assert routing.route(["Do you do monograms?"]).intent != "engraving"


@pytest.mark.parametrize("fields", [{"path": "workflow"}, {"examples": "One"}, {"name": "refund"}])
def test_an_added_intent_needs_examples_and_its_own_name_and_has_no_workflow(desk, fields):
    data = {"name": "Engraving", "path": "person", "priority": "normal", "examples": ENGRAVING}
    before = Intent.objects.count()
    response = desk.admin.browser.post(reverse("new_intent"), data | fields)

    assert response.context["form"].errors.keys() == fields.keys()
    assert Intent.objects.count() == before


def test_a_built_in_intent_cannot_be_removed(desk):
    refund = Intent.objects.get(key="refund")
    assert desk.admin.browser.post(reverse("remove_intent", args=[refund.pk])).status_code == 400
    assert Intent.objects.filter(key="refund").exists()


def test_trying_a_message_shows_its_route_and_keeps_it_as_text(desk):
    page = desk.admin.browser.post(reverse("routing"), {"message": "<b>Please refund me"})
    assert page.context["route"].intent == "refund"
    assert "It is like the built-in example" in page.text
    assert "<b>Please" not in page.text


def test_only_admins_reach_the_settings(desk):
    add_rule(desk, "complaint", phrases="x")
    pk = Rule.objects.get().pk
    urls = [reverse(name) for name in ("routing", "new_rule", "new_intent")]
    for url in [*urls, reverse("edit_rule", args=[pk]), reverse("remove_rule", args=[pk])]:
        assert desk.supervisor.browser.post(url).status_code == 403
