import os
import subprocess
import sys

import pytest

from agent.models import Intent
from examples import shop as example
from tests.support.back_end import SECRET, answers, drops
from tests.support.desk import refused
from tests.support.model import call, refund, say
from tickets.knowledge import editing
from tickets.models import Connection, Order

READ = "GET /orders"
NEW = "/settings/connections/new/http/"


def test_the_example_runs_as_the_docs_say(desk):
    command, variables = [sys.executable, example.__file__, "0"], {"SHOP_SECRET": "choose-one"}
    with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE) as process:
        try:
            url = process.stderr.readline().decode().split()[-1]
            desk.admin.browser.post(NEW, {"name": "Example", "url": url, "secret": "choose-one"})
            asked = desk.receive("Please cancel order 1001.")
            desk.supervisor.approve(asked.proposal)
        finally:
            process.kill()

    assert asked.summaries == ["Cancel order #1001 and refund $80.00"]
    assert asked.proposal.actions.get().reference == "R-1"


def test_a_quoted_order_of_someone_else_is_fetched_for_staff_alone(desk, shop):
    asked = desk.receive("Where is order 1001?", sender="sam@example.org")

    assert Order.objects.get().customer_email == "maya@example.org"
    assert (asked.proposal, asked.run.status) == (None, "handed_over")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (drops, "could not be fetched"),
        (answers(500), "status 500"),
        (answers(200, orders=[]), "“results”"),
        (answers(200, results=[7]), "“results”"),
        (answers(200, results=[example.SAMPLE | {"total": "-1"}]), "#1001 is not valid: total"),
        (answers(200, results=[example.SAMPLE | {"lines": [{}]}]), "not valid: lines"),
        (answers(200, results=[example.SAMPLE | {"customer_email": ""}]), "“customer_email”"),
    ],
)
def test_a_shop_that_fails_is_never_taken_to_have_no_orders(desk, shop, fault, cause):
    shop.faults[READ] = fault
    asked = desk.receive("Where is my order?")

    assert (asked.proposal, asked.run.stop_reason) == (None, "shop_unreachable")
    assert cause in asked.run.stop_detail
    assert "Failing" in desk.admin.sees("/settings/connections/")


def test_a_question_is_answered_while_the_shop_is_down(desk, shop):
    body = "You can return any unused item within 30 days of delivery."
    editing.create(desk.admin.user, title="Returns policy", body=body, is_public=True)
    shop.faults[READ] = drops

    assert body in desk.receive("What is your return policy?").proposal.reply


def test_the_model_drafts_while_the_shop_is_down_and_sees_no_old_order(desk, shop, asked, model):
    shop.faults[READ] = drops
    Intent.objects.update(path="agent")
    model.otherwise = say("Thank you for asking. A colleague can tell you more.")

    assert "Thank you" in desk.receive("Are you hiring?").proposal.reply
    assert model.was_sent("The shop is not answering")
    assert not model.was_sent("Kettle |")


@pytest.mark.parametrize(
    "move",
    [
        call("find_orders"),
        call("get_order", order_number="1001"),
        refund("1001", "5.00"),
        say("I could not find any orders under your address."),
    ],
)
def test_a_run_that_turns_to_orders_while_the_shop_is_down_stops(desk, shop, model, move):
    shop.faults[READ] = drops
    Intent.objects.update(path="agent")
    model.otherwise = move
    asked = desk.receive("Are you hiring?")

    assert model.requests
    assert (asked.proposal, asked.run.stop_reason) == (None, "shop_unreachable")


@pytest.mark.parametrize(
    ("words", "is_drafted"),
    [("Cancel order 1001.", True), ("Cancel order 1002.", False), ("Cancel my order.", False)],
)
@pytest.mark.parametrize("flaw", [{"total": "-1"}, {"customer_email": ""}])
def test_an_invalid_order_stops_only_what_could_be_about_it(desk, shop, words, is_drafted, flaw):
    shop.faults[READ] = answers(200, results=[shop.order, shop.order | {"number": "#1002"} | flaw])
    asked = desk.receive(words)

    assert bool(asked.proposal) == is_drafted
    assert Order.objects.get().number == "#1001"
    assert "#1002 is not valid" in Connection.objects.get().fault


@pytest.mark.parametrize("turn", [{"total": "-1"}, {"currency": "EUR"}])
def test_an_old_copy_of_an_order_that_turned_invalid_does_not_pass_for_fresh(desk, shop, turn):
    shop.shop.orders["#1002"] = shop.order | {"number": "#1002", "refunded": "5.00"}
    desk.receive("Where is order 1002?")
    shop.shop.orders["#1002"] |= turn

    assert "#1002 is not valid" in desk.receive("Cancel order 1001.").run.stop_detail


def test_a_button_previews_fresh_facts_or_none(desk, shop, asked):
    url = f"/orders/{Order.objects.get().pk}/ask/refund_order/"
    fields = {"call-amount": "60.00", "call-reason": "Dented"}
    shop.order["refunded"] = "50.00"
    assert "$30.00 left to refund" in desk.supervisor.clicks(url, fields).text

    shop.faults[READ] = drops
    assert "could not be fetched" in desk.supervisor.clicks(url, fields).text


def test_an_order_that_the_shop_no_longer_shows_is_not_previewed(desk, shop, asked):
    shop.shop.orders.clear()
    with refused("shop_unreachable"):
        desk.supervisor.ask("refund_order", order_number="1001", amount="5", reason="Dented")


@pytest.mark.parametrize("query", ["1001", "maya@example.org"])
def test_staff_find_an_order_that_was_never_fetched(desk, shop, query):
    assert "#1001" not in desk.agent.sees(f"/orders/?q={query}")
    assert "#1001" in desk.agent.browser.post("/orders/find/", {"q": query}, follow=True).text


def test_a_search_says_that_the_shop_did_not_answer(desk, shop):
    shop.faults[READ] = drops
    page = desk.agent.browser.post("/orders/find/", {"q": "1001"}, follow=True).text
    assert "could not be fetched" in page
    assert "has been asked" not in page


def test_an_imported_order_moves_to_its_shop_and_is_not_doubled(desk, shop):
    imported = desk.order(number="#1001", source="manual")
    desk.receive("Where is my order?")
    assert list(Order.objects.values_list("pk", "source")) == [(imported.pk, "kettles")]


def test_what_the_shop_cannot_do_becomes_a_to_do(desk, shop):
    shop.shop.operations = ["cancel", "something_newer"]
    desk.admin.clicks(f"/settings/connections/{Connection.objects.get().pk}/test/")
    asked = desk.receive("Please refund $30.00 of order 1001.")
    desk.supervisor.approve(asked.proposal)

    assert (asked.statuses, shop.made) == (["awaiting_person"], [])


def test_a_removed_shop_keeps_its_orders_and_gets_them_back(desk, shop, asked):
    desk.admin.clicks(f"/settings/connections/{Connection.objects.get().pk}/remove/")
    with refused("stale"):
        desk.supervisor.approve(asked.proposal)
    assert asked.proposal.live_actions()[0].change.needs_a_person

    desk.admin.browser.post(NEW, shop.form)
    assert Order.objects.get().source.connection.name == "Kettles"


def test_only_a_connection_that_works_is_saved(desk, back_end, settings):
    wrong = desk.admin.browser.post(NEW, back_end.form | {"secret": "mistyped"}).text
    assert "did not accept the secret" in wrong
    assert back_end.url in wrong

    settings.PRIVATE_HOSTS = []
    assert desk.admin.browser.post(NEW, back_end.form).context["form"].errors
    assert (Connection.objects.count(), len(back_end.requests)) == (0, 1)


def test_the_saved_secret_is_kept_but_not_sent_to_a_new_address(desk, shop):
    url, form = Connection.objects.get().get_absolute_url(), shop.form | {"secret": ""}
    assert desk.admin.browser.post(url, form | {"name": "Pots"}).status_code == 302
    moved = desk.admin.browser.post(url, form | {"url": f"{shop.url}/elsewhere"})

    assert "enter the secret again" in moved.text
    assert (Connection.objects.get().url, len(shop.requests)) == (shop.url, 1)


def test_a_secret_that_the_shop_echoes_is_shown_nowhere(desk, shop, asked):
    shop.faults["POST /actions"] = answers(500, message=f"Bad header: Bearer {SECRET}")
    desk.supervisor.approve(asked.proposal)

    urls = ["/settings/connections/", asked.proposal.get_absolute_url()]
    shown = [desk.admin.sees(url) for url in urls]
    assert all("Bad header" in page and SECRET not in page for page in shown)
    assert SECRET not in desk.admin.sees(Connection.objects.get().get_absolute_url())
