from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm, CheckboxSelectMultiple, ModelMultipleChoiceField, ValidationError
from django.forms.renderers import TemplatesSetting

from infrastructure.refusals import Refusal


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class RowsField(ModelMultipleChoiceField):  # type: ignore[type-arg]
    """Rows to tick. Django's own field lets an id that is too large for SQLite crash the page."""

    widget = CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:
            cause, params = self.error_messages["invalid_choice"], {"value": max(value, key=len)}
            raise ValidationError(cause, "invalid_choice", params) from None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a refusal on the form, so that what was typed is kept."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.cause)


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a form that is not shown again, or a refusal that names the field."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal("invalid", f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
