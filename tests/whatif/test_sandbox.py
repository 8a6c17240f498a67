"""What-ifs through the real sandbox. Each starts a process, so each checks several things."""

import json
import threading
from datetime import timedelta
from decimal import Decimal

import time_machine
from django.db import connection
from django.utils import timezone

from agent.models import Intent, Proposal, Rerun, Rule, Run, WhatIf
from agent.whatif import noting
from tests.support.model import Raw, call, refund, say
from tests.support.providers import configure
from tests.support.untouched import backend, mailbox, outside_world, receiver  # noqa: F401
from tests.support.waiting import PATIENCE
from tests.whatif.asking import NEW, Verdict, summaries, what_if
from tickets.models import Ticket, Variant

SHIRT = {"sku": "TEE-M", "name": "Shirt", "quantity": 1, "unit_price": "80.00"}
SIZES = [{"sku": f"TEE-{s}", "options": {"size": s}, "price": "80", "stock": 1} for s in "ML"]


def test_with_no_changes_workflows_repeat_themselves_long_after_their_cards_were_executed(desk):
    def asks(name, text, **order):
        made = desk.order(customer=f"{name}@example.org", **order)
        return made, desk.receive(text.format(made), sender=f"{name}@example.org", verified=True)

    with time_machine.travel(timezone.now() - timedelta(90)):
        desk.product(code="TEE", name="Shirt", variants=SIZES)
        problem = {"title": "Zed's words", "public_title": "Checkout page crashes"}
        refunded, broken = asks("a", "{} arrived broken, I want my money back", source="manual")
        Ticket.objects.create(team=broken.inquiry.team, **problem)
        _, cancel = asks("b", "Please cancel order {}", status="processing")
        waited_for, status = asks("c", "Where is my order {}?", status="processing")
        _, swap = asks("d", "I'd like to exchange the shirt in {} for size L", lines=[SHIRT])
        _, back = asks("e", "I want to return order {}, I changed my mind")
        _, fault = asks("f", "The checkout page crashes with an error")
        _, own_fault = asks("g", "Your app shows an error when I log in")
        _, moved = asks(
            "h", "Change the address of {} to 5 Elm Street, Leeds LS1 4AB", status="pending"
        )
        desk.order(customer="i@example.org", status="pending")
        second, unclear = asks("i", "Please cancel my order", status="pending")
        desk.supervisor.approve(unclear.proposal)
        unclear.writes(f"It is {second}")
        _, again = asks("j", "{} arrived broken, I want my money back")
        again.writes("Please refund it soon, it is broken")
        desk.order(number="77123", customer="someone@example.org")
        _, stranger = asks("k", "77123 arrived broken, I want my money back")
        cards = list(Proposal.objects.pending())
        for card in cards:
            desk.admin.approve(card)
        desk.supervisor.completes(broken.proposal)
    desk.order(number=waited_for.number, customer="c@example.org", status="delivered")
    Variant.objects.update(stock=0)
    Ticket.objects.update(status="resolved")
    status.writes("Actually, cancel it.", route="none")
    assert desk.refunded(refunded) == 80
    with_actions = (broken, cancel, swap, back, fault, own_fault, moved, unclear, again)
    assert [each.statuses for each in with_actions] == [["done"]] * len(with_actions)
    assert stranger.run.stop_reason == "declined"

    done, reruns = what_if(desk)

    assert (done.status, done.changes, len(reruns)) == ("done", {}, Run.objects.count())
    for rerun in reruns.values():
        assert rerun.now == rerun.then, (rerun.run.inquiry, rerun.reason, rerun.unanswered)
    assert {reruns[card.run_id].verdict for card in cards} == {Verdict.APPROVED}
    assert reruns[stranger.run.pk].verdict == Verdict.UNCHANGED


def test_a_what_if_changes_no_business_data_and_sends_nothing(desk, model, outside_world):  # noqa: F811
    shop = desk.receive("Please refund $30.00 of order 1001.")
    desk.supervisor.approve(shop.proposal)
    model.will(call("points"), say("Thank you for asking."))
    points = desk.receive("How many loyalty points do I have?", route="agent")
    model.will(say("Hello."))
    greeting = desk.receive("Good morning to you", route="agent")
    greeting.writes("These words came later.", route="none")
    assert outside_world.hears() == {"mail", "webhooks", "shop", "tools"}
    model.requests.clear()
    desk.supervisor.sees(NEW)  # Signing in is a change.
    model.will(call("points"))
    model.will(call("points"), call("credit", amount="5", reason="Sorry"), say("Sorry, Maya."))

    with outside_world.untouched(but=[WhatIf, Rerun], topic="what_if"):
        done, reruns = what_if(
            desk, model="other", policy="Never mention Tuesdays.", input_price=1000
        )

    assert reruns[shop.run.pk].verdict == Verdict.APPROVED
    new_call = reruns[greeting.run.pk]
    assert (new_call.verdict, new_call.unanswered) == (Verdict.CANNOT_TELL, "points {}")
    credited = reruns[points.run.pk]
    assert (credited.verdict, summaries(credited.now)) == (Verdict.DIFFERENT, ["Credit 5"])
    assert model.results()[0]["result"]["points"] == 4200
    assert {request["model"] for request in model.requests} == {"other"}
    assert model.was_sent("Never mention Tuesdays.")
    assert not model.was_sent("came later")
    assert (done.tokens, done.cost, credited.cost) == (440, Decimal("0.4"), Decimal("0.3"))
    assert "points {}" in desk.supervisor.sees(done.get_absolute_url())


def test_other_routing_and_order_policy_show_beside_what_people_decided(desk):
    def asks(name, text, **order):
        made = desk.order(customer=f"{name}@example.org", **order)
        return desk.receive(text.format(made), sender=f"{name}@example.org")

    person = Intent.objects.get(key="wants_human").pk
    rule = Rule.objects.create(name="Trade", phrases="wholesale", intent_id=person)
    trade = asks("t", "Our wholesale order {} arrived broken, I want my money back")
    kept, edited, rejected = (asks(n, "{} arrived broken, I want my money back") for n in "abc")
    cancel = asks("d", "Please cancel order {}", status="processing")
    status = asks("e", "Where is my order {}?", status="processing")
    caught = asks("f", "{} arrived broken in Narnia, I want my money back")
    [action] = edited.proposal.live_actions()
    less = [("refund_order", action.arguments | {"amount": "30", "items": None})]
    desk.supervisor.edit(edited.proposal, calls=less, reply="We will refund $30.00.")
    desk.supervisor.reject(rejected.proposal, "Third time this month.")
    for each in (kept, edited, cancel, status, caught):
        desk.supervisor.approve(each.proposal)

    typed = {"orders-cancel_statuses": ["pending"], "rule-phrases": "Narnia", "rule-intent": person}
    done, reruns = what_if(desk, path_order_status="person", rules_off=[rule.pk], **typed)

    chats = (kept, edited, rejected, status, caught, trade)
    assert [reruns[each.run.pk].verdict for each in chats] == [
        *(Verdict.APPROVED, Verdict.DIFFERENT, Verdict.REJECTED),
        *(Verdict.HANDED_OVER, Verdict.HANDED_OVER, Verdict.DIFFERENT),
    ]
    assert summaries(reruns[cancel.run.pk].then)
    assert not summaries(reruns[cancel.run.pk].now)
    cut = reruns[edited.run.pk]
    assert cut.is_as_then
    assert ("80.00" in cut.then["reply"], cut.decided["decision"]) == (True, "edited")
    page = desk.supervisor.sees(done.get_absolute_url())
    places = [page.index(f'"rerun-{reruns[each.run.pk].pk}"') for each in (edited, status, kept)]
    assert places == sorted(places)
    assert "Third time this month." in page
    assert "We will refund $30.00." in page


def test_what_the_record_lacks_is_never_made_up_and_the_cap_holds(desk, model):
    def asks(text):
        model.will(say("Let me see."))
        return desk.receive(text, route="agent").run

    desk.product(code="TEE", name="Shirt", variants=SIZES)
    old = desk.order(placed_at=timezone.now() - timedelta(9))
    newest = [desk.order() for _ in range(noting.MOST_ORDERS)][-1]
    capped, down, product, order, known = map(asks, ["One", "Two", "Three", "Four", "Five"])
    desk.supervisor.refund(newest, "80")
    configure(input_price=20)
    model.will(refund(newest, "80"), say("Sorry about that."))
    model.will(call("get_order", order_number=old.number), call("find_products", query="shirt"))
    model.will(Raw({"error": {"message": "Down."}}, status=400))
    dear = {"prompt_tokens": 50_000, "completion_tokens": 1}
    model.will(Raw({"choices": [{"message": call("find_orders")}], "usage": dear}))

    done, reruns = what_if(desk, most_cost="0.5")

    assert summaries(reruns[known.pk].now) == [f"Refund $80.00 on order {newest}"]
    assert reruns[order.pk].unanswered == f"get_order {json.dumps({'order_number': old.number})}"
    assert reruns[product.pk].unanswered.startswith("find_products")
    assert "The model failed" in reruns[down.pk].reason
    assert {reruns[run.pk].verdict for run in (order, product, down)} == {Verdict.CANNOT_TELL}
    assert (done.status, reruns[capped.pk].verdict) == ("capped", None)
    assert "cap of $0.50" in desk.supervisor.sees(done.get_absolute_url())


def test_cancelling_from_its_page_ends_a_model_call_and_keeps_the_results_so_far(desk, model):
    has_ended, supervisor = threading.Event(), desk.supervisor

    def cancel_and_hang(request):
        supervisor.clicks(f"{WhatIf.objects.get(status='running').get_absolute_url()}cancel/")
        connection.close()
        has_ended.wait(PATIENCE)
        return say("Too late.")

    model.will(say("Hello."), cancel_and_hang)
    by_loop = desk.receive("Which kettle is best?", "omar@example.org", route="agent").run
    by_workflow = desk.receive(f"Where is my order {desk.order()}?").run

    ended, reruns = what_if(desk)
    has_ended.set()

    assert ended.status == "cancelled"
    assert reruns[by_workflow.pk].verdict == Verdict.UNCHANGED
    assert reruns[by_loop.pk].verdict is None
    assert "1 / 2" in supervisor.sees(ended.get_absolute_url())
