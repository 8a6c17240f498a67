from http.server import HTTPServer
from threading import Thread

import pytest

from tests.intake.post import HELP, Post
from tests.mail.conftest import mailbox as operators_server  # noqa: F401
from tests.sending.servers import PASSWORD, Api, Smtp, serving_smtp
from tickets.models import Mailbox


@pytest.fixture
def smtp():
    handler = Smtp()
    with serving_smtp(handler) as handler.port:
        yield handler


@pytest.fixture
def post(desk, smtp):
    """A mailbox that sends by SMTP with a password."""
    mailbox = Mailbox.objects.create(
        address=HELP,
        aliases=["all@shop.example"],
        sends_by="smtp",
        smtp_host="127.0.0.1",
        smtp_port=smtp.port,
        smtp_security="none",
        smtp_password=PASSWORD,
    )
    return Post(desk, mailbox)


@pytest.fixture
def api(settings):
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        Api.equip(server)
        server.url = f"http://127.0.0.1:{server.server_port}/"
        settings.ANYMAIL = {
            f"{name.upper()}_API_URL": server.url for name in Mailbox.Sending.values
        }
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def last_mail(chat):
    return chat.inquiry.messages.filter(mail__isnull=False).last().mail


def page_of(person, chat):
    return person.sees(chat.inquiry.get_absolute_url())
