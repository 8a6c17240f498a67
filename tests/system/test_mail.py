"""Real processes between a real Dovecot and a real SMTP server."""

import re
from email import message_from_bytes, policy

import pytest
import requests
from aiosmtpd.smtp import AuthResult

from tests.mailboxes import payloads
from tests.mailboxes.steps import LEAST
from tests.sending.servers import serving_smtp
from tests.support.dovecot import PASSWORD, account, dovecot  # noqa: F401
from tests.support.rest import CUSTOMER
from tests.support.waiting import PATIENCE, eventually

KETTLE = "The kettle from ORD20240901001 arrived broken, I want my money back"


class Relay:
    """Takes mail only from someone who has signed in."""

    def __init__(self):
        self.sent = []
        self.form = {"sends_by": "smtp", "smtp_host": "127.0.0.1", "smtp_security": "none"}

    def authenticate(self, smtp, session, envelope, mechanism, given):
        return AuthResult(success=given.password == PASSWORD.encode(), handled=False)

    async def handle_DATA(self, smtp, session, envelope):  # noqa: N802 - aiosmtpd's name.
        if not session.authenticated:
            return "530 Sign in first"
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.sent.append((envelope.rcpt_tos, mail))
        return "250 OK"


@pytest.fixture
def relay():
    with serving_smtp(relay := Relay()) as port:
        relay.form["smtp_port"] = port
        yield relay


def connect(server, form, preset="imap"):
    """As a new admin would, at the pages. Returns the page that follows."""
    server.command.output("create_user", "admin@shop.example", "--role", "admin")
    link = server.command.output("password_link", "admin@shop.example").split()[-1]
    with requests.Session() as browser:
        browser.trust_env = False

        def submit(url, fields):
            page = browser.get(url, timeout=PATIENCE)
            token = {"csrfmiddlewaretoken": browser.cookies["countersign_csrf"]}
            return browser.post(page.url, fields | token, timeout=PATIENCE).text

        submit(link, dict.fromkeys(["password1", "password2"], "a kettle of one's own"))
        page = submit(f"http://127.0.0.1:{server.port}/settings/mail/new/?preset={preset}", form)
    assert "Connect another address" in page
    return page


def test_a_mail_is_answered_in_its_thread_and_the_answer_to_that_joins_it(server, account, relay):  # noqa: F811
    server.start()
    desk = server.supervisor
    desk.order("ORD20240901001", total="79.00")
    connect(server, account.form | relay.form)
    question = account.letter(KETTLE, Subject="My kettle")

    account.gets(question)
    [inquiry] = [each["id"] for each in eventually(lambda: desk.get("inquiries/"))]
    card = desk.card(inquiry)
    assert (server.refunds(), relay.sent) == ([], [])
    assert desk.approve(card).status == 200

    [(recipients, reply)] = eventually(lambda: relay.sent)
    assert server.refunds() == ["79.00"]
    assert (recipients, reply["From"].addresses[0].addr_spec) == ([CUSTOMER], account.address)
    assert (reply["Subject"], reply["In-Reply-To"]) == ("Re: My kettle", question["Message-ID"])
    assert card["reply"].splitlines()[0] in reply.get_body("plain").get_content()

    answer = "Should I send the broken one back?"
    account.gets(account.letter(answer, Subject="Another thing", In_Reply_To=reply["Message-ID"]))
    eventually(lambda: account.read_marks() == [True, True])
    said = [(m["kind"], m["body"].strip()) for m in desk.get(f"inquiries/{inquiry}/")["messages"]]
    assert said[:3] == [("customer", KETTLE), ("reply", card["reply"]), ("customer", answer)]
    assert len(desk.get("inquiries/")) == 1


def test_a_watched_mailbox_drafts_a_card_and_changes_nothing(server, account, relay):  # noqa: F811
    server.start()
    desk = server.supervisor
    desk.order("ORD20240901001", total="79.00")
    connect(server, account.form | relay.form | {"is_watch_only": "on", "sends_receipt": "on"})

    account.gets(KETTLE)
    [inquiry] = eventually(lambda: desk.get("inquiries/"))

    assert "watch" in desk.approve(desk.card(inquiry["id"])).text
    assert (server.refunds(), relay.sent, account.read_marks()) == ([], [], [False])


def test_killing_the_desk_while_it_fetches_loses_and_doubles_nothing(server, account):  # noqa: F811
    def stored():
        rows = server.stack.query("SELECT body FROM tickets_message WHERE kind = 'customer'")
        return sorted(body.strip() for (body,) in rows)

    texts = [f"Question {number:03}" for number in range(150)]
    server.start(web_only=True)
    connect(server, account.form)
    server.stop()
    account.gets(*(account.letter(text, f"{text[-3:]}@example.org") for text in texts))

    for _kill in range(2):
        before = len(stored())
        server.start()
        eventually(lambda: len(stored()) > before + 5, every=0.005)  # noqa: B023
        server.kill()
        assert sum(account.read_marks()) <= len(stored()) < len(texts)
    server.start()

    eventually(lambda: all(account.read_marks()), within=3 * PATIENCE, every=0.5)
    assert stored() == texts


def test_a_provider_can_post_a_mail_of_nearly_fifty_megabytes(server):
    server.start(web_only=True)
    page = connect(server, LEAST, "sparkpost")
    head = f"From: {CUSTOMER}\r\nContent-Type: video/mp4\r\nContent-Transfer-Encoding: base64\r\n"
    raw = f"{head}\r\n".encode() + (b"A" * 76 + b"\r\n") * 630_000
    content_type, body = payloads.sparkpost(raw)

    with requests.Session() as provider:
        provider.trust_env = False
        url, headers = re.search(r"http://[^<]+/mime", page)[0], {"Content-Type": content_type}
        assert provider.post(url, body, headers=headers, timeout=3 * PATIENCE).status_code == 200

    stored = server.stack.query("SELECT size, outcome FROM tickets_incomingmail")
    assert stored == [(len(raw), "created")]
