from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from agent.evaluation import control
from agent.evaluation.sandbox import Budget, Capped
from agent.models import Evaluation
from agent.providers import spending
from tests.evaluation.samples import by_workflow
from tests.support.desk import refused
from tests.support.providers import configure

pytestmark = pytest.mark.usefixtures("midday")


def test_supervisors_evaluate_one_at_a_time(desk):
    cases = {"refund": by_workflow()}
    with refused("not_allowed"):
        control.start(desk.agent.user, cases)
    first = control.start(desk.supervisor.user, cases)

    with refused("evaluation_under_way"):
        control.start(desk.admin.user, cases)
    with refused("not_allowed"):
        control.cancel(desk.agent.user, first)
    control.cancel(desk.admin.user, first)
    desk.work()

    assert first.attempts.get().outcome == "not_run"
    assert control.start(desk.admin.user, cases).is_live


def test_an_evaluation_whose_process_died_is_interrupted(desk):
    evaluation = control.start(None, {"refund": by_workflow()}, here=True)
    control.EVALUATIONS.sweep()
    assert Evaluation.objects.get().status == "running"

    Evaluation.objects.update(held_until=timezone.now() - timedelta(seconds=16))
    control.EVALUATIONS.sweep()

    assert Evaluation.objects.get().status == "interrupted"
    assert evaluation.attempts.get().outcome == "not_run"
    assert not desk.rung


def test_pass_k_is_the_chance_that_k_attempts_all_pass(desk):
    evaluation = control.start(None, dict.fromkeys("abc", by_workflow()), repeats=3)
    evaluation.attempts.update(outcome="passed")
    evaluation.attempts.filter(case="b", number=2).update(outcome="failed")
    evaluation.attempts.filter(case="c").update(outcome="not_run")

    assert [evaluation.pass_rate(k) for k in (1, 2, 3)] == pytest.approx([5 / 6, 2 / 3, 1 / 2])


def test_calls_made_side_by_side_cannot_slip_under_the_cap(desk):
    budget = Budget(Decimal(1), 1000)
    budget.allow("first", Decimal("0.6"), 1)

    with pytest.raises(Capped, match=r"cap of \$1\.00"):
        budget.allow("second", Decimal("0.6"), 1)
    budget.settle("first", Decimal("0.1"), 1)
    budget.allow("second", Decimal("0.6"), 1)
    budget.close()

    assert budget.cost == spending.today() == Decimal("0.7")


def test_the_last_fifth_of_the_daily_cap_is_kept_for_customers(desk):
    configure(daily_cap=10)
    budget = Budget(Decimal(100), 1000)
    budget.allow("first", Decimal(8), 1)
    budget.settle("first", Decimal(8), 1)

    with pytest.raises(Capped, match="kept for customers"):
        budget.allow("second", Decimal("0.01"), 1)
    assert spending.today() == 8
