import pytest

from tests.intake.post import letter
from tests.intake.test_exactly_once import raises
from tests.support.queries import queries_of
from tickets.mail import intake
from tickets.mail.intake import filing
from tickets.models import Attachment, IncomingMail, Inquiry, Original


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "The mail is empty."),
        (b"\x89PNG\r\n\0\xff<script>", "This is not a mail"),
        (b"Subject: <script>\n\nHello", "no sender"),
    ],
)
def test_what_cannot_be_read_is_shown_with_its_cause_and_blocks_nothing(desk, post, raw, cause):
    held = post.deliver(raw)
    post.opens(letter())

    url = held.mail.get_absolute_url()
    page = desk.supervisor.sees(url)
    assert held.outcome == "quarantined"
    assert url in desk.supervisor.sees("/quarantine/")
    assert cause in page
    assert "<script>" not in page
    assert "Let it in" not in page
    assert desk.supervisor.browser.get(f"{url}download/").content == raw
    assert desk.supervisor.clicks(f"{url}in/").status_code == 409


def test_a_mail_too_large_to_fetch_is_listed_once_by_its_headers(desk, post):
    head = bytes(letter("", Subject="Holiday film"))

    outcomes = [post.deliver(head, size=intake.LARGEST + 1).outcome for _twice in range(2)]

    assert outcomes == ["quarantined", "duplicate"]
    page = desk.supervisor.sees(IncomingMail.objects.get().get_absolute_url())
    assert "Holiday film" in page
    assert "The limit is 50.0\xa0MB" in page


def test_a_mails_files_are_not_held_to_the_forms_limits(post):
    mail = letter()
    for size in [11 * 2**20, 1, 2, 3, 4, 5]:
        mail.add_attachment(bytes(size), "application", "pdf", filename="发票.pdf")

    post.opens(mail)

    kept = [(file.name, len(file.read())) for file in Attachment.objects.all()]
    assert kept == [("发票.pdf", size) for size in [11 * 2**20, 1, 2, 3, 4, 5]]


def test_after_an_error_of_our_own_a_mail_can_be_read_again(desk, post, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(filing, "settle", raises(KeyError()))
        held = post.deliver(letter())
    assert (held.mail.cause, Inquiry.objects.count()) == ("crashed", 0)

    response = desk.supervisor.clicks(f"/quarantine/{held.mail.pk}/again/")

    assert response.url == Inquiry.objects.get().get_absolute_url()


def test_automatic_mail_is_let_in_once_and_only_by_hand(desk, post):
    url = post.deliver(letter(Precedence="bulk")).mail.get_absolute_url()
    assert url in desk.supervisor.sees("/quarantine/automatic/")
    assert desk.supervisor.clicks(f"{url}again/").url == url

    statuses = [desk.supervisor.clicks(f"{url}in/").status_code for _twice in range(2)]

    assert (statuses, Inquiry.objects.count()) == ([302, 404], 1)
    assert len(desk.audited("mail.let_in")) == 1


def test_deleting_takes_the_original_along(desk, post):
    held = post.deliver(b"Junk")

    desk.supervisor.clicks(f"/quarantine/{held.mail.pk}/delete/")

    assert not Original.objects.exists()
    assert desk.audited("mail.discarded") == [{"mail": held.mail.pk}]


def test_the_list_asks_no_more_for_more_mail(desk, post):
    post.deliver(b"Junk")
    few = queries_of(desk.supervisor, "/quarantine/")
    for number in range(5):
        post.deliver(b"Junk %d" % number)

    assert queries_of(desk.supervisor, "/quarantine/") == few
