from tickets.models import Inquiry, Message
from tickets.portal.contact import FROM_ONE_ADDRESS, FROM_ONE_CLIENT, PERIOD


def send(client, email="maya@example.org", at="192.0.2.1", **fields):
    return client.post("/contact/", {"email": email, "body": "My words", **fields}, REMOTE_ADDR=at)


def test_its_sender_is_unverified_whatever_they_post(desk, client):
    response = send(client, verified="true", route="none")

    assert "We have your message" in client.get(response.url).text
    assert (Message.objects.get().is_verified, Inquiry.objects.get().runs.count()) == (False, 1)


def test_a_mistake_keeps_what_was_typed(desk, client):
    for response in (send(client, email="maya"), send(client, name="a\0b")):
        assert "My words" in response.text
        assert "errorlist" in response.text
    assert not Inquiry.objects.exists()


def test_one_address_is_limited_for_a_while_and_keeps_its_words(desk, client, rate_clock):
    for number in range(FROM_ONE_ADDRESS):
        assert send(client, at=f"192.0.2.{number}").status_code == 302

    assert "My words" in (refused := send(client, email="MAYA@example.org")).text
    assert refused.status_code == 429
    rate_clock.now += PERIOD.total_seconds()
    assert send(client).status_code == 302


def test_one_client_is_limited_across_addresses(desk, client):
    statuses = [send(client, f"{n}@example.org").status_code for n in range(FROM_ONE_CLIENT + 1)]

    assert statuses == [302] * FROM_ONE_CLIENT + [429]
    assert send(client, at="192.0.2.2").status_code == 302
