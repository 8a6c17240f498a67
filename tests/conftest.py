from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import time_machine
from django.contrib.contenttypes.management import create_contenttypes
from django.core.cache import cache
from django.db.backends.postgresql.operations import DatabaseOperations
from django.db.models.signals import post_migrate
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from hypothesis.internal.conjecture import providers

from agent.autopilot import deciding
from agent.models.summaries import Recount
from agent.providers import transport
from infrastructure import doorbell, leases, rates
from tests.support.desk import Desk
from tests.support.model import ScriptedModel

MAIN = ("test_story", "test_exactly_once", "test_real_model")
MIDDAY = datetime(2030, 6, 12, 12, tzinfo=UTC)

# The desk uses neither, and Django would make them again after every test.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
post_migrate.disconnect(create_contenttypes)

# On import, since a test takes its settings when it is defined. The parent is named because
# Hypothesis starts from another profile where CI is set.
hypothesis_settings.register_profile(
    "repeatable",
    hypothesis_settings.get_profile("default"),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def examples_whatever_ran_before():
    """Even with a seed, Hypothesis draws on the literals of whichever modules have been loaded."""
    with patch.object(providers, "_get_local_constants", providers.Constants):
        yield


@pytest.fixture
def desk(transactional_db, monkeypatch, settings, tmp_path):
    """Transactions really commit, because so much here depends on what is committed when."""
    settings.DATA_DIR = tmp_path
    cache.clear()
    desk = Desk()
    monkeypatch.setattr(doorbell, "_send", lambda task, pk: desk.rung.append((task, pk)))
    # Time passes only when the story says so, and no thread outlives the test's database.
    monkeypatch.setattr(leases._keeper, "start_once", lambda: None)
    return desk


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that were waited between tries of a model call. None of them really pass."""
    waited = []
    monkeypatch.setattr(transport, "sleep", waited.append)
    return waited


@pytest.fixture(autouse=True)
def draws(monkeypatch):
    """Autopilot's next draws for a sample, from 0 to 99. After them, no card is drawn."""
    coming = []
    monkeypatch.setattr(deciding, "randbelow", lambda top: coming.pop(0) if coming else top - 1)
    return coming


@pytest.fixture(autouse=True)
def rate_clock(monkeypatch):
    """No new period of a rate limit begins until a test moves `now` on."""
    clock = SimpleNamespace(now=0, time=lambda: clock.now)
    monkeypatch.setattr(rates, "time", clock)
    return clock


@pytest.fixture
def midday():
    """For a story that must not run into another day."""
    with time_machine.travel(MIDDAY):
        yield


@pytest.fixture
def stopped_clock():
    """For a story that counts seconds. They pass only by this clock's `shift`."""
    with time_machine.travel(MIDDAY, tick=False) as clock:
        yield clock


@pytest.fixture
def model_server():
    server = ScriptedModel()
    yield server
    server.stop()


@pytest.fixture
def model(model_server, settings):
    """Connects the in-process desk to a scripted model."""
    settings.MODEL, settings.MODEL_BASE_URL = "scripted", model_server.url
    return model_server


@pytest.fixture(scope="session", autouse=True)
def flushing_by_deleting():
    """Truncating makes a new file for every table and index, which takes longer than most tests."""

    def sql_flush(operations, style, tables, **options):
        # Last, because deleting from the others adds to it.
        in_order = sorted(tables, key=lambda table: table == Recount._meta.db_table)
        return ["; ".join(f"DELETE FROM {operations.quote_name(table)}" for table in in_order)]

    with patch.object(DatabaseOperations, "sql_flush", sql_flush):
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` takes the main stories through Chromium and real processes, and CI the rest."""
    for item in items:
        is_slow = item.path.parent.name in ("browser", "system") and item.path.stem not in MAIN
        if is_slow and not item.get_closest_marker("deployment"):
            item.add_marker("tour")
