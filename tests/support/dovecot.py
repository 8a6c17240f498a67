"""A throwaway Dovecot on loopback, which takes any username, by password or by OAuth token."""

import getpass
import grp
import imaplib
import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid
from pathlib import Path

import pytest

from tests.support.certificates import certify
from tests.support.processes import free_port, is_listening
from tests.support.rest import CUSTOMER
from tests.support.tokens import TokenServer
from tests.support.waiting import PATIENCE, eventually

PASSWORD, ACCENTED_PASSWORD = 'open"sesame', "sésame"
CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%n
mail_fsync = never
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
}}
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = username_format=%d {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%n
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
"""


@pytest.fixture(scope="session")
def dovecot():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Dovecot is not installed (dovecot-imapd).")
    # Not in pytest's folder, which Dovecot's own users may not enter.
    with tempfile.TemporaryDirectory(prefix="dovecot-") as folder, TokenServer() as tokens:
        server = Dovecot(Path(folder), tokens)
        with server.running(program):
            yield server


@pytest.fixture
def account(dovecot):
    return Account(dovecot)


class Dovecot:
    def __init__(self, folder, tokens):
        self.folder, self.tokens = folder, tokens
        self.port, self.tls_port = free_port(), free_port()
        self.certificate = folder / "certificate.pem"

    @contextmanager
    def running(self, program):
        with subprocess.Popen([program, "-F", "-c", self._configure()]) as process:
            try:
                eventually(lambda: process.poll() is not None or is_listening(self.port))
                assert process.poll() is None, "Dovecot did not start."
                yield
            finally:
                process.terminate()

    def _configure(self):
        folder, me = self.folder, getpass.getuser()
        users = {"user": me, "login_user": me, "group": grp.getgrgid(os.getgid()).gr_name}
        (folder / "mail").mkdir()
        if os.getuid() == 0:  # Dovecot will not read mail as root.
            users = {"user": "dovecot", "login_user": "dovenull", "group": "dovecot"}
            shutil.chown(folder / "mail", "dovecot")
        folder.chmod(0o755)
        certify(folder, "localhost")
        passwords = {"shop.example": PASSWORD, "boutique.example": ACCENTED_PASSWORD}
        lines = [f"{domain}:{{PLAIN}}{password}\n" for domain, password in passwords.items()]
        (folder / "passwords").write_text("".join(lines), encoding="utf-8")
        (folder / "oauth2.conf").write_text(
            f"introspection_url = {self.tokens.url}/introspect\nintrospection_mode = post\n"
            "active_attribute = active\nactive_value = true\n"
        )
        config = CONFIG.format(folder=folder, port=self.port, tls_port=self.tls_port, **users)
        (folder / "dovecot.conf").write_text(config)
        return folder / "dovecot.conf"


class Account:
    """A new, empty mailbox, as its owner's own mail client sees it."""

    def __init__(self, dovecot):
        self.dovecot, self.address = dovecot, f"help-{uuid.uuid4().hex[:8]}@shop.example"

    @property
    def form(self):
        """What an admin would type to connect it."""
        return {
            "address": self.address,
            "imap_host": "127.0.0.1",
            "imap_port": self.dovecot.port,
            "imap_security": "none",
            "imap_folder": "INBOX",
            "new_imap_password": PASSWORD,
            "sends_by": "operator",
            "smtp_port": 587,
            "smtp_security": "starttls",
        }

    def letter(self, text, sender=CUSTOMER, **headers):
        mail = EmailMessage(SMTP)
        usual = {"From": sender, "To": self.address, "Subject": text[:40].strip()}
        usual |= {"Message-ID": make_msgid(domain="example.org"), "Date": datetime.now(UTC)}
        for name, value in (usual | headers).items():
            mail[name.replace("_", "-")] = value
        mail.set_content(text)
        return mail

    def gets(self, *mails, age=timedelta(), flags=None, folder="INBOX"):
        with self.client() as client:
            for mail in mails:
                raw = (self.letter(mail) if isinstance(mail, str) else mail).as_bytes()
                assert client.append(folder, flags, datetime.now(UTC) - age, raw)[0] == "OK"

    def read_marks(self):
        with self.client() as client:
            count = int(client.select(readonly=True)[1][0])
            seen = client.search(None, "SEEN")[1][0].split()
        return [str(number).encode() in seen for number in range(1, count + 1)]

    @contextmanager
    def client(self):
        with imaplib.IMAP4("127.0.0.1", self.dovecot.port, timeout=PATIENCE) as client:
            client.login(self.address, PASSWORD)
            yield client
