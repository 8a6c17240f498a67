import re
import signal
import socket
import stat
from pathlib import Path

import pytest

from tests.support.processes import Command, free_port
from tests.support.rest import fetch


def assert_fails_with(result, cause):
    assert result.returncode != 0
    assert result.stdout == ""
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_a_command_sets_up_an_empty_data_folder_and_writes_nowhere_else(server):
    command = server.command

    link = command.output("create_user", "ana@shop.example", "--role", "admin")

    assert link.startswith("http://127.0.0.1:8000/account/")
    assert len(command.output("create_api_key", "ana@shop.example").split()) == 1
    assert [path.name for path in command.folder.iterdir()] == ["data"]
    assert stat.S_IMODE((command.folder / "data" / "secret_key").stat().st_mode) == 0o600


def test_help_explains_the_commands_of_the_manual_and_no_others(command):
    manual = (Path(__file__).parents[2] / "docs" / "running.md").read_text()
    table = manual.partition("## Commands")[2].partition("## Mail")[0]

    listed = re.findall(r"^  (\w+) +[A-Z]", command.output("--help"), re.MULTILINE)

    assert set(listed) == set(re.findall(r"(?:^\| `|`(?=import_))(\w+)", table, re.MULTILINE))


def test_modules_in_the_current_folder_are_not_imported(server):
    for name in ("accounts", "agent", "tickets"):
        (server.command.folder / f"{name}.py").write_text("raise SystemExit('The wrong one')")

    server.start()

    assert fetch(server.port, "/healthz").status == 200


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trace 7", "There is no run 7"),
        ("create_api_key nobody@shop.example", "No active user"),
        ("create_user not-an-address --role agent", "not an email address"),
        ("create_user ana@shop.example --role king", "invalid choice"),
        ("serve --port 70000", "Cannot listen"),
        ("frobnicate", "Unknown command"),
    ],
)
def test_a_mistake_in_a_command_is_reported_on_standard_error(command, line, cause):
    assert_fails_with(command.run(*line.split()), cause)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COUNTERSIGN_CURRENCY", "DOLLARS"),
        ("COUNTERSIGN_URL", "desk.example"),
        ("COUNTERSIGN_URL", "https://"),
        ("DATABASE_URL", "mysql://127.0.0.1/desk"),
        ("DATABASE_URL", "postgresql://127.0.0.1:port/desk"),
        ("REDIS_URL", "redis://[oops"),
    ],
)
def test_a_mistake_in_a_setting_is_reported_by_name(command, name, value):
    command.variables[name] = value

    assert_fails_with(command.run("verify_audit"), name)


def test_a_database_that_is_down_is_reported_with_the_cause(command, closed_port):
    command.variables["DATABASE_URL"] = f"postgresql://desk@127.0.0.1:{closed_port}/desk"

    result = command.run("verify_audit")

    assert_fails_with(result, "The database cannot be used")
    assert "refused" in result.stderr.partition("The database cannot be used")[2]


@pytest.mark.parametrize("name", ["serve", "demo"])
def test_a_port_that_is_taken_is_reported(command, name):
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert_fails_with(command.run(name, "--port", other.getsockname()[1]), "Cannot listen")


@pytest.mark.unmigrated
def test_a_new_desk_has_no_accounts_and_no_demo_and_says_how_to_make_an_admin(server):
    server.start()

    assert "--role admin" in server.web.says("countersign create_user")
    roles = "SELECT key FROM accounts_user JOIN accounts_role ON accounts_role.id = role_id"
    assert server.stack.query(roles) == [("assistant",)]
    assert fetch(server.port, "/healthz").status == 200
    assert fetch(server.port, "/api/v1/orders/").status == 401
    for path in ("/demo/", "/demo/as/admin/"):
        page = fetch(server.port, path)
        assert page.status == 404
        assert "URLconf" not in page.text  # Django's debug page.
    assert "Sample messages" not in fetch(server.port, "/contact/").text


def test_a_console_that_lacks_a_letter_shows_its_code(command):
    command.variables["PYTHONIOENCODING"] = "ascii"
    command.variables["COUNTERSIGN_DATA_DIR"] = str(command.folder / "dätä")

    assert "d\\xe4t\\xe4" in command.start("serve", "--port", free_port()).says("Its data is in")


def test_the_demo_keeps_apart_from_a_real_desk(command, closed_port):
    command.variables["DATABASE_URL"] = f"postgresql://desk@127.0.0.1:{closed_port}/desk"

    command.start_demo()

    assert [path.name for path in (command.folder / "data").iterdir()] == ["demo"]


def test_the_demo_can_be_reset_to_its_sample(command):
    command.start_demo()
    command.started[0].stop(signal.SIGTERM)
    demo = Command(command.folder, COUNTERSIGN_DATA_DIR=str(command.folder / "data" / "demo"))
    demo.output("create_user", "ana@shop.example", "--role", "agent")
    demo.output("verify_audit")

    command.start_demo("--reset")

    assert_fails_with(demo.run("create_api_key", "ana@shop.example"), "No active user")
    assert demo.output("trace", 1).startswith("Run 1, inquiry 7:")
    assert "intact" in demo.output("verify_audit")


@pytest.mark.unmigrated
def test_processes_that_start_together_on_an_empty_desk_all_come_up(server):
    started = [server.command.start("serve", "--port", free_port()) for _ in range(3)]

    for process in started:
        process.says("Countersign is at")
    assert server.stack.query("SELECT count(*) FROM accounts_desk") == [(1,)]
