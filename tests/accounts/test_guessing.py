"""Every way of signing in limits guesses, and none lets a stranger keep a person out."""

import time
from itertools import count
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test import Client

from accounts import people
from tests.accounts.signing_in import PASSWORD, code_for, is_signed_in, turn_on_two_factor

AGENT, CODE = "agent@shop.example", "/account/two-factor/code/"
addresses = (f"2001:db8:{number:x}::1" for number in count())


@pytest.fixture
def wait(monkeypatch):
    def wait(minutes):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 60 * minutes)

    return wait


def post(browser, path, **form):
    """From a new address each time, as a botnet would."""
    return browser.post(path, form, REMOTE_ADDR=next(addresses))


def gets_in(browser=None, password=PASSWORD, login=AGENT):
    browser = browser or Client()
    post(browser, "/account/login/", login=login, password=password)
    return is_signed_in(browser)


def guess(times=5):
    for spelling in ([AGENT, AGENT.upper(), f" {AGENT}"] * times)[:times]:
        gets_in(password="a wrong guess", login=spelling)


def test_five_wrong_passwords_stop_new_browsers_for_five_minutes(sign_in, wait):
    guess(4)
    assert gets_in()
    guess(1)
    assert not gets_in()

    wait(5)

    assert gets_in()


def test_patient_guessing_stops_at_twenty_an_hour(sign_in, wait):
    for _round in range(4):
        guess()
        wait(5)
    assert not gets_in()

    wait(45)

    assert gets_in()


def test_the_count_is_in_the_database_where_every_process_sees_it(sign_in):
    guess()
    assert not gets_in()

    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM cache")

    assert gets_in()


def test_one_address_cannot_try_a_password_on_everybody(sign_in):
    for number in range(10):
        Client().post("/account/login/", {"login": f"{number}@shop.example", "password": "guess"})

    assert (is_signed_in(sign_in()), gets_in()) == (False, True)


def test_a_stranger_cannot_keep_someone_out_of_their_own_browser(desk, sign_in):
    own, colleagues = sign_in(), Client()
    own.post("/account/logout/")
    admin = desk.admin.user
    admin.set_password(PASSWORD)
    admin.save()
    assert gets_in(colleagues, login=admin.email)
    colleagues.post("/account/logout/")

    guess()

    assert (gets_in(colleagues), gets_in(own)) == (False, True)
    assert post(own, "/account/reauthenticate/", password=PASSWORD).status_code == 302


def test_a_password_link_gets_a_new_browser_past_a_stranger(desk, sign_in, client):
    guess()

    form = client.get(urlsplit(people.password_link(desk.agent.user)).path).url
    post(client, form, password1=PASSWORD, password2=PASSWORD)

    assert is_signed_in(client)


def test_codes_are_limited_across_browsers(sign_in, wait):
    secret = turn_on_two_factor(sign_in())
    for _try in range(5):
        post(sign_in(), CODE, code=code_for(secret, steps_ahead=9))
    browser = sign_in()
    post(browser, CODE, code=code_for(secret, steps_ahead=1))
    assert not is_signed_in(browser)

    wait(5)
    post(browser, CODE, code=code_for(secret))

    assert is_signed_in(browser)


@pytest.mark.parametrize("path", ["/account/reauthenticate/", "/account/password/change/"])
def test_a_stolen_session_is_no_way_to_guess_the_password(sign_in, wait, path):
    browser, new = sign_in(), dict.fromkeys(["password1", "password2"], "a kettle of one's own")

    def is_taken(password):
        return (
            post(browser, path, password=password, oldpassword=password, **new).status_code == 302
        )

    assert not any(is_taken(each) for each in [*"abcde", PASSWORD])
    wait(5)
    assert is_taken(PASSWORD)


def test_asking_for_links_cannot_flood_a_mailbox(sign_in, mailoutbox, wait):
    for _minute in range(5):
        answers = [post(Client(), "/account/password/reset/", email=AGENT) for _try in range(4)]
        assert answers[-1].status_code == 429
        wait(1)
    assert ("Too many tries" in answers[-1].text, len(mailoutbox)) == (True, 10)

    wait(60)
    post(Client(), "/account/password/reset/", email=AGENT)

    assert len(mailoutbox) == 11


def test_guessing_at_links_is_limited(desk, client):
    answers = [client.post("/account/password/reset/key/1-guess/") for _try in range(21)]

    assert [each.status_code for each in answers[-2:]] == [200, 429]
