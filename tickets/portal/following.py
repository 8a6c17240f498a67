"""What customers see and do through their link."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts import audit
from tickets.attachments import uploads
from tickets.inquiries import conversation
from tickets.models import Inquiry, Message, Rating

Kind = Message.Kind


def shown(inquiry: Inquiry) -> QuerySet[Message]:
    """Our replies and their own words. A colleague's account of a call is neither."""
    return inquiry.messages.filter(Q(kind=Kind.REPLY) | Q(kind=Kind.CUSTOMER, author=None))


def answer(
    inquiry: Inquiry, body: str, attachments: Sequence[uploads.Upload], wrote_through: int | None
) -> None:
    """The link proves who writes now, but not who made the request that is being answered."""
    with uploads.stored(attachments) as files, transaction.atomic():
        inquiry.lock()
        unproven = inquiry.messages.filter(kind=Kind.CUSTOMER, is_verified=False)
        if wrote_through and unproven.filter(author=None, pk__lte=wrote_through).update(
            is_verified=True
        ):
            audit.record(None, "inquiry.sender_verified", inquiry, through=wrote_through)
        verified = not (inquiry.merged_into_id or unproven.exists())
        conversation.receive(None, inquiry, body, verified=verified, attachments=files)


@transaction.atomic
def rate(inquiry: Inquiry, score: int, comment: str) -> None:
    inquiry.lock()
    given = {"score": score, "comment": comment, "rated_at": timezone.now()}
    Rating.objects.update_or_create(inquiry=inquiry, defaults=given)
    audit.record(None, "inquiry.rated", inquiry, score=score)
