"""The life of an evaluation or a what-if: taken up once, paid for, and ended however it ends."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts import audit
from accounts.models import User
from agent.evaluation import sandbox
from agent.models.evaluations import Experiment, ExperimentQuerySet
from infrastructure import doorbell, leases
from infrastructure.languages import in_english

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Experiment)
Status = Experiment.Status
PROCESS_DIED = gettext_noop("The process that was running it stopped.")


@dataclass(frozen=True)
class Bench:
    """What the work has at hand."""

    lease: leases.Lease
    budget: sandbox.Budget
    is_wanted: Callable[[], bool]

    def opened(self, overrides: sandbox.Overrides) -> AbstractContextManager[sandbox.Sandbox]:
        return sandbox.opened(overrides, self.budget, self.is_wanted)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """For a result, which is saved with the spending so far, unless the work has been ended."""
        with self.lease.fenced(cost=self.budget.cost, tokens=self.budget.tokens):
            yield


@dataclass(frozen=True)
class Kind(Generic[Row]):
    model: type[Row]
    task: str
    endings: dict[str, str]
    """The audit log's event for each."""
    tidy: Callable[[int], object] = lambda pk: None

    @property
    def _rows(self) -> ExperimentQuerySet:
        return ExperimentQuerySet(self.model)

    def ring(self, pk: int) -> None:
        doorbell.ring(self.task, pk)

    @in_english()
    def conduct(self, pk: int, work: Callable[[Row, Bench], Any]) -> None:
        """It is never taken up a second time: half of it on other settings would prove nothing."""
        row = self._rows.live().filter(pk=pk)
        with leases.claim(row.filter(epoch=0), status=Status.RUNNING) as lease:
            if lease is None or (experiment := row.first()) is None:
                return
            budget = sandbox.Budget(experiment.most_cost, experiment.most_tokens)
            status, reason = Status.INTERRUPTED, PROCESS_DIED
            try:
                work(experiment, Bench(lease, budget, row.exists))
                status, reason = Status.DONE, ""
            except sandbox.Capped as capped:
                status, reason = Status.CAPPED, str(capped)
            except sandbox.Died:
                logger.error("The sandbox of %s has died", experiment)
            except sandbox.Cancelled:
                pass  # Whoever cancelled it has ended it.
            except KeyboardInterrupt:
                status, reason = Status.CANCELLED, ""
            finally:
                self._rows.filter(pk=pk).update(cost=budget.cost, tokens=budget.tokens)
                self.end(pk, status, reason)

    @transaction.atomic
    def end(self, pk: int, status: str, reason: str = "", actor: User | None = None) -> bool:
        """Whoever is running it is fenced out. What it has found so far stays."""
        fields = {"status": status, "reason": reason, "ended_at": timezone.now(), **leases.let_go()}
        if not self._rows.live().filter(pk=pk).update(**fields):
            return False
        self.tidy(pk)
        audit.record(actor, self.endings[status], self.model(pk=pk))
        return True

    def notice_deaths(self) -> None:
        for pk in self._rows.abandoned().values_list("pk", flat=True):
            self.end(pk, Status.INTERRUPTED, PROCESS_DIED)

    def sweep(self) -> None:
        self.notice_deaths()
        for pk in self._rows.filter(status=Status.QUEUED).take_due():
            self.ring(pk)
