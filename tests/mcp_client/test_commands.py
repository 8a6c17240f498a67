import json
import subprocess
import sys

import pytest
from django.urls import reverse

from agent.mcp_client import connection, stdio
from agent.models import CustomTool, McpServer
from tests.mcp_client.support import READ, SECRET, Warehouse
from tests.support.waiting import eventually

A_DESK = """
import django
django.setup()
from django.conf import settings
from agent.mcp_client.connection import Request, Visit
from agent.models import McpServer
settings.MCP_SERVERS = {file!r}
server = McpServer(name="Warehouse", is_command=True)
Visit(server, Request("stock", {version!r}, {{}}, None)).make()
"""


@pytest.fixture
def runs(desk, tmp_path):
    """Names a shell script as the server, and returns the fault that its check finds."""
    warehouse = Warehouse(tmp_path)
    warehouse.desk = desk

    def run(script, command="/bin/sh"):
        servers = {"Warehouse": {"command": command, "args": ["-c", script]}}
        (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        warehouse.is_checked()
        return warehouse.row.fault

    run.warehouse = warehouse
    return run


def test_a_command_gets_a_clean_environment_and_leaves_no_process(by_command, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the desk's own")
    by_command.approve("stock", READ)

    answer = json.dumps(by_command.stock())

    allowed = {"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LC_CTYPE"}
    assert set(by_command.calls[0]["variables"]) - allowed == {"TOKEN"}
    assert "Hello" in answer
    assert SECRET not in answer
    assert (len(by_command.noted("processes")), by_command.survivors) == (4, [])


def test_a_frozen_command_ends_with_a_desk_that_is_killed(by_command, tmp_path):
    by_command.will("freeze")
    version = by_command.row.offers.get(name="stock").version
    program = A_DESK.format(file=str(tmp_path / "mcp.json"), version=version)
    with subprocess.Popen([sys.executable, "-c", program]) as killed:
        eventually(lambda: by_command.calls)
        assert len(by_command.survivors) == 2
        killed.kill()

    eventually(lambda: not by_command.survivors)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 7", "ended with status 7"),
        ("exec cat /dev/zero", "more than the limit"),
        ("trap '' TERM; sleep 60", "did not answer within"),
    ],
)
def test_a_broken_command_is_explained_and_ended(runs, monkeypatch, script, cause):
    if "sleep" in script:
        monkeypatch.setattr(connection, "SECONDS", 3)  # The shell must start within it.
    if "exit" not in script:
        monkeypatch.setattr(stdio, "SECONDS_TO_EXIT", 0.2)

    assert cause in runs(f"echo $$ > processes; {script}")
    assert runs.warehouse.survivors == []


def test_a_missing_program_is_explained(runs, tmp_path):
    assert "could not be started: No such file" in runs("", command=str(tmp_path / "absent"))


def test_a_broken_file_is_explained_without_being_quoted(desk, settings, tmp_path):
    settings.MCP_SERVERS = str(tmp_path / "elsewhere.json")
    assert "No such file" in desk.admin.sees(reverse("mcp_client:servers"))
    (tmp_path / "elsewhere.json").write_text(json.dumps({"mcpServers": {"a": {"args": SECRET}}}))

    page = desk.admin.sees(reverse("mcp_client:servers"))

    assert "mcpServers.a.args" in page
    assert SECRET not in page


def test_a_command_that_leaves_the_file_loses_its_tools(by_command, tmp_path):
    by_command.approve("stock", READ)
    (tmp_path / "mcp.json").unlink()

    by_command.is_checked()

    assert not CustomTool.objects.get().is_on
    assert "no longer names" in by_command.page


def test_no_page_names_a_command(desk):
    form = {"name": "Mine", "is_command": "on", "command": "true", "url": "stdio:///bin/true"}
    listed = McpServer.objects.create(name="Warehouse", is_command=True)

    assert "Give an address like" in desk.admin.clicks(reverse("mcp_client:edit"), form).text
    assert desk.admin.clicks(reverse("mcp_client:edit", args=[listed.pk]), form).status_code == 404
    assert McpServer.objects.count() == 1
