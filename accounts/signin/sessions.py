"""The session engine. A session ends when it is left alone, and at the latest when it is old."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends import db
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Session
from infrastructure.prepared import Argument, prepared

IDLE_FOR, LIFETIME = timedelta(hours=24), timedelta(days=14)
NOTE_USE_EVERY = timedelta(minutes=15)


class SessionStore(db.SessionStore):
    _row: Session | None = None

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def begin(self, browser: str) -> None:
        self.update({"signed_in_at": timezone.now().timestamp(), "browser": browser})

    def note_use(self) -> None:
        """Not by saving, which could undo what another request has just put in the session."""
        if (row := self._row) and timezone.now() - row.seen_at > NOTE_USE_EVERY:
            Session.objects.filter(pk=row.pk).update(**_in_use(row.signed_in_at))

    def create_model_instance(self, data: dict[str, Any]) -> Session:
        row, stamp = super().create_model_instance(data), data.get("signed_in_at")
        signed_in_at = datetime.fromtimestamp(stamp, UTC) if stamp else None
        return Session(
            session_key=row.session_key,
            session_data=row.session_data,
            user_id=data.get(auth.SESSION_KEY),
            browser=data.get("browser", ""),
            signed_in_at=signed_in_at,
            **_in_use(signed_in_at),
        )

    def _get_session_from_db(self) -> Session | None:
        """Every request asks."""
        self._row = _unexpired.first(self.session_key or "", timezone.now())
        if self._row is None:
            self._session_key = None
        return self._row


def _in_use(signed_in_at: datetime | None) -> dict[str, datetime]:
    now = timezone.now()
    return {"seen_at": now, "expire_date": min(now + IDLE_FOR, (signed_in_at or now) + LIFETIME)}


@prepared
def _unexpired(key: Argument, now: Argument) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)
