import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from infrastructure.text import one_line
from tickets.queues import batches

LONGEST_TAG = 40
_SEEN = re.compile(r"([0-9]{1,18}):([0-9]{1,9})")


class SeenField(forms.Field):
    """Inquiries as "id:revision", so that a change can tell what its maker had seen."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> dict[int, int]:
        matches = [_SEEN.fullmatch(each) for each in value or ()]
        if not (all(matches) and 0 < len(matches) <= batches.MOST):
            cause = _("Choose from 1 to %(most)s inquiries.")
            raise ValidationError(cause, params={"most": batches.MOST})
        return {int(match[1]): int(match[2]) for match in matches if match}


class PersonField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: User) -> str:
        return obj.as_offered


class TagsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=1000, **options)

    def clean(self, value: Any) -> set[str]:
        names = {one_line(name).lower() for name in re.split("[,，、]", super().clean(value))}
        if any(len(name) > LONGEST_TAG for name in names):
            cause = _("A tag can have %(most)s characters.")
            raise ValidationError(cause, params={"most": LONGEST_TAG})
        return names - {""}
