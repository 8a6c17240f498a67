"""What is read for the opening prompt is saved in one write, before the model sees any of it."""

from django.utils import timezone

from accounts.models import AuditEntry
from agent.loop import prefetch
from agent.models import Run, Step
from agent.runs import runner
from infrastructure import leases, turns
from tests.support.model import say
from tests.support.shop import APRON, add_aprons

READS = ["find_orders", "search_knowledge", "get_order"]


def on_record():
    steps = Step.objects.filter(kind="tool").order_by("number").values_list("name", flat=True)
    allowed = AuditEntry.objects.filter(event="tool.allowed").order_by("pk")
    return list(steps), [entry.facts["tool"] for entry in allowed]


def test_each_read_is_a_step_with_its_audit_entry(desk, model):
    model.will(say("Let me see."))

    chat = desk.receive(f"What about {desk.order()}?", route="agent")

    assert on_record() == (READS, READS)
    numbers = [step.number for step in chat.run.steps.all()]
    assert numbers == list(range(1, len(numbers) + 1))


def test_many_reads_get_their_ids_in_the_order_that_they_were_made(desk, model):
    add_aprons(desk)
    orders = [desk.order("30.00", lines=[APRON]) for _ in range(3)]
    model.will(say("Let me see."))

    desk.receive(
        "Is there another size of the apron in {}, {} or {}?".format(*orders), route="agent"
    )

    steps, entries = on_record()
    assert entries == steps == [*READS, "get_order", "get_order", "find_products"]
    assert list(Step.objects.order_by("pk")) == list(Step.objects.order_by("number"))


def test_the_reads_before_an_error_are_kept(desk, model, monkeypatch):
    monkeypatch.setattr(prefetch, "_products", lambda *given: 1 / 0)

    chat = desk.receive(f"What about {desk.order()}?", route="agent")

    assert (chat.run.stop_reason, on_record()) == ("crashed", (READS, READS))


def test_a_worker_that_has_lost_its_lease_saves_none_and_asks_no_model(desk, model, monkeypatch):
    def taken_over(*given):
        Run.objects.update(**leases.let_go())
        return []

    monkeypatch.setattr(prefetch, "_products", taken_over)

    desk.receive(f"What about {desk.order()}?", route="agent")

    assert (on_record(), model.requests) == (([], []), [])


def test_a_run_that_is_in_line_here_is_not_rung_for_again(desk, monkeypatch):
    due = {"actor": desk.admin.user, "trigger": "request", "due_at": timezone.now()}
    in_line, lost, rung = Run.objects.create(**due), Run.objects.create(**due), []
    monkeypatch.setitem(turns._in_line, (runner.work_on, in_line.pk), object())
    monkeypatch.setattr(runner.lifecycle, "ring", rung.append)

    runner.sweep()

    assert rung == [lost.pk]
