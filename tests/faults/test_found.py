"""What trials have found, each in a quick test."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import Mock

import psycopg_pool.pool
import pytest
from django.db import InterfaceError, connection, transaction
from django.utils import timezone

from agent.models import Run
from infrastructure import leases
from tests.support.waiting import PATIENCE

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL.")


def due_run(desk, **fields):
    return Run.objects.create(
        actor=desk.admin.user, trigger="request", due_at=timezone.now(), **fields
    )


def test_a_process_that_is_late_to_renew_a_lease_does_not_take_it_from_itself(desk, monkeypatch):
    monkeypatch.setattr(leases._keeper, "is_alive", lambda: True)
    row = Run.objects.filter(pk=due_run(desk).pk)

    with leases.claim(row) as first:
        row.update(held_until=timezone.now())
        with leases.claim(row) as second:
            assert second is None
        first.release()
        with leases.claim(row) as third:
            assert third


def test_leases_of_any_epochs_are_renewed_at_once_and_only_while_ours(
    desk, django_assert_num_queries
):
    *ours, lost = (due_run(desk, epoch=epoch) for epoch in (0, 1, 2, 0))
    later = timezone.now() + 2 * leases.LEASE

    with ExitStack() as held:
        for run in (*ours, lost):
            held.enter_context(leases.claim(Run.objects.filter(pk=run.pk)))
        Run.objects.filter(pk=lost.pk).update(**leases.let_go())
        with django_assert_num_queries(1):
            leases._keeper.update_all(held_until=later)

    assert set(Run.objects.filter(held_until=later)) == set(ours)


def test_leases_go_on_being_renewed_after_an_error_of_the_driver(desk, monkeypatch):
    renewals = Mock(side_effect=[InterfaceError("the cursor is closed"), None, SystemExit])
    monkeypatch.setattr(leases._keeper, "update_all", renewals)
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0)

    with pytest.raises(SystemExit):
        leases._keeper.run()


@on_postgresql
def test_a_sweep_passes_over_a_locked_row_and_comes_back_to_it(desk):
    def sweep():
        try:
            return Run.objects.take_due()
        finally:
            connection.close()

    locked, free = due_run(desk), due_run(desk)

    with ThreadPoolExecutor() as other_worker, transaction.atomic():
        Run.objects.select_for_update().get(pk=locked.pk)
        assert other_worker.submit(sweep).result(PATIENCE) == [free.pk]

    assert locked.pk in Run.objects.take_due()


@on_postgresql
def test_a_pool_full_of_dead_connections_serves_the_next_query_without_a_wait(desk, monkeypatch):
    waits, pool = [], connection.pool
    monkeypatch.setattr(psycopg_pool.pool, "sleep", waits.append)
    connection.close()
    idle = [pool.getconn() for _ in range(6)]
    with connection.cursor() as cursor:
        for each in idle:
            cursor.execute("SELECT pg_terminate_backend(%s, 30000)", [each.info.backend_pid])
    for each in idle:
        pool.putconn(each)
    connection.close()

    assert (Run.objects.count(), waits) == (0, [])
