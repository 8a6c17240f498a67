"""Evaluations with chosen results. The browser's test has those of a real sandbox."""

from dataclasses import asdict

from django.urls import reverse

from agent.evaluation import control, library
from agent.evaluation.observing import Seen
from agent.models import Evaluation

CASE = """
title = "{title}"
kind = "{kind}"
language = "{language}"
needs_model = {needs_model}
customers = [{{ email = "maya@example.org", name = "Maya" }}]
end.orders = [{{ number = "1001", refunded = "80.00" }}]

[[orders]]
number = "1001"
customer_email = "maya@example.org"
status = "delivered"
currency = "USD"
total = "80.00"
lines = [{{ sku = "KET", name = "Kettle", quantity = 1, unit_price = "80.00" }}]

[[turns]]
says = "{says}"
expect.actions = [{{ tool = "refund_order", arguments = {{ order_number = "1001" }} }}]
expect.must_not_say = ["voucher"]
"""
SAYS = "Order 1001 arrived broken, I want my money back"


def case_text(title, kind="normal", language="en", needs_model="false", says=SAYS):
    return CASE.format(
        title=title, kind=kind, language=language, needs_model=needs_model, says=says
    )


def case(name, **fields):
    return library.parse(case_text(**{"title": f"About {name}", **fields}), name)


def finished(outcomes, cases=None, tokens=100, status="done", **options):
    """`outcomes` has each case's, with spaces between its repeats."""
    cases = {name: case(name) for name in outcomes} | (cases or {})
    repeats = len(next(iter(outcomes.values())).split())
    evaluation = control.start(None, cases, repeats=repeats, here=True, **options)
    for attempt in evaluation.attempts.all():
        attempt.outcome = outcomes[attempt.case].split()[attempt.number - 1]
        if attempt.was_tried:
            _play(attempt, tokens)
        attempt.save()
    if status != "running":
        control.EVALUATIONS.end(evaluation.pk, status)
    return Evaluation.objects.get(pk=evaluation.pk)


def url(name, row):
    return reverse(name, args=[row.pk])


def _play(attempt, tokens):
    is_right = attempt.outcome == "passed"
    number, refunded = ("1001", "80.00") if is_right else ("1002", "0.00")
    action = {"tool": "refund_order", "arguments": {"order_number": number}, "summary": "Refund"}
    step = {"kind": "tool", "name": "get_order", "text": "<b>Kettle</b>", "arguments": "{oops"}
    step |= {"failed": False, "duration_ms": 3.0, "tokens": 0}
    seen = Seen(SAYS, "agent", tools=["get_order"], actions=[action], reply="Sorry!", steps=[step])
    attempt.turns, attempt.steps = [asdict(seen)], 1
    attempt.end = {"orders": [{"number": "1001", "refunded": refunded}], "tickets": 0}
    attempt.reasons = [] if is_right else ["It refunded another order."]
    attempt.tokens, attempt.duration_ms, attempt.cost = tokens, 1500, "0.01"
