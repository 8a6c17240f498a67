from django.test import Client

from tickets.models import Inquiry


def test_a_form_without_its_cookie_is_refused_on_a_page_that_says_what_to_do(desk):
    browser = Client(enforce_csrf_checks=True)

    answer = browser.post("/contact/", {"email": "maya@example.org", "body": "Hello"})

    assert (answer.status_code, Inquiry.objects.count()) == (403, 0)
    assert "Go back and copy what you typed" in answer.text
