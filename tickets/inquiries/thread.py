"""The middle of the inquiry page: its heading, its messages and what others put between them."""

from operator import itemgetter
from typing import Any

from django import forms
from django.db.models import Count, Exists, OuterRef, QuerySet, prefetch_related_objects

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import AuditEntry, User
from infrastructure.pages import Fragment
from infrastructure.prepared import Argument, prepared
from tickets import signals
from tickets.models import Attachment, Inquiry, Message
from tickets.queues import labels

AT_FIRST, MORE_AT_ONCE, MOST = 30, 200, 10_000


class UnfoldForm(forms.Form):
    earlier = forms.IntegerField(min_value=0, max_value=MOST)


def context(request: StaffRequest, inquiry: Inquiry) -> dict[str, Any]:
    form = UnfoldForm(request.GET)
    earlier = form.cleaned_data["earlier"] if "earlier" in request.GET and form.is_valid() else 0
    messages = _newest(inquiry.pk, most=AT_FIRST + earlier)[::-1]
    prefetch_related_objects([each for each in messages if each.has_files], "attachments")
    folded = inquiry.messages.count() - len(messages) if len(messages) >= AT_FIRST else 0
    entries = [
        (message.created_at, Fragment("inquiries/_message.html", {"message": message}))
        for message in messages
    ]
    others = signals.fill(signals.inquiry_timeline, actor=request.user, inquiry=inquiry)
    entries += [entry for entry in others if not folded or entry[0] >= messages[0].created_at]
    return {
        "inquiry": inquiry,
        "tags": [name for _pk, name in labels.tags_of(inquiry.pk)],
        "timeline": [fragment for _at, fragment in sorted(entries, key=itemgetter(0))],
        "folded": folded,
        "unfold_to": min(earlier + MORE_AT_ONCE, MOST),
    }


def pulse(actor: User, inquiry: Inquiry) -> list[Any]:
    others = signals.fill(signals.inquiry_pulse, actor=actor, inquiry=inquiry)
    return [inquiry.pk, inquiry.revision, inquiry.due_at, _entries(audit.name_of(inquiry)), *others]


@prepared
def _entries(subject: Argument) -> QuerySet[Any, Any]:
    return AuditEntry.objects.filter(subject=subject).values_list("subject").annotate(Count("pk"))


@prepared
def _newest(inquiry: Argument, *, most: int) -> QuerySet[Any]:
    messages = Message.objects.filter(inquiry=inquiry).select_related("author", "mail", "incoming")
    has_files = Exists(Attachment.objects.filter(message=OuterRef("pk")))
    return messages.annotate(has_files=has_files).order_by("-pk")[:most]
