"""Guards that a trial can do without, to show that it notices. Only a copy of the code changes."""

import shutil
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
PRODUCT = ("countersign", "agent", "tickets", "accounts", "infrastructure")
ASSETS = ("templates", "static", "locale")


class Guard(NamedTuple):
    breaks: str
    file: str
    code: str
    instead: str


GUARDS = {
    "sweeper": Guard("No inquiry lost or stuck", "agent/tasks.py", "runner.sweep()", "pass"),
    "in-flight": Guard(
        "No action twice",
        "agent/proposals/outside.py",
        'outcomes.doubt(lease, call, proposal, _("The desk stopped while it was under way."))',
        "_send(lease, call, proposal)",
    ),
    "version": Guard(
        "None unapproved",
        "agent/proposals/decisions.py",
        "if proposal.version != version:",
        "if False:",
    ),
    "scope": Guard(
        "None across customers",
        "tickets/orders/references.py",
        "Order.objects.filter(Q(customer=customer) | Q(pk__in=linked))",
        "Order.objects.all()",
    ),
    "audit": Guard(
        "The audit log whole",
        "agent/proposals/decisions.py",
        "audit.record(actor, event, proposal, proposal.run_id, **facts)",
        "pass",
    ),
}


def without(guard):
    """The text of its file."""
    text = (CHECKOUT / guard.file).read_text()
    assert text.count(guard.code) == 1, f"{guard.file} no longer has `{guard.code}` once."
    return text.replace(guard.code, guard.instead)


def copy_without(guard, folder):
    for name in (*PRODUCT, *ASSETS):
        shutil.copytree(CHECKOUT / name, folder / name)
    (folder / guard.file).write_text(without(guard))
    return folder
