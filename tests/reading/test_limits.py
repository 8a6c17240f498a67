from contextlib import suppress
from dataclasses import astuple
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infrastructure.refusals import Refusal
from tests.reading.mails import html, image, multipart, part, raw
from tickets.mail import bodies
from tickets.mail.reading import LARGEST, is_authenticated, parse

RICH = raw(
    Date="Mon, 4 May 2026 10:00:00 +0800",
    Cc='=?utf-8?q?O=C3=A9?= <o@example.org>, "A, B" <a@example.org>',
    Authentication_Results="mx; dkim=pass (ok) header.d=example.org",
    **multipart(
        "mixed",
        part("Hi \r\n> there", Content_Type="text/plain; charset=gb2312; format=flowed"),
        part(**html('<p>Hi<img src="cid:a"></p><blockquote type="cite">Old</blockquote>')),
        image("a"),
        part(raw(), Content_Type="message/rfc822; name*0*=utf-8''%41; name*1=b"),
    ),
)
HARM = st.binary(max_size=6) | st.sampled_from(
    [b"\0", b"\xff", b"\xed\xa0\x80", b"\r", b"\n", b"\n\n", b'"', b"(", b"<", b"=?utf-7?q?+2AA-?="]
)


def nested(depth):
    inner = part("Hello")
    for _level in range(depth):
        inner = part(**multipart("mixed", inner))
    return inner


def strings(value):
    if isinstance(value, tuple):
        return [each for item in value for each in strings(item)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" \r\n", "is empty"),
        (lambda: b"%PDF-1.7\n\xff\xfe", "not a mail"),
        (lambda: raw(b"a" * LARGEST), "larger than 50 MB"),
        (lambda: nested(31), "more than 30 deep"),
        (lambda: raw(**multipart("mixed", *[part("a")] * 1001)), "more than 1,000 parts"),
        (lambda: b"To: maya@example.org\n" * 30_000, "headers are larger than 512 KB"),
        (lambda: raw(b"\n" * 2_000_001), "more than 2,000,000 lines"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        parse(make())


def test_mail_at_the_limits_is_read():
    assert parse(nested(30)).text == "Hello"
    assert len(parse(raw(**multipart("mixed", *[image("a")] * 1000))).attachments) == 1000


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, len(RICH)), st.integers(0, 9), HARM), max_size=12))
def test_a_damaged_mail_is_refused_or_can_be_stored(damage):
    sent = bytearray(RICH)
    for at, length, harm in damage:
        sent[at : at + length] = harm
    with suppress(Refusal):
        mail = parse(bytes(sent))
        is_authenticated(mail, "maya@example.org", "mx")
        assert b"\0" not in "".join([*strings(astuple(mail)), bodies.new_html(mail)]).encode()


WORDS = st.lists(st.text(st.characters(categories=["L", "N"]), min_size=1), min_size=1).map(
    " ".join
)


@settings(max_examples=60)
@given(WORDS, WORDS, st.binary(), st.sampled_from(["base64", "quoted-printable", "8bit"]))
def test_what_a_mail_library_writes_is_read_back(words, text, content, encoding):
    sent = EmailMessage()
    sent["From"], sent["Subject"] = "maya@example.org", words
    sent.set_content(text, cte=encoding)
    sent.add_attachment(content, "application", "pdf", filename=words[:50].strip())
    mail = parse(bytes(sent))
    # The library itself loses spaces where it folds between two encoded words.
    assert (mail.subject.replace(" ", ""), mail.text) == (words.replace(" ", ""), text)
    assert [(file.name, file.content) for file in mail.attachments] == [
        (words[:50].strip(), content)
    ]
