"""Every URL, with one odd value in every field that any form has."""

import pytest
from django import forms
from django.urls import get_resolver

from tests.access import rows
from tests.access.test_every_url import Caller, stated

pytestmark = pytest.mark.fuzzing

READ_WITHOUT_A_FORM = {"q", "page", "before", "after", "token", "next", "session", "successor"}


def field_names(form=forms.BaseForm):
    yield from getattr(form, "base_fields", ())
    for child in form.__subclasses__():
        yield from field_names(child)


def test_no_value_breaks_a_page(desk):
    assert get_resolver().url_patterns  # Imports every form.
    ids = {name: row.pk for name, row in rows.make(desk).items()}
    admin, faults = Caller(ids, desk.admin), {}
    pages = [path for _rule, _methods, path in stated(ids) if not path.startswith("/api/")]
    names = READ_WITHOUT_A_FORM.union(field_names())

    for value in ("²", "a\0", "9" * 25, "9" * 4400, "[" * 2000):
        admin.data = dict.fromkeys(names, value)
        for method, path in ((method, path) for path in pages for method in ("GET", "POST")):
            try:
                admin.ask(method, path)
            except Exception as error:
                faults[method, path, value[:5], len(value)] = repr(error)[:100]

    assert faults == {}
