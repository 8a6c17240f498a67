"""An id that no database column can hold is a wrong choice like any other."""

from django import forms
from django.urls import get_resolver

from tests.access import rows
from tests.access.test_every_url import Caller, stated

TOO_LONG = "9" * 25


def model_choices(form=forms.BaseForm):
    is_ours = not form.__module__.startswith("django.")
    for name, field in getattr(form, "base_fields", {}).items() if is_ours else ():
        if isinstance(field, forms.ModelChoiceField):
            yield name, field
    for child in form.__subclasses__():
        yield from model_choices(child)


def test_every_choice_of_rows_refuses_it(desk):
    assert get_resolver().url_patterns  # Imports every form.
    fields = [field for _name, field in model_choices() if field.queryset is not None]
    assert len(fields) > 15

    for field in fields:
        is_multiple = isinstance(field, forms.ModelMultipleChoiceField)
        form = forms.Form({"chosen": [TOO_LONG] if is_multiple else TOO_LONG})
        form.fields["chosen"] = field
        assert form.has_error("chosen", "invalid_choice")


def test_no_form_or_filter_fails_on_it(desk):
    ids = {name: row.pk for name, row in rows.make(desk).items()}
    paths = [path for _rule, _methods, path in stated(ids)]
    admin = Caller(ids, desk.admin)
    admin.client.raise_request_exception = False
    names = {name for name, _field in model_choices()} | {"successor"}
    admin.data = dict.fromkeys(names, TOO_LONG) | admin.data

    asked = [(method, path) for path in paths for method in ("GET", "POST")]

    assert [each for each in asked if admin.ask(*each).status_code >= 500] == []
