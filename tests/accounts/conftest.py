import pytest
from django.test import Client

from tests.accounts.signing_in import PASSWORD


@pytest.fixture
def sign_in(desk):
    """Gives the agent's password in a new browser."""
    agent = desk.agent.user
    agent.set_password(PASSWORD)
    agent.save()

    def sign_in(**options):
        browser = Client(**options)
        browser.post("/account/login/", {"login": agent.email, "password": PASSWORD})
        return browser

    return sign_in
