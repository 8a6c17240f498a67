from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts import audit, tasks
from accounts.models import AuditEntry, Desk, Session
from tests.accounts.signing_in import PASSWORD, is_signed_in

PAGE = "/me/sessions/"
PHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) CriOS/130.0 Mobile Safari/604.1"


@pytest.fixture
def wait(monkeypatch):
    def wait(**time):
        later = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return wait


def poll(browser):
    browser.get(reverse("live_notifications"), headers={"HX-Request": "true"})


def change_password(browser, new):
    form = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    return browser.post("/account/password/change/", form)


def test_a_session_ends_after_a_day_with_no_page_open(sign_in, wait):
    left, open_ = sign_in(), sign_in()

    wait(hours=23)
    poll(open_)
    wait(hours=2)

    assert (is_signed_in(left), is_signed_in(open_)) == (False, True)
    tasks.clear_sessions()
    assert Session.objects.count() == 1


def test_no_use_keeps_a_session_beyond_two_weeks(sign_in, wait):
    browser = sign_in()
    for _day in range(16):
        wait(hours=20)
        poll(browser)
    browser.post("/account/reauthenticate/", {"password": PASSWORD})  # Saves it afresh.
    assert is_signed_in(browser)

    wait(hours=17)

    assert not is_signed_in(browser)


def test_a_person_sees_their_browsers_and_signs_one_out(desk, sign_in):
    here, phone, laptop = sign_in(), sign_in(headers={"User-Agent": PHONE}), sign_in()
    page = here.get(PAGE)
    assert "Chrome · iPhone" in page.text
    assert not any(key in page.text for key in Session.objects.values_list("pk", flat=True))
    handle = Session.objects.exclude(browser="").get().handle

    desk.admin.browser.post(PAGE, {"session": handle})
    assert is_signed_in(phone)
    here.post(PAGE, {"session": handle})
    assert [is_signed_in(each) for each in (here, phone, laptop)] == [True, False, True]
    here.post(PAGE, {"session": "others"})

    assert [is_signed_in(each) for each in (here, laptop, desk.admin.browser)] == [
        True,
        False,
        True,
    ]
    assert desk.audited("user.sessions_ended") == [{"sessions": 1}] * 2


def test_a_new_password_ends_the_other_sessions(sign_in):
    here, there = sign_in(), sign_in()

    change_password(here, "a kettle of one's own")

    assert len(here.get(PAGE).context["sessions"]) == 1
    assert not is_signed_in(there)


def test_an_admin_signs_someone_out_everywhere(desk, sign_in):
    browser = sign_in()

    desk.admin.clicks(reverse("end_sessions", args=[desk.agent.pk]))

    assert (is_signed_in(browser), is_signed_in(sign_in())) == (False, True)
    entry = AuditEntry.objects.get(event="user.sessions_ended")
    assert (entry.actor, entry.subject) == (desk.admin.user, audit.name_of(desk.agent.user))
    assert entry.facts == {"sessions": 1}


@pytest.mark.parametrize("path", ["/account/reauthenticate/", "/account/logout/"])
def test_a_copied_cookie_is_useless_after(sign_in, path):
    browser, thief = sign_in(), Client()
    thief.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    assert is_signed_in(thief)

    browser.post(path, {"password": PASSWORD})

    assert not is_signed_in(thief)


def test_pages_and_answers_are_not_to_be_stored(desk):
    inquiry = desk.receive("Hello", route="none").inquiry
    pages = [desk.agent.browser.get(url) for url in (reverse("inbox"), inquiry.get_absolute_url())]
    answers = [*pages, desk.agent.api().get("/api/v1/inquiries/")]

    assert {(each.status_code, each["Cache-Control"]) for each in answers} == {(200, "no-store")}


def test_a_password_is_long_and_not_made_of_what_everyone_knows(sign_in):
    Desk.objects.update(name="Harbour Kitchenware")
    browser = sign_in()
    weak = ["x7!kq92#mzp", "Countersign2030!", "harbour-kitchenware-1", "agent@shop.example"]

    assert [each for each in weak if change_password(browser, each).status_code != 200] == []
    assert change_password(browser, " the harbour is frozen 冰 " * 4).status_code == 302
