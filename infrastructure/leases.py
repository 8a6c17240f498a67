"""Work is a row. A worker holds it by a short lease, and is fenced out once that has passed on."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from django.db import close_old_connections, models, transaction
from django.db.models import F, Q
from django.utils import timezone

from infrastructure import writes

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=4)
RENEW_SECONDS = 1
RING_AGAIN = timedelta(seconds=2)
SWEEP_BATCH = 250

Found = Mapping[str, Any]
"""A row's `id` and `epoch`, and whatever else must not have changed since it was read."""


def after_grace() -> datetime:
    return timezone.now() + RING_AGAIN


def let_go() -> dict[str, Any]:
    """The update that frees a row and fences out whoever holds it."""
    return {"held_until": timezone.now(), "epoch": F("epoch") + 1}


class DueQuerySet(models.QuerySet[Any]):
    def take_due(self) -> list[int]:
        """The rows to ring for. They are put off, so that a backlog is not rung for each sweep."""
        due = self.filter(due_at__lte=timezone.now()).order_by("due_at")
        ids = list(due.values_list("pk", flat=True)[:SWEEP_BATCH])
        if ids:
            # Waiting for a lock would let one slow worker hold up, or deadlock, every sweep.
            free = due.select_for_update(skip_locked=True, no_key=True, of=["self"])
            with transaction.atomic():
                ids = list(free.filter(pk__in=ids).values_list("pk", flat=True))
                self.filter(pk__in=ids).update(due_at=after_grace())
        return ids


class LeasedQuerySet(DueQuerySet):
    def unheld(self) -> Self:
        return self.filter(held_until__lte=timezone.now())


class Leased(models.Model):
    epoch = models.PositiveIntegerField(default=0)
    held_until = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=after_grace)

    class Meta:
        abstract = True


class LeaseLost(Exception):
    pass


@dataclass(frozen=True)
class Lease:
    model: type[Leased]
    pk: int
    epoch: int

    def save(self, *new: models.Model, **fields: Any) -> None:
        """Update the row and insert the new ones with it, or raise LeaseLost.

        That also locks the row until the transaction ends.
        """
        held = {self.model._meta.pk.name: self.pk, "epoch": self.epoch}
        changes = {"held_until": timezone.now() + LEASE, **fields}
        if not writes.update_where(self.model, held, changes, inserting=new):
            raise LeaseLost

    def release(self, **fields: Any) -> None:
        self.save(held_until=timezone.now(), epoch=self.epoch + 1, **fields)

    @contextmanager
    def fenced(self, **fields: Any) -> Iterator[None]:
        with transaction.atomic():
            self.save(**fields)
            yield


def claim(row: LeasedQuerySet, **fields: Any) -> AbstractContextManager[Lease | None]:
    """Hold the one row in `row` for the length of the block; None if it is not to be had."""

    def update(found: Found, changes: dict[str, Any]) -> int:
        return row.unheld().filter(**found).update(**changes)

    return _held(row.model, row.unheld().values("id", "epoch").first(), update, fields)


def claim_loaded(row: Leased, **fields: Any) -> AbstractContextManager[Lease | None]:
    """The same without building SQL, for a row read unheld, if its `fields` are still as read."""

    def update(found: Found, changes: dict[str, Any]) -> int:
        if is_ours := writes.update_where(type(row), found, changes):
            vars(row).update(changes)
        return is_ours

    found = {name: getattr(row, name) for name in ("id", "epoch", "held_until", *fields)}
    return _held(type(row), found, update, fields)


@contextmanager
def _held(
    model: type[Leased],
    found: Found | None,
    update: Callable[[Found, dict[str, Any]], int],
    fields: dict[str, Any],
) -> Iterator[Lease | None]:
    # If it is ours, it is only late. To start it again would add to the load that made it so.
    if found is None or _keeper.renews(Lease(model, found["id"], found["epoch"])):
        yield None
        return
    lease = Lease(model, found["id"], found["epoch"] + 1)
    if not update(found, {"epoch": lease.epoch, "held_until": timezone.now() + LEASE, **fields}):
        yield None
        return
    _keeper.held.add(lease)
    _keeper.start_once()
    try:
        yield lease
    except LeaseLost:
        logger.info("%s has passed on", lease)
    finally:
        _keeper.held.discard(lease)


def release_all() -> None:
    """At shutdown: let another process continue at once."""
    _keeper.update_all(**let_go())


class _Keeper(threading.Thread):
    """Renews all of this process's leases, so that they can be short and outlast a long call."""

    def __init__(self) -> None:
        super().__init__(name="leases", daemon=True)
        self.held: set[Lease] = set()
        self._starting = threading.Lock()

    def start_once(self) -> None:
        with self._starting:
            if not self.is_alive():
                self.start()

    def renews(self, lease: Lease) -> bool:
        return self.is_alive() and lease in self.held

    def run(self) -> None:
        while True:
            time.sleep(RENEW_SECONDS)
            try:
                self.update_all(held_until=timezone.now() + LEASE)
            except Exception:  # Of any kind, since a thread cannot be started twice.
                logger.exception("Leases could not be renewed")
            close_old_connections()

    def update_all(self, **fields: Any) -> None:
        """One statement a table, since on a busy SQLite each must queue for the lock."""
        groups: dict[tuple[type[Leased], int], list[int]] = defaultdict(list)
        for lease in self.held.copy():
            groups[lease.model, lease.epoch].append(lease.pk)
        ours: dict[type[Leased], Q] = defaultdict(Q)
        for (model, epoch), ids in groups.items():
            ours[model] |= Q(pk__in=ids, epoch=epoch)
        for model, rows in ours.items():
            model._base_manager.filter(rows).update(**fields)


_keeper = _Keeper()
