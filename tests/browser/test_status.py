"""Through a real web process and a real worker, whose log is read as a collector would."""

import json
import signal

from tests.support.waiting import eventually


def test_an_admin_watches_a_worker_come_and_go(visit, server, tmp_path):
    server.command.variables["COUNTERSIGN_LOG_FORMAT"] = "json"
    server.start(web_only=True)
    link = server.command.output("create_user", "admin@shop.example", "--role", "admin")
    admin = visit(link.split()[-1])
    admin.choose_password()
    admin.follow("Settings")
    admin.follow("System status", within=admin.page.get_by_role("navigation", name="Settings"))
    admin.sees("No worker is running.")
    admin.finds_it_accessible()

    with admin.without_a_reload():
        worker = server.command.start("worker", "--heartbeat-file", tmp_path / "heartbeat")
        eventually((tmp_path / "heartbeat").exists)
        admin.page.evaluate("htmx.trigger(document.body, 'refresh')")
        admin.sees("1 worker is running.")
        admin.finds_it_accessible()
        assert worker.stop(signal.SIGTERM) == 0
        admin.page.evaluate("htmx.trigger(document.body, 'refresh')")
        admin.sees("No worker is running.")

    lines = [json.loads(line) for line in server.web.log.splitlines() if "{" in line]
    assert "/settings/status/" in [line.get("route") for line in lines]
