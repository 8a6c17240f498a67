import socket
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.mailboxes.steps import WARNING, check, connect, edit, fetch, received
from tests.support.dovecot import ACCENTED_PASSWORD
from tests.support.queries import queries_of
from tickets.mail.mailboxes import checkup
from tickets.models import Mailbox, Notification

PASSED = "Receiving: passed"


def test_a_failing_mailbox_warns_admins_once_and_clears_by_itself(desk, account):
    connect(desk, account.form, imap_folder="Support")
    usual = queries_of(desk.admin, "/inbox/")
    fetch(desk)
    assert WARNING not in desk.admin.sees("/inbox/")

    fetch(desk, times=4)
    assert WARNING in desk.admin.sees("/inbox/")
    assert WARNING not in desk.supervisor.sees("/inbox/")
    assert queries_of(desk.admin, "/inbox/") == usual
    assert "no folder of that name" in desk.admin.sees("/settings/mail/")
    assert [each.user for each in Notification.objects.unread()] == [desk.admin.user]
    assert Mailbox.objects.get().due_at > timezone.now() + timedelta(minutes=4)

    with account.client() as client:
        client.create("Support")
    account.gets("Hello", folder="Support")
    fetch(desk)

    assert received() == ["Hello"]
    assert WARNING not in desk.admin.sees("/inbox/")
    assert not Notification.objects.unread().filter(url="/settings/mail/").exists()
    assert desk.audited("mailbox.failed") == [{"code": "folder"}]


def test_removing_a_failing_mailbox_ends_the_warning(desk, account):
    mailbox = connect(desk, account.form, imap_folder="Support")
    fetch(desk, times=3)

    desk.admin.clicks(f"/settings/mail/{mailbox.pk}/remove/")

    assert not Mailbox.objects.exists()
    assert WARNING not in desk.admin.sees("/inbox/")


def test_the_test_names_a_wrong_password_and_passes_with_the_right_one(desk, account):
    form = account.form | {"address": "aide@boutique.example"}
    mailbox = connect(desk, form)
    assert "refused the username or the password" in check(desk, mailbox)

    edit(desk, mailbox, form, new_imap_password=ACCENTED_PASSWORD)
    assert PASSED in check(desk, mailbox)


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_must_be_trusted_and_for_that_name(desk, account, monkeypatch, security):
    port = account.dovecot.tls_port if security == "tls" else account.dovecot.port
    form = account.form | {"imap_host": "localhost", "imap_port": port, "imap_security": security}
    mailbox = connect(desk, form)
    assert "certificate cannot be trusted" in check(desk, mailbox)

    monkeypatch.setenv("SSL_CERT_FILE", str(account.dovecot.certificate))
    assert PASSED in check(desk, mailbox)

    Mailbox.objects.update(imap_host="127.0.0.1")
    assert "certificate cannot be trusted" in check(desk, mailbox)


def test_the_test_names_the_wrong_kind_of_encryption(desk, account):
    mailbox = connect(desk, account.form, imap_security="tls")

    assert "does not speak that kind of encryption" in check(desk, mailbox)


def test_the_test_names_a_closed_port_and_gives_up_on_a_silent_one(desk, account, monkeypatch):
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        mailbox = connect(desk, account.form, imap_port=holder.getsockname()[1])
        assert "cannot be reached" in check(desk, mailbox)

        holder.listen()
        monkeypatch.setattr(checkup, "TIMEOUT_SECONDS", 0.2)
        assert "did not answer in time" in check(desk, mailbox)
