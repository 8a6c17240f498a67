"""Where a person is signed in, and signing them out there."""

from django.contrib import auth
from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.models import Ability, Session, User
from accounts.signin.sessions import SessionStore

# In this order, because each also claims to be some of those after it.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "Firefox", "FxiOS": "Firefox"}
BROWSERS |= {"Chrome": "Chrome", "CriOS": "Chrome", "Safari": "Safari"}
SYSTEMS = {name: name for name in ("iPhone", "iPad", "Android", "Windows")}
SYSTEMS |= {"Macintosh": "macOS", "CrOS": "ChromeOS", "Linux": "Linux"}


def named(user_agent: str) -> str:
    """In our own words alone, so that no browser can write on its person's page."""
    found = (
        next((name for sign, name in names.items() if sign in user_agent), "")
        for names in (BROWSERS, SYSTEMS)
    )
    return " · ".join(filter(None, found))


def of(user: User) -> list[Session]:
    """One that a new password has ended keeps its row until it expires, and is left out."""
    rows = user.sessions.filter(expire_date__gt=timezone.now()).order_by("-seen_at")
    current, store = user.get_session_auth_hash(), SessionStore()
    return [
        row for row in rows if store.decode(row.session_data).get(auth.HASH_SESSION_KEY) == current
    ]


@transaction.atomic
def sign_out(actor: User, sessions: list[Session]) -> None:
    ended, _by_model = actor.sessions.filter(pk__in=[each.pk for each in sessions]).delete()
    if ended:
        audit.record(actor, "user.sessions_ended", actor, sessions=ended)


def sign_out_everywhere(actor: User, user: User) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        sessions = len(of(user))
        user.end_sessions()
        audit.record(actor, "user.sessions_ended", user, sessions=sessions)
