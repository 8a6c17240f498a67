from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Role, Team, User
from infrastructure.forms import RowsField

PEOPLES_ROLES = Role.objects.exclude(key=Role.ASSISTANT)
COLLEAGUES = User.objects.active().order_by("name", "email")


class AccessForm(forms.Form):
    role = forms.ModelChoiceField(PEOPLES_ROLES, label=_("Role"), empty_label=None)
    teams = RowsField(Team.objects.all(), label=_("Teams"), required=False)

    def __init__(self, data: Any, *, with_teams: bool, **initial: Any) -> None:
        super().__init__(data, initial=initial)
        if not with_teams:
            del self.fields["teams"]


class InvitationForm(AccessForm):
    email = forms.EmailField(label=_("Email"), max_length=254)
    name = forms.CharField(
        label=pgettext_lazy("of a person", "Name"), max_length=100, required=False
    )

    field_order = ["email", "name"]


class ProfileForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a person", "Name"), max_length=100, required=False
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("The browser's language")), *settings.LANGUAGES],
        required=False,
    )
    signature = forms.CharField(
        label=_("Signature"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Goes under the mail that you write, above the mailbox's own."),
    )
    wants_mail = forms.BooleanField(label=_("Send notifications by mail too"), required=False)
    is_away = forms.BooleanField(
        label=_("Away"), required=False, help_text=_("No new inquiries are assigned in turn.")
    )
    deputy = forms.ModelChoiceField(
        COLLEAGUES,
        label=_("Deputy"),
        required=False,
        empty_label=_("Nobody"),
        help_text=_("Gets the notifications while away, and gains no rights by it."),
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data, initial={name: getattr(person, name) for name in self.base_fields})
        others = COLLEAGUES.exclude(pk=person.pk)
        self.fields["deputy"].queryset = others  # type: ignore[attr-defined]
        if not others.exists():
            del self.fields["deputy"]
            if not person.is_away:  # Or they could never come back.
                del self.fields["is_away"]


class TeamForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    members = RowsField(COLLEAGUES, label=_("Members"), required=False)
    assigns_in_turn = forms.BooleanField(
        label=_("Assign in turn"),
        required=False,
        help_text=_("Each new inquiry goes to the next member who is not away."),
    )
    is_default = forms.BooleanField(
        label=_("Default team"),
        required=False,
        help_text=_("New inquiries start here, unless routing sends them elsewhere."),
    )

    def __init__(self, data: Any, team: Team) -> None:
        now = {"members": team.members.all()} if team.pk else {}
        super().__init__(data, initial=vars(team) | now)
        self.fields["is_default"].disabled = team.is_default
