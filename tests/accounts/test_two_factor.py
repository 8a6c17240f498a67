import re
import time
from urllib.parse import urlsplit

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command

from accounts import people
from accounts.models import Role
from tests.accounts.signing_in import PASSWORD, code_for, is_signed_in, turn_on_two_factor

CODE, TURN_ON = "/account/two-factor/code/", "/account/two-factor/on/"


def require_it_of_agents(desk):
    desk.admin.clicks("/settings/sign-in/two-factor/", {"roles": Role.objects.get(key="agent").pk})


def test_a_password_is_not_enough_once_it_is_on(desk, sign_in):
    secret = turn_on_two_factor(sign_in())

    browser = sign_in()
    browser.post(CODE, {"code": code_for(secret, steps_ahead=9)})
    browser.post(CODE, {})
    assert not is_signed_in(browser)

    browser.post(CODE, {"code": code_for(secret)})
    assert is_signed_in(browser)
    assert desk.audited("user.signed_in")[-1] == {"methods": ["password", "totp"]}
    assert desk.audited("sign_in.refused") == [{"code": "wrong_code"}]


def test_turning_it_on_ends_the_sessions_that_never_gave_a_code(desk, sign_in):
    here, elsewhere = sign_in(), sign_in()

    turn_on_two_factor(here)

    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)
    assert desk.audited("two_factor.turned_on") == [{}]


def test_a_recovery_code_works_once_and_new_ones_end_the_old(desk, sign_in):
    owner = sign_in()
    turn_on_two_factor(owner)
    used, unused, *_ = owner.get("/account/two-factor/recovery/").context["unused_codes"]

    def works(code):
        browser = sign_in()
        browser.post(CODE, {"code": code})
        return is_signed_in(browser)

    assert (works(used), works(used)) == (True, False)
    owner.post("/account/two-factor/recovery/new/")
    assert not works(unused)
    assert desk.audited("two_factor.codes_replaced") == [{}]


def test_the_secret_is_encrypted_and_a_lost_key_lets_nobody_in(sign_in, settings):
    secret = turn_on_two_factor(sign_in())
    assert secret not in str(list(Authenticator.objects.values()))

    settings.SECRET_KEY = "another key"
    browser = sign_in()
    for guess in (secret, ""):
        assert browser.post(CODE, {"code": code_for(guess)}).status_code == 200
    assert not is_signed_in(browser)


def test_where_a_role_requires_it_nothing_else_opens_until_it_is_set_up(desk, sign_in):
    chat, browser = desk.receive("Hello", route="none"), sign_in()
    require_it_of_agents(desk)

    for url in ("/inbox/", "/me/", f"/inquiries/{chat.pk}/", "/account/password/change/"):
        assert browser.get(url).url == TURN_ON
    poll = browser.get("/approvals/count/", headers={"HX-Request": "true"})
    assert (poll["HX-Redirect"], poll.text) == (TURN_ON, "")
    assert browser.post("/me/", {"name": "Eve"}).url == TURN_ON

    turn_on_two_factor(browser)
    assert is_signed_in(browser)
    assert "Your role requires" in browser.post("/account/two-factor/off/").text
    assert desk.audited("two_factor.turned_off") == []


def test_it_can_be_turned_off_only_soon_after_proving_who_you_are(desk, sign_in, monkeypatch):
    browser, later = sign_in(), time.time() + 600
    turn_on_two_factor(browser)
    monkeypatch.setattr(time, "time", lambda: later)

    asked = browser.post("/account/two-factor/off/", follow=True)
    assert "Is it still you?" in asked.text
    assert desk.audited("two_factor.turned_off") == []

    browser.post("/account/reauthenticate/", {"password": PASSWORD})
    browser.post("/account/two-factor/off/")
    assert desk.audited("two_factor.turned_off") == [{}]
    assert is_signed_in(sign_in())


def test_a_password_link_is_no_way_round_it(desk, sign_in, client):
    turn_on_two_factor(sign_in())
    form = client.get(people.password_link(desk.agent.user)).url

    assert client.post(form, {"password1": PASSWORD, "password2": PASSWORD}).url == CODE
    assert not is_signed_in(client)


def test_a_new_person_in_such_a_role_goes_from_their_link_to_setting_it_up(desk, client):
    require_it_of_agents(desk)
    form = client.get(people.password_link(desk.agent.user)).url

    page = client.post(form, {"password1": PASSWORD, "password2": PASSWORD}, follow=True)

    assert urlsplit(page.redirect_chain[-1][0]).path == TURN_ON
    assert re.search(r'aria-label="QR code">[^/]*<svg', page.text)


def test_an_admin_or_the_operator_resets_it_which_ends_the_lost_phones_session(desk, sign_in):
    url, email = f"/settings/people/{desk.agent.pk}/two-factor/", desk.agent.user.email
    for reset in (lambda: desk.admin.clicks(url), lambda: call_command("reset_two_factor", email)):
        phone = sign_in()
        turn_on_two_factor(phone)
        assert desk.supervisor.clicks(url).status_code == 403

        reset()

        assert (is_signed_in(phone), is_signed_in(sign_in())) == (False, True)
    assert len(desk.audited("two_factor.reset")) == 2
    with pytest.raises(CommandError, match="has not set up"):
        call_command("reset_two_factor", email)


def test_a_wrong_password_and_a_new_one_are_audited(desk, sign_in, client):
    client.post("/account/login/", {"login": desk.agent.user.email, "password": "a guess"})
    new = {"oldpassword": PASSWORD, "password1": "a new kettle!", "password2": "a new kettle!"}

    assert sign_in().post("/account/password/change/", new).url == "/me/"
    assert desk.audited("sign_in.refused") == [{"code": "wrong_password"}]
    assert desk.audited("user.password_changed") == [{}]
