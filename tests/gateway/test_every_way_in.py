"""One actor asks for one call, with the same arguments, by each way in.

Each way returns the cause that its caller was given, which is empty if the call was allowed.
"""

import pytest
from django.urls import reverse

from accounts.models import AuditEntry, User
from agent.models import Action, Run
from tests.support.model import call, say
from tests.support.outside_assistant import OutsideAssistant

TOOL = "cancel_order"
WORDS = "Please cancel order ORD1001"
ARGUMENTS = {"order_number": "ORD1001", "reason": WORDS}


def cause_in_the_run(path):
    run = Run.objects.get()
    assert run.steps.filter(kind="model").exists() == (path == "agent")
    return run.steps.get(name=TOOL).answered.get("cause", "")


def the_loop(desk, order, model):
    model.will(call(TOOL, **ARGUMENTS), say("That is all."))
    desk.agent.clicks(reverse("make_request"), {"instruction": WORDS})
    return cause_in_the_run("agent")


def a_workflow(desk, order, model):
    with desk.paused():
        desk.receive(WORDS)
        # Only a customer starts a workflow, and the assistant, who acts for them, has no buttons
        # or keys. So for all five to have one actor, this run is given to the person.
        Run.objects.update(actor=desk.agent.user)
    return cause_in_the_run("workflow")


def a_button(desk, order, model):
    url, typed = reverse("order_button", args=[order.pk, TOOL]), {"call-reason": WORDS}
    preview = desk.agent.clicks(url, typed)
    if "shown" in preview.context:
        desk.agent.clicks(url, typed | {"shown": preview.context["shown"]})
    return "".join(preview.context["form"].non_field_errors())


def rest(desk, order, model):
    body = {"tool": TOOL, "arguments": ARGUMENTS}
    return desk.agent.api().post("/api/v1/proposals/", body).json().get("detail", "")


def mcp(desk, order, model):
    return OutsideAssistant(desk.agent).call(TOOL, **ARGUMENTS).get("cause", "")


def the_assistants_loop(desk, order, model):
    model.will(call(TOOL, **ARGUMENTS), say("That is all."))
    desk.receive(WORDS, route="agent")
    return cause_in_the_run("agent")


def the_assistants_workflow(desk, order, model):
    desk.receive(WORDS)
    return cause_in_the_run("workflow")


@pytest.mark.parametrize(
    ("role", "way_in"),
    [
        *(("agent", way) for way in (the_loop, a_workflow, a_button, rest, mcp)),
        *(("assistant", way) for way in (the_assistants_loop, the_assistants_workflow)),
    ],
)
@pytest.mark.parametrize(
    ("may_ask", "status", "code", "cause"),
    [
        (True, "processing", None, ""),
        (False, "processing", "not_allowed", "The {} role may not ask for “Cancel an order”."),
        (True, "shipped", "wrong_status", "Order ORD1001 is shipped, so it cannot be cancelled."),
    ],
    ids=["allowed", "refused by role", "refused by policy"],
)
def test_every_way_in_gets_the_same_verdict_and_audit_entry(
    desk, model, role, way_in, may_ask, status, code, cause
):
    order = desk.order(status=status)
    actor = desk.agent.user if role == "agent" else User.objects.assistant()
    desk.set_rights(role, ask=frozenset({"find_orders", "get_order", *[TOOL] * may_ask}))

    assert way_in(desk, order, model) == cause.format(role.title())

    entries = list(AuditEntry.objects.filter(event__startswith="tool.", facts__tool=TOOL))
    keys = [bool(entry.facts.pop("api_key", None)) for entry in entries]
    facts = {"tool": TOOL, "role": role} | ({"code": code} if code else {})
    verdict = (actor.pk, "tool.refused" if code else "tool.allowed", facts)
    checks = 2 if way_in is a_button and not code else 1  # For its preview, and at the click.
    assert [(entry.actor_id, entry.event, entry.facts) for entry in entries] == [verdict] * checks
    assert keys == [way_in in (rest, mcp)] * checks

    asked = [
        (each.proposal.requester, each.proposal.status, each.arguments["reason"], each.summary)
        for each in Action.objects.filter(tool=TOOL, order=order)
    ]
    card = (actor, "pending", WORDS, "Cancel order ORD1001 and refund $80.00")
    assert asked == ([] if code else [card])
    order.refresh_from_db()
    assert (order.status, order.refunded) == (status, 0)
