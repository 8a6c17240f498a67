from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from accounts.models.desk import Team
from accounts.models.keys import ApiKey
from accounts.models.roles import Ability, Role
from infrastructure.prepared import Argument, prepared


class UserManager(BaseUserManager["User"]):
    def get_queryset(self) -> models.QuerySet["User"]:
        return super().get_queryset().select_related("role")

    def people(self) -> models.QuerySet["User"]:
        return self.exclude(role__key=Role.ASSISTANT)

    def active(self) -> models.QuerySet["User"]:
        """The assistant is never active, so these are all people."""
        return self.filter(is_active=True)

    def are_several(self) -> bool:
        """If not, there is no one to assign to, and pages leave teams out."""
        return self.active()[1:].exists()

    def able_to(self, ability: Ability) -> models.QuerySet["User"]:
        roles = [role for role in Role.objects.all() if ability in role.abilities]
        return self.active().filter(role__in=roles)

    def admins(self) -> models.QuerySet["User"]:
        return self.able_to(Ability.ADMINISTER)

    def assistant(self) -> "User":
        return self.get(role__key=Role.ASSISTANT)


class User(AbstractBaseUser):
    """A person, or the one row that stands for the assistant, which can never sign in."""

    ASSISTANT_EMAIL = "assistant@countersign.invalid"

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100, blank=True)
    role = models.ForeignKey(Role, models.PROTECT, related_name="users")
    teams = models.ManyToManyField(Team, blank=True, related_name="members")
    is_active = models.BooleanField(default=True)
    language = models.CharField(max_length=10, blank=True)
    """Empty follows the browser."""
    signature = models.TextField(blank=True)
    wants_mail = models.BooleanField(default=True)
    is_away = models.BooleanField(default=False)
    deputy = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", db_index=False)
    """Who hears of this person's work while they are away."""
    last_assigned_at = models.DateTimeField(null=True)
    session_epoch = models.PositiveIntegerField(default=0)
    """Raised to end all of this person's sessions, and their links for setting a password."""

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    api_key: ApiKey | None = None
    """The key through which this user is acting, if any."""
    autopilot_rule: int | None = None
    """The rule that is using this user's rights, if it is not they who act."""

    def __str__(self) -> str:
        # By its address, because a list of authors should not have to load their roles.
        return _("Assistant") if self.email == self.ASSISTANT_EMAIL else self.name or self.email

    @property
    def as_offered(self) -> str:
        """Their name in a list of people to give work to."""
        return _("%(name)s (away)") % {"name": self} if self.is_away else str(self)

    @property
    def is_assistant(self) -> bool:
        return self.role.is_assistant

    @property
    def has_joined(self) -> bool:
        return self.last_login is not None

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.session_epoch}"

    def end_sessions(self) -> None:
        User.objects.filter(pk=self.pk).update(session_epoch=models.F("session_epoch") + 1)
        self.refresh_from_db(fields=["session_epoch"])

    def can(self, ability: Ability) -> bool:
        return self.is_active and ability in self.role.abilities

    @cached_property
    def team_ids(self) -> list[int]:
        return _team_ids(self.pk)


@prepared
def _team_ids(user: Argument) -> models.QuerySet[Any, int]:
    rows = User.teams.through.objects.filter(user=user).order_by("team_id")
    return rows.values_list("team_id", flat=True)
