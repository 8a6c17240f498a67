import pytest

from tests.reading.mails import raw, read
from tickets.mail.reading import Address, parse


@pytest.mark.parametrize(
    ("sent", "subject"),
    [
        ("=?utf-8?q?Caf=C3=A9_au?=\r\n =?utf-8?b?IGxhaXQ=?=", "Café au lait"),
        ("=?utf-8?b?6YCA5g==?= =?utf-8?b?rL4=?=", "退款"),
        ("=?utf-8?B?6YCA5qy+MQ?=", "退款1"),
        ("Re:=?iso-8859-1?Q?d=E9j=E0 vu??= again", "Re:déjà vu? again"),
        ("=?utf-8?q?=E9=80=80?= =?gb2312?b?v+4=?=", "退款"),
        ("=?x-nonsense?q?Caf=C3=A9?=", "Café"),
        ("=?utf-8*en?q?one=0D=0ABcc:=00two?=", "one Bcc:two"),
        ("=?utf-8?x?unknown?=", "=?utf-8?x?unknown?="),
        ("退款", "退款"),
        (b"R\xe9clamation", "Réclamation"),
    ],
)
def test_subjects_are_decoded(sent, subject):
    assert read(Subject=sent).subject == subject


def test_raw_bytes_in_a_header_are_read_in_the_charset_of_the_body():
    assert (
        read(Subject="退款".encode("gbk"), Content_Type="text/plain; charset=gbk").subject == "退款"
    )


@pytest.mark.parametrize(
    ("sent", "address", "name"),
    [
        ("Maya@Example.ORG", "maya@example.org", ""),
        ('"Lee, \\"Maya\\"" <maya@example.org>', "maya@example.org", 'Lee, "Maya'),
        ("Lee, Maya <maya@example.org>", "maya@example.org", "Lee, Maya"),
        ("maya@example.org (Maya Lee)", "maya@example.org", "Maya Lee"),
        ("boss@shop.example <maya@example.org>", "maya@example.org", "boss@shop.example"),
        ('"<boss@shop.example>" <maya@example.org>', "maya@example.org", "<boss@shop.example>"),
        ("=?utf-8?q?=3Cb=40c.d=3E=2C?= <maya@example.org>", "maya@example.org", "<b@c.d>,"),
        ("=?utf-8?q?Maya_=3Cmaya=40example.org=3E?=", "maya@example.org", "Maya"),
        ("Maya <maya@example.org", "maya@example.org", ""),
        ("Shop: Sales <maya@example.org>", "maya@example.org", "Sales"),
        ("o'neill@example.org", "o'neill@example.org", ""),
        ("王芳 <王芳@例子.中国>", "王芳@例子.中国", "王芳"),
    ],
)
def test_the_sender_is_found(sent, address, name):
    assert read(From=sent).sender == Address(address, name)


@pytest.mark.parametrize("sent", [None, "", "<>", "Maya", "a" * 300 + "@example.org"])
def test_a_sender_without_an_address_is_nobody(sent):
    assert read(From=sent).sender is None


def test_recipients_are_read_from_groups_and_lists():
    mail = read(To="undisclosed-recipients:;", Cc="Us: a@x.example, B <b@x.example>; c@x.example")
    assert mail.to == ()
    assert [one.address for one in mail.cc] == ["a@x.example", "b@x.example", "c@x.example"]


def test_ids_are_found_however_they_are_written():
    mail = read(Message_ID="bare@x", In_Reply_To="Your mail <a@x>", References="<a@x>,<b@\r\n x>")
    assert (mail.message_id, mail.in_reply_to) == ("<bare@x>", ("<a@x>",))
    assert mail.references == ("<a@x>", "<b@x>")
    assert [read(Message_ID=sent).message_id for sent in (None, "", "<>", "<@>")] == [""] * 4


def test_both_ends_of_endless_references_are_kept():
    ids = [f"<{number}@example.org>" for number in range(9000)]
    references = read(References="\r\n ".join(ids)).references
    assert (references[0], references[-1]) == (ids[0], ids[-1])


def test_dates_are_in_utc_or_absent():
    assert str(read(Date="Mon, 4 May 2026 10:00 +0800").date) == "2026-05-04 02:00:00+00:00"
    assert read(Date="yesterday").date is read(Date="4 May 2026 25:61 +9999").date is None


@pytest.mark.parametrize(
    "start", [b"From maya Mon May  4 10:00:00 2026\n", b"\xef\xbb\xbf", b"\r\n", b"X: a\nstray\n"]
)
def test_what_precedes_the_headers_does_not_hide_them(start):
    mail = parse(start + raw())
    assert (mail.sender.name, mail.subject, mail.text) == ("Maya", "Kettle", "Where is it?")
