from typing import Any

from django.conf import settings
from django.db.models import Exists, QuerySet
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts import mail, warnings
from accounts.models import Desk, User
from infrastructure.prepared import prepared


class StaffRequest(HttpRequest):
    """A request that has passed SignInRequiredMiddleware."""

    user: User


def desk(request: HttpRequest) -> dict[str, Any]:
    # Kept on the request, so that one query at most serves all the templates that it renders.
    row = vars(request).setdefault(
        "_desk", SimpleLazyObject(lambda: _desk.first(smtp=bool(settings.SMTP)))
    )
    return {
        "desk": row,
        "has_colleagues": SimpleLazyObject(lambda: row.has_colleagues),
        "is_demo": settings.DEMO,
        "data_dir": settings.DATA_DIR if settings.DEMO else "",
        "has_mail": SimpleLazyObject(lambda: row.has_mail),
    }


@prepared
def _desk(*, smtp: bool) -> QuerySet[Desk]:
    """Whether the operator has a mail server shapes `mail.set_up`."""
    return Desk.objects.annotate(
        has_colleagues=Exists(User.objects.active()[1:]),
        has_mail=mail.set_up(),
        has_failing_mailbox=warnings.has_any(warnings.failing_mailboxes),
        has_failing_webhook=warnings.has_any(warnings.failing_webhooks),
    )
