"""For jobs, inside the sandbox: its two people, and its stand-in for workers."""

from accounts.models import User
from agent.evaluation.sandbox import copying
from agent.models import Proposal, Run
from agent.proposals import execution
from agent.runs import runner


def admin() -> User:
    return User.objects.get(email=copying.ADMIN)


def supervisor() -> User:
    return User.objects.get(email=copying.SUPERVISOR)


def work() -> None:
    """Carry out the approved cards, and then every queued run."""
    for card in Proposal.objects.filter(status=Proposal.Status.EXECUTING):
        execution.execute(card.pk)
    while run := Run.objects.filter(status=Run.Status.QUEUED).order_by("pk").first():
        runner.work_on(run.pk)
