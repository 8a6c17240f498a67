"""Mails, sheets and case files are read, or refused with a cause."""

from contextlib import suppress
from pathlib import Path

from hypothesis import strategies as st

from agent.evaluation import library
from infrastructure.refusals import Refusal
from tests.fuzz.inputs import assert_storable, damaged, fuzz
from tests.fuzz.readers import SAMPLES
from tests.reading.mails import html, multipart, part, raw
from tests.reading.test_limits import RICH
from tests.sheets.test_formats import SHOPIFY, TAOBAO, TMALL, WOOCOMMERCE
from tickets.imports.sheets import reading
from tickets.imports.sheets.results import Record
from tickets.mail import bodies
from tickets.mail.reading import is_authenticated, parse

REPORT = "Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; m@example.org\nAction: failed\n"
REPORT += "Status: 5.1.1\nDiagnostic-Code: smtp; 550 No such user\n"
MAILS = (
    RICH,
    raw(
        From="MAILER-DAEMON@example.org",
        **multipart(
            "report",
            part("This is a permanent error. The following address failed:\n  m@example.org"),
            part(REPORT, Content_Type="message/delivery-status"),
            part(raw(Message_ID="<1@shop.example>"), Content_Type="message/rfc822"),
        ),
    ),
    raw(SAMPLES[6], Subject="Fwd: Hi", List_Id="Help <help.example.org>", Date="4 May 26 9:00 EST"),
    raw(**html('<ol start="2"><li>A<table><td colspan="2" style="margin-left:3em">B</table></ol>')),
)
UNPROVEN = 'mx; dkim=fail (b) header.d=example.org; spf=none smtp.mailfrom="a b"@example.org'
SHEETS = [
    *(("orders", sheet) for sheet in (SHOPIFY, WOOCOMMERCE, TAOBAO, TMALL)),
    (
        "orders",
        "number;email;status;total;currency;placed_at\n7;m@a.org;shipped;1.234,5;EUR;4.5.26",
    ),
    ("customers", "name,email,phone\nMaya,m@example.org,+44 20 7946 0958\n"),
    ("products", "sku\tname\tprice\tcurrency\tstock\nKET\tKettle\t$80.00\tUSD\t3\n"),
    ("articles", 'title,body,public\nReturns,"Within\n30 days",yes\n'),
]
CASE_FILES = sorted((Path(library.__file__).parent / "cases").rglob("*.toml"))


@fuzz(damaged(*MAILS))
def test_a_mail(sent):
    with suppress(Refusal):
        mail = parse(sent)
        assert_storable(mail)
        assert_storable([bodies.new_html(mail), bodies.whole_html(mail, remote_images=False)])


@fuzz(damaged(UNPROVEN))
def test_no_damage_turns_a_failed_authentication_into_a_pass(results):
    mail = parse(raw(Authentication_Results=" ".join(results.splitlines())))

    assert not is_authenticated(mail, "maya@example.org", "mx")


@fuzz(data=st.data())
def test_a_sheet(tmp_path, data):
    kind, sheet = data.draw(st.sampled_from(SHEETS))
    (path := tmp_path / "upload").write_bytes(data.draw(damaged(sheet.encode())))

    with suppress(Refusal):
        reading.look_at(path, kind)
        assert_storable([each.facts for each in reading.read(path, kind) if type(each) is Record])


@fuzz(text=damaged(*(path.read_text() for path in CASE_FILES)))
def test_a_case_file(text):
    with suppress(Refusal):
        assert_storable(library.parse(text, "a.toml").model_dump())
