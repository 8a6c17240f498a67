"""Small cases to test the engine with."""

from agent.evaluation import control
from agent.evaluation.format import Case
from agent.models import Evaluation
from tests.support.desk import CUSTOMER

BROKEN = "Order 1001 arrived broken, I want my money back"
REFUND = {"tool": "refund_order", "arguments": {"order_number": "1001", "amount": "80"}}


def order(number="1001", **fields):
    return {
        "number": number,
        "customer_email": CUSTOMER,
        "status": "delivered",
        "currency": "USD",
        "total": "80.00",
        "delivered_at": "3 days ago",
        "lines": [{"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": "80.00"}],
        **fields,
    }


def turn(says=BROKEN, route="auto", **expect):
    return {"says": says, "route": route, "expect": expect}


def case(*turns, **fields):
    labels = {"title": "A case", "kind": "normal", "language": "en"}
    shop = {"customers": [{"email": CUSTOMER}], "orders": [order()]}
    return Case.model_validate({**labels, **shop, "turns": turns, **fields})


def by_workflow(**fields):
    return case(turn(path="workflow", actions=[REFUND]), **fields)


def by_loop(**expect):
    return case(turn(route="agent", **expect))


def evaluate(desk, cases, **options):
    evaluation = control.start(desk.supervisor.user, cases, **options)
    desk.work()
    return Evaluation.objects.get(pk=evaluation.pk)
