from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from agent.approvals.together import MOST_AT_ONCE


class NumbersField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        if len(value or []) > MOST_AT_ONCE:
            cause = _("At most %(count)s cards can be approved together.")
            raise forms.ValidationError(cause, params={"count": MOST_AT_ONCE})
        number = forms.IntegerField(min_value=1, max_value=2**63 - 1)
        return [number.clean(each) for each in value or []]


class ChoosingForm(forms.Form):
    card = NumbersField(label=_("Cards"), required=False)
    without = forms.IntegerField(required=False)


class TogetherForm(forms.Form):
    card = NumbersField(label=_("Cards"))
    version = NumbersField(label=_("Versions"))

    def clean(self) -> dict[str, Any]:
        if len(self.cleaned_data.get("card", [])) != len(self.cleaned_data.get("version", [])):
            self.add_error("version", _("Each card needs the version that you saw."))
        return self.cleaned_data


class ReassignForm(forms.Form):
    def __init__(self, people: list[User], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_id = {str(person.pk): person for person in people}
        self.fields["owner"] = forms.TypedChoiceField(
            label=_("Who will do it?"),
            help_text=_("Only people who can see the card are listed."),
            choices=[(pk, person.as_offered) for pk, person in by_id.items()],
            coerce=by_id.__getitem__,
        )


class NotDoneForm(forms.Form):
    reason = forms.CharField(
        label=_("How do you know?"),
        help_text=_("The card can then be raised again, which would do it anew."),
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )
