"""What follows from the scheme of COUNTERSIGN_URL."""

import runpy

import pytest
from django.test import Client

from countersign.settings import desk as desk_settings
from tests.accounts.signing_in import PASSWORD

HOST = "help.shop.example"
FROM_THE_URL = ("HTTPS", "PUBLIC_URL", "ALLOWED_HOSTS", "SECURE_", "SESSION_COOKIE_", "CSRF_")


@pytest.fixture
def browser_at(sign_in, settings, monkeypatch):
    def browser_at(url):
        monkeypatch.setenv("COUNTERSIGN_URL", url)
        for name, value in runpy.run_path(desk_settings.__file__).items():
            if name.startswith(FROM_THE_URL):
                setattr(settings, name, value)
        return Client(enforce_csrf_checks=True, headers={"Host": HOST, "Origin": url})

    return browser_at


def signs_in(browser, *, secure):
    token = browser.get("/account/login/", secure=secure).context["csrf_token"]
    form = {"login": "agent@shop.example", "password": PASSWORD, "csrfmiddlewaretoken": str(token)}
    browser.post("/account/login/", form, secure=secure)
    inbox = browser.get("/inbox/", secure=secure)
    assert inbox.status_code == 200
    return inbox


def test_over_https_cookies_belong_to_this_host_alone_and_browsers_keep_to_https(browser_at):
    browser = browser_at(f"https://{HOST}")

    inbox = signs_in(browser, secure=True)

    for name in ("__Host-countersign_session", "__Host-countersign_csrf"):
        cookie = browser.cookies[name]  # A browser drops it unless all three hold.
        assert (cookie["secure"], cookie["path"], cookie["domain"]) == (True, "/", "")
    assert browser.cookies["countersign_known"]["secure"]
    assert inbox["Strict-Transport-Security"] == "max-age=31536000"
    assert browser.get("/inbox/")["Location"] == f"https://{HOST}/inbox/"
    assert browser.get("/healthz").status_code == 200


def test_over_plain_http_nothing_asks_for_https(browser_at):
    browser = browser_at(f"http://{HOST}")

    inbox = signs_in(browser, secure=False)

    assert not any(c["secure"] or name.startswith("__") for name, c in browser.cookies.items())
    assert "Strict-Transport-Security" not in inbox
