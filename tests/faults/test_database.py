"""What trials have found, each in a quick test."""

from concurrent.futures import ThreadPoolExecutor

import psycopg_pool.pool
import pytest
from django.db import connection, transaction
from django.utils import timezone

from agent.models import Run
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL.")


def test_a_sweep_passes_over_a_locked_row_and_comes_back_to_it(desk):
    def sweep():
        try:
            return Run.objects.take_due()
        finally:
            connection.close()

    due = {"actor": desk.admin.user, "trigger": "request", "due_at": timezone.now()}
    locked, free = (Run.objects.create(**due) for _ in range(2))

    with ThreadPoolExecutor() as other_worker, transaction.atomic():
        Run.objects.select_for_update().get(pk=locked.pk)
        assert other_worker.submit(sweep).result(PATIENCE) == [free.pk]

    assert locked.pk in Run.objects.take_due()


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
