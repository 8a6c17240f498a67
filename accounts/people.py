from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, ApiKey, AuditEntry, Desk, Role, Team, User
from infrastructure.refusals import Conflict, Refusal


def find(email: str) -> User:
    user = User.objects.active().filter(email=email.strip().lower()).first()
    if user is None:
        raise Refusal("no_such_user", _("No active user has the address %s.") % email)
    return user


@transaction.atomic
def create(actor: User | None, email: str, role: Role, name: str = "") -> User:
    email = email.strip().lower()
    try:
        User._meta.get_field("email").clean(email, None)
    except ValidationError:
        raise Refusal("invalid_email", _("%s is not an email address.") % email) from None
    if User.objects.filter(email=email).exists():
        raise Conflict("user_exists", _("There is already a user with the address %s.") % email)
    user = User(email=email, name=name, role=role)
    user.set_unusable_password()
    user.save()
    user.teams.add(Team.objects.get(is_default=True))
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
    audit.record(actor, "user.created", user, role=role.key)
    return user


def password_link(user: User) -> str:
    """Works once: setting a password changes what the token was made from."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return Desk.objects.get().url + reverse("account_reset_password_from_key", kwargs=key)


def update(actor: User, user: User, *, role: Role, teams: Iterable[Team] | None = None) -> None:
    with administering(actor):
        User.objects.filter(pk=user.pk).update(role=role)
        if teams is not None:
            user.teams.set(teams)
        ids = list(user.teams.values_list("pk", flat=True))
        audit.record(actor, "user.changed", user, role=role.key, teams=ids)


def deactivate(actor: User, user: User) -> None:
    """Their sessions, links and keys end for good: reactivating brings none back."""
    with administering(actor):
        if not User.objects.active().filter(pk=user.pk).update(is_active=False, is_away=False):
            raise Conflict("not_active", _("%(name)s is already deactivated.") % {"name": user})
        user.end_sessions()
        keys = ApiKey.objects.known_to(user).revoke()
        User.objects.filter(deputy=user).update(deputy=None)
        audit.record(actor, "user.deactivated", user, keys=keys)


def reactivate(actor: User, user: User) -> None:
    with administering(actor):
        if User.objects.people().filter(pk=user.pk, is_active=False).update(is_active=True):
            user.end_sessions()  # A sign-in that was under way may have finished since.
            audit.record(actor, "user.reactivated", user)


@contextmanager
def administering(actor: User) -> Iterator[None]:
    """A change to people or roles, which is undone if it would leave the desk with no admin."""
    audit.require(actor, Ability.ADMINISTER)
    with audit.refusals(actor, "access.refused"), transaction.atomic():
        # One at a time, or two admins could each remove the other.
        Desk.objects.select_for_update().get()
        admins = list(User.objects.admins().values_list("pk", flat=True))
        yield
        if not User.objects.admins().exists():
            raise Conflict(
                "last_admin",
                _("That would leave nobody who can manage people and roles, so nothing was saved."),
            )
        _revoke_keys_of_former_admins(actor)
        _end_links_shown_to(
            User.objects.filter(pk__in=admins).exclude(pk__in=User.objects.admins())
        )


def _end_links_shown_to(former_admins: QuerySet[User]) -> None:
    """With the link that they were to pass on, they could still join as the person invited."""
    shown = AuditEntry.objects.filter(event="user.invited", facts__by_mail=False)
    for admin in former_admins:
        subjects = set(shown.filter(actor=admin).values_list("subject", flat=True))
        for user in User.objects.filter(last_login=None):
            if audit.name_of(user) in subjects:
                user.end_sessions()


def _revoke_keys_of_former_admins(actor: User) -> None:
    """They saw the keys that they issued for colleagues, and may no longer act as those."""
    held = ApiKey.objects.delegated().filter(revoked_at=None)
    for key in held.exclude(issued_by__in=User.objects.admins()):
        ApiKey.objects.filter(pk=key.pk).revoke()
        audit.record(actor, "api_key.revoked", key, user=key.user_id)
