"""Whatever takes an address from a page goes through the guard."""

import pytest
from django.core.mail import EmailMessage
from django.urls import reverse

from accounts.signin import openid
from agent.models import Provider
from agent.providers.answers import NeedsAnAdmin
from tests.support.desk import refused
from tests.support.providers import ask, configure
from tests.support.waiting import PATIENCE
from tickets.mail.sending import outcomes, providers
from tickets.models import Mailbox


@pytest.fixture(autouse=True)
def unlisted(settings, receiver):
    settings.PRIVATE_HOSTS = []
    yield
    assert receiver.received == []


def test_the_model_page_says_how_to_allow_a_local_server(desk, receiver):
    form = {"preset": "ollama", "base_url": f"{receiver.url}/v1", "model": "qwen3:8b"}

    page = desk.admin.browser.post(reverse("model"), form)

    assert "must add it to COUNTERSIGN_PRIVATE_HOSTS" in page.text
    assert Provider.current().model == ""


def test_admins_are_warned_of_a_saved_model_that_is_not_listed(desk, receiver):
    configure(preset="ollama", base_url=f"{receiver.url}/v1", model="qwen3:8b")

    with pytest.raises(NeedsAnAdmin):
        ask()
    assert "COUNTERSIGN_PRIVATE_HOSTS" in desk.admin.sees(reverse("model"))


def test_an_openid_issuer_must_be_listed(desk, receiver):
    with refused("private_address"):
        openid.save(desk.admin.user, name="Us", issuer=receiver.url, client_id="a", secret="b")


def test_a_mail_provider_must_be_listed(desk, receiver, settings):
    settings.ANYMAIL = {"RESEND_API_URL": receiver.url}
    provider = providers.Provider(Mailbox(sends_by="resend", api_key="key"), timeout=PATIENCE)
    headers = {"Message-ID": "<1@shop.example>"}
    provider.prepare(EmailMessage("Hi", "Hi", "a@shop.example", ["b@example.org"], headers=headers))

    with pytest.raises(outcomes.NotSent, match="private address"):
        provider.send()
