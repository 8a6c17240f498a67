"""One person asks to cancel one order, by each of the five ways in."""

import pytest
from django.urls import reverse

from accounts.models import AuditEntry
from agent.models import Action, Run
from tests.support.model import call, say
from tests.support.outside_assistant import OutsideAssistant

TOOL = "cancel_order"


def arguments(order):
    return {"order_number": order.number, "reason": "Ordered twice"}


def the_loop(desk, order, model):
    model.will(call(TOOL, **arguments(order)), say("That is all."))
    desk.agent.clicks(reverse("make_request"), {"instruction": f"Cancel {order}"})
    return model.results()[-1].get("cause", "")


def a_workflow(desk, order, model):
    with desk.paused():
        chat = desk.receive(f"Please cancel order {order}")
        # A customer's run has the assistant's rights, and the assistant has no buttons or keys.
        Run.objects.update(actor=desk.agent.user)
    return chat.run.steps.get(name=TOOL).answered.get("cause", "")


def a_button(desk, order, model):
    url, typed = reverse("order_button", args=[order.pk, TOOL]), {"call-reason": "Ordered twice"}
    preview = desk.agent.clicks(url, typed)
    if "shown" in preview.context:
        desk.agent.clicks(url, typed | {"shown": preview.context["shown"]})
    return "".join(preview.context["form"].non_field_errors())


def rest(desk, order, model):
    body = {"tool": TOOL, "arguments": arguments(order)}
    return desk.agent.api().post("/api/v1/proposals/", body).json().get("detail", "")


def mcp(desk, order, model):
    return OutsideAssistant(desk.agent).call(TOOL, **arguments(order)).get("cause", "")


@pytest.mark.parametrize("way_in", [the_loop, a_workflow, a_button, rest, mcp])
@pytest.mark.parametrize(
    ("may_ask", "status", "code", "cause"),
    [
        (True, "processing", None, ""),
        (False, "processing", "not_allowed", "The Agent role may not ask for “Cancel an order”."),
        (True, "shipped", "wrong_status", "Order ORD1001 is shipped, so it cannot be cancelled."),
    ],
    ids=["allowed", "refused by role", "refused by policy"],
)
def test_every_way_in_gets_the_same_verdict_and_audit_entry(
    desk, model, way_in, may_ask, status, code, cause
):
    order = desk.order(status=status)
    desk.set_rights("agent", ask=frozenset({"get_order", *[TOOL] * may_ask}))

    assert way_in(desk, order, model) == cause

    entries = AuditEntry.objects.filter(event__startswith="tool.", facts__tool=TOOL)
    facts = {"tool": TOOL, "role": "agent"} | ({"code": code} if code else {})
    expected = (desk.agent.pk, "tool.refused" if code else "tool.allowed", facts)
    assert entries
    for entry in entries:  # A button is checked twice: for its preview, and at the click.
        assert bool(entry.facts.pop("api_key", None)) == (way_in in (rest, mcp))
        assert (entry.actor_id, entry.event, entry.facts) == expected
    waiting = Action.objects.filter(proposal__status="pending", proposal__requester=desk.agent.pk)
    assert list(waiting.values_list("tool", "order")) == ([] if code else [(TOOL, order.pk)])
