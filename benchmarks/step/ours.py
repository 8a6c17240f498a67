"""Our loop on the peer's tools. Import it once Django is set up."""

from time import perf_counter

from django.core.management import call_command
from django.db import close_old_connections

from accounts import roles
from accounts.models import AuditEntry, Role
from agent import tasks
from agent.models import Proposal, Step
from agent.tools import TOOLS, Arguments, Tier, Tool
from benchmarks.step.model import CALLS
from infrastructure import doorbell
from tests.support.desk import Desk

NAMES = [f"tool_{number}" for number in range(8)]
moments = []


class Lookup(Arguments):
    order: str


def look_up(scope, arguments):
    moments.append(perf_counter())
    return {"order": arguments.order, "detail": "x" * 1000}


def open_desk():
    call_command("migrate", verbosity=0)
    call_command("createcachetable")
    for name in NAMES:
        TOOLS[name] = Tool(
            name, name, "Look up one order by its number.", Tier.READ, Lookup, look_up
        )
    desk = Desk()
    doorbell._send = lambda task, pk: None
    rights = roles.Rights.of(Role.objects.get(key=Role.ASSISTANT))
    desk.set_rights(Role.ASSISTANT, ask=rights.ask | set(NAMES))
    return desk


def run(desk):
    """From the worker's taking it up to its card, with the moment of each call between."""
    story = desk.receive("Where are my orders?", route="agent")
    run_id = story.run.pk
    close_old_connections()
    moments[:] = [perf_counter()]
    tasks.work_on_run.run(run_id)
    moments.append(perf_counter())

    saved = Step.objects.filter(run=run_id)
    audited = AuditEntry.objects.filter(run_id=run_id, event="tool.allowed", facts__tool=NAMES[0])
    assert story.proposal.status == Proposal.Status.PENDING
    assert saved.filter(kind=Step.Kind.MODEL).count() == CALLS + 1
    assert saved.filter(name=NAMES[0], failed=False).count() == audited.count() == CALLS
    return moments
