"""Tells admins of a mailbox that fails, and takes that back once it works."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from tickets.mail.mailboxes.faults import CAUSES, Fault
from tickets.models import Mailbox
from tickets.notifications import sending


@transaction.atomic
def note(mailbox: Mailbox, fault: Fault, *, warns: bool = True) -> None:
    row = Mailbox.objects.filter(pk=mailbox.pk)
    row.update(fault=fault.code, fault_detail=fault.detail)
    if warns and row.filter(failing_since=None).update(failing_since=timezone.now()):
        audit.record(None, "mailbox.failed", mailbox, code=fault.code)
        news = sending.News(
            lambda: (
                _("Mail to %(address)s is not arriving. %(cause)s")
                % {"address": mailbox, "cause": CAUSES[fault.code]}
            ),
            reverse("mailboxes"),
            topic=audit.name_of(mailbox),
        )
        sending.tell_admins(news)


@transaction.atomic
def clear(mailbox: Mailbox, *, works: bool = True) -> None:
    row = Mailbox.objects.filter(pk=mailbox.pk)
    row.update(fault="", fault_detail="", failures=0)
    mailbox.fault, mailbox.failures = "", 0
    if row.exclude(failing_since=None).update(failing_since=None):
        if works:
            audit.record(None, "mailbox.recovered", mailbox)
        sending.settle(audit.name_of(mailbox))
