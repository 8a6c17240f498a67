"""Whatever a model, a shop or a mail provider sends is used, or turned away with a cause."""

import json
from base64 import b64encode
from contextlib import suppress

import pytest
from hypothesis import strategies as st

from agent.providers import chat, responses
from agent.providers.answers import ModelFailed
from tests.fuzz.inputs import assert_storable, damaged, fuzz, reshaped
from tests.mailboxes import payloads
from tests.providers.test_responses import CALL, REASONING, words
from tests.sending.test_providers import report
from tickets.mail.sending import reports
from tickets.models import Mailbox

FUNCTION = {"id": "c1", "type": "function", "function": {"name": "get_order", "arguments": "{}"}}
CHOICE = {"message": {"content": "<think>a</think>Hi", "tool_calls": [FUNCTION]}}
COMPLETION = {"choices": [CHOICE], "usage": {"prompt_tokens": 9, "total_tokens": 12}}
RESPONSE = {"output": [REASONING, words("Hi"), CALL], "usage": {"input_tokens": 9}}
RAW = ("mailgun", "sendgrid", "postmark", "sparkpost", "amazon_ses")
POSTS = [(name, getattr(payloads, name)(payloads.mail("utf-8"))) for name in RAW]
POSTS += payloads.IN_PARTS.items()


def bodies_like(document):
    as_bytes = reshaped(document).map(lambda each: json.dumps(each).encode())
    return as_bytes | damaged(json.dumps(document).encode())


@pytest.fixture
def post(desk, client):
    mailbox = Mailbox.objects.create(address=payloads.TO, team=desk.agent.user.teams.get())
    proof = b64encode(f"desk:{mailbox.webhook_secret}".encode()).decode()

    def post(path, content_type, body, **provider):
        Mailbox.objects.update(**provider)
        url, headers = f"/webhooks/mail/{mailbox.pk}/{path}", {"Authorization": f"Basic {proof}"}
        return client.generic("POST", url, body, content_type, headers=headers).status_code

    return post


@fuzz(bodies_like(COMPLETION), bodies_like(RESPONSE))
def test_a_models_answer(completion, response):
    for api, body in ((chat, completion), (responses, response)):
        with suppress(ModelFailed):
            received = api.read(body)
            received.check()
            assert_storable(received)


@fuzz(data=st.data(), share=0.3)
def test_a_posted_mail(post, data):
    name, (content_type, body) = data.draw(st.sampled_from(POSTS))
    sent = data.draw(bodies_like(json.loads(body)) if body[:1] in b"[{" else damaged(body))

    assert post("mime", content_type, sent, receives_by=name) in (200, 400)


def test_a_report_that_names_what_no_database_can_hold(post):
    sent = json.dumps(report("resend", "\ud800\0"))

    assert post("reports", "application/json", sent, sends_by="resend") == 200


@fuzz(data=st.data(), share=0.5)
def test_a_delivery_report(post, data):
    name = data.draw(st.sampled_from(list(reports.READERS)))
    sent = data.draw(bodies_like(report(name, "an-id")))

    assert post("reports", "application/json", sent, sends_by=name) in (200, 400)
