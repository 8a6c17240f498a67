import io
import json
import mailbox

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.inprocess import SHARED
from tests.intake.post import letter
from tests.support.real_processes import command  # noqa: F401
from tickets.mail.intake import files

SEPARATOR = b"From maya@example.org Mon May  4 10:00:00 2026\n"
LINES = [b"", b"Hello", b"From here on", b">From there", b"Subject: x", SEPARATOR.strip()]


def mails_in(content):
    return [bytes(found.content) for found in files.mails_in(io.BytesIO(content))]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(LINES)), min_size=1), st.sampled_from([b"\n", b"\r\n", b"\r"])
)
def test_an_mbox_gives_back_each_mail_as_it_was(bodies, end):
    def written(lines):
        return b"".join(line + end for line in [b"From: maya@example.org", b"", *lines])

    def escaped(lines):
        return [b">" + line if line.lstrip(b">").startswith(b"From ") else line for line in lines]

    mbox = b"".join(SEPARATOR.strip() + end + written(escaped(body)) + end for body in bodies)

    assert mails_in(mbox) == [written(body) for body in bodies]


@pytest.mark.parametrize("start", [b"", SEPARATOR, b"\xef\xbb\xbf\n"])
def test_a_line_of_prose_that_begins_with_from_splits_nothing(start):
    mail = (
        b"From: maya@example.org\n\nOpen\n\nFrom 9:00 in May 2026\nwe are here.\n\nFrom me\nPS: x\n"
    )

    assert mails_in(start + mail) == [mail]


@pytest.mark.parametrize("separator", [b"From \r\n", b"From -\n", b"From maya@example.org\n"])
def test_an_mbox_without_dates_is_split(separator):
    mail = b"From: maya@example.org\n\nHello\n"

    assert mails_in(separator + mail + b"\n" + separator + mail) == [mail, mail]


def test_of_a_mail_over_the_limit_only_the_beginning_is_held(monkeypatch):
    monkeypatch.setattr(files, "LARGEST", 100_000)
    large = b"Subject: Large\n\n" + b"x" * 300_000 + b"\n"

    first, second = files.mails_in(io.BytesIO(SEPARATOR + large + SEPARATOR + b"Subject: Next\n"))

    assert (first.size, first.content) == (len(large), large[: files.HEAD])
    assert second.content == b"Subject: Next\n"


def test_the_command_reports_each_mail_and_goes_on_past_a_bad_file(command):  # noqa: F811
    first = letter("Where is it?", "Maya <maya@example.org>")
    first.add_attachment(b"%PDF", "application", "pdf", filename="bill.pdf")
    archive = mailbox.mbox(command.folder / "archive.txt")
    archive.add(first)
    archive.add(letter("Well?\n\n> Where is it?", answers=first))
    archive.close()
    (command.folder / "one").write_bytes(bytes(first))
    (command.folder / "junk.eml").write_bytes(b"\0\xff")

    result = command.run("import_mail", "gone", "junk.eml", "archive.txt", "one", "--json")

    junk, created, appended, duplicate = map(json.loads, result.stdout.splitlines())
    assert created == {
        "file": "archive.txt",
        "outcome": "created",
        "inquiry": 1,
        "from": "maya@example.org",
        "subject": "Parcel",
        "text": "Where is it?",
        "attachments": ["bill.pdf"],
    }
    assert (appended["outcome"], appended["text"]) == ("appended", "Well?\n\n> Where is it?")
    assert duplicate == created | {"file": "one", "outcome": "duplicate"}
    assert (junk["outcome"], junk["inquiry"]) == ("quarantined", None)
    assert result.returncode == 1
    assert "gone: No such file" in result.stderr


@pytest.mark.skipif(not (SHARED / "data/mail").is_dir(), reason="COUNTERSIGN_SHARED has no mail.")
def test_public_samples_of_real_mail_get_their_outcomes(command):  # noqa: F811
    samples = sorted((SHARED.resolve() / "data/mail").rglob("*.eml"))

    lines = [*map(json.loads, command.output("import_mail", *samples, "--json").splitlines())]

    def outcomes(folder):
        return {line["outcome"] for line in lines if f"/{folder}/" in line["file"]}

    assert {line["file"] for line in lines} == set(map(str, samples))
    assert outcomes("mail") == {"created", "appended", "duplicate", "bounce", "auto_reply"}
    assert (outcomes("bounce"), outcomes("auto-reply")) == ({"bounce"}, {"auto_reply"})
    assert outcomes("not-bounce") == outcomes("django-helpdesk") == {"created"}
