"""The services' own commands and variables, as plain processes behind Caddy on loopback."""

import os
import signal
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPSConnection

import pytest

from tests.attachments.samples import PHOTO
from tests.browser.visitor import PASSWORD, Visitor
from tests.deployment.compose import CADDYFILE, ROOT, services
from tests.support.processes import free_port
from tests.support.rest import fetch
from tests.support.waiting import PATIENCE, eventually
from tickets.portal.contact import FROM_ONE_CLIENT

pytestmark = [pytest.mark.deployment, pytest.mark.unmigrated]


class Machine:
    """Only what Docker would provide is replaced: addresses, ports and folders."""

    def __init__(self, server, folder, cleanup):
        self.command, self.folder, self.cleanup = server.command, folder, cleanup
        self.port, self.https, self.http = server.port, free_port(), free_port()
        self.services = services(f"localhost:{self.https}")
        ours = self.services["web"]["environment"]
        self.command.variables |= {
            k: v for k, v in ours.items() if "DATABASE" not in k and "REDIS" not in k
        }
        self.url, self.backups = ours["COUNTERSIGN_URL"], folder / "backups"
        self.backups.mkdir()
        path = [ROOT / "deploy", self.command.program.parent, os.environ["PATH"]]
        self.variables = {"PATH": os.pathsep.join(map(str, path)), "HOME": str(folder)}

    def start(self, name):
        return self.command.start(*map(self._here, self.services[name]["command"][1:]))

    def start_backups(self):
        command = map(self._here, self.services["backup"]["command"])
        return self._spawn([*command], self.command.variables)

    def start_proxy(self):
        # Its own authority, so that it asks no other for a certificate.
        local = f"local_certs\nskip_install_trust\nhttp_port {self.http}\nhttps_port {self.https}"
        text = CADDYFILE.replace("admin off", f"admin off\ndefault_bind 127.0.0.1\n{local}")
        (self.folder / "Caddyfile").write_text(text.replace("web:8000", f"127.0.0.1:{self.port}"))
        self._spawn(
            ["caddy", "run", "--config", "Caddyfile"], self.services["proxy"]["environment"]
        )
        eventually(lambda: list(self.folder.rglob("localhost.crt")))

    def is_healthy(self, name):
        kind, *test = map(self._here, self.services[name]["healthcheck"]["test"])
        check = subprocess.run(
            test, shell=kind == "CMD-SHELL", env=self.variables, capture_output=True
        )
        return check.returncode == 0

    def ask(self, path, client="127.0.0.1", form=None, headers=None):
        trust = ssl.create_default_context(cafile=next(self.folder.rglob("root.crt")))
        options = {"context": trust, "source_address": (client, 0), "timeout": PATIENCE}
        with closing(HTTPSConnection("localhost", self.https, **options)) as connection:
            connection.request("POST" if form else "GET", path, form, headers or {})
            return connection.getresponse()

    def _here(self, word):
        word = word.replace("8000", str(self.port)).replace("0.0.0.0", "127.0.0.1")
        return word.replace("/tmp/", f"{self.folder}/").replace("/backups", str(self.backups))

    def _spawn(self, command, variables):
        options = {"env": self.variables | variables, "cwd": self.folder, "start_new_session": True}
        process = self.cleanup.enter_context(subprocess.Popen(command, **options))
        self.cleanup.callback(end_group, process)
        return process


def end_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def machine(server, tmp_path):
    with ExitStack() as cleanup:
        yield Machine(server, tmp_path, cleanup)


def test_the_recipe_ends_in_a_desk_behind_https_with_a_backup(machine, browser):
    assert not any(map(machine.is_healthy, ["web", "worker", "backup"]))
    web, worker = machine.start("web"), machine.start("worker")  # Both find nothing migrated.
    machine.start_proxy()
    eventually(lambda: machine.is_healthy("web") and machine.is_healthy("worker"), within=120)

    link = machine.command.output("create_user", "you@shop.example", "--role", "admin").split()[-1]
    assert link.startswith(machine.url)
    admin = Visitor(browser.new_context(ignore_https_errors=True).new_page(), link)
    admin.choose_password()
    admin.page.context.clear_cookies()
    admin.page.goto(f"{machine.url}/contact/")
    admin.page.get_by_label("Email").fill("maya@example.org")
    admin.page.get_by_label("Message").fill("It arrived like this.")
    photo = {"name": "kettle.png", "mimeType": "image/png", "buffer": PHOTO.content}
    admin.page.locator("[type=file]").set_input_files(photo)
    admin.press("Send")
    admin.sees("We have your message")
    admin.page.goto(f"{machine.url}/inquiries/1/")
    admin.page.get_by_label("Email").fill("you@shop.example")
    admin.page.get_by_label("Password").fill(PASSWORD)
    admin.press("Sign in")
    admin.sees("It arrived like this.")
    assert admin.page.goto(f"{machine.url}/attachments/1/").body() == PHOTO.content
    assert [c["secure"] for c in admin.page.context.cookies() if "session" in c["name"]] == [True]
    [csrf] = [c for c in admin.page.context.cookies() if "csrf" in c["name"]]
    admin.page.close()

    assert "max-age" in machine.ask("/contact/").headers["Strict-Transport-Security"]
    assert fetch(machine.http, "/", headers={"Host": "localhost"}).status == 308
    assert fetch(machine.port, "/contact/", headers={"X-Forwarded-Proto": "http"}).status == 301

    # The form counts messages by client, whatever the client says of itself.
    def writes(client, claim):
        form = f"email={claim}@example.org&body=Hello&csrfmiddlewaretoken={csrf['value']}"
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"{csrf['name']}={csrf['value']}",
            "Origin": machine.url,
            "X-Forwarded-For": claim,
        }
        return machine.ask("/contact/", client, form, headers).status

    assert any(writes("127.0.0.2", f"127.0.1.{n}") == 429 for n in range(2 * FROM_ONE_CLIENT + 1))
    assert writes("127.0.0.3", "127.0.0.2") == 302

    backups = machine.start_backups()
    eventually(lambda: machine.is_healthy("backup"))
    backups.terminate()
    assert (backups.wait(PATIENCE), web.stop(signal.SIGTERM), worker.stop(signal.SIGTERM)) == (
        0,
        0,
        0,
    )

    with ThreadPoolExecutor() as pool:  # A request during a restart waits, and is answered.
        waiting = pool.submit(machine.ask, "/contact/")
        machine.start("web")
        assert waiting.result().status == 200
