"""Fixtures for the tests that start processes. Such a test fails if one logs a traceback."""

import pytest

from tests.support import stacks
from tests.support.processes import Command
from tests.support.server import new_server


@pytest.fixture
def command(tmp_path):
    with Command(tmp_path) as command:
        yield command
        assert "Traceback" not in command.log, command.log


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A stack to copy, since migrating takes longer than most of these tests."""
    with new_server(tmp_path_factory.mktemp("migrated"), stacks.available()[-1]) as server:
        server.command.output("verify_audit")
        yield server.stack


@pytest.fixture
def server(request, tmp_path, migrated):
    like = None if request.node.get_closest_marker("unmigrated") else migrated
    with new_server(tmp_path, type(migrated), like) as server:
        yield server
        if not request.node.get_closest_marker("logs_tracebacks"):
            assert "Traceback" not in server.command.log, server.command.log
