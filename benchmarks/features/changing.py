"""What people do on the pages, and programs through the API. The rows are in changes/."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from django.apps import apps
from django.urls import reverse
from lxml import html

from benchmarks.features.case import Case
from benchmarks.features.things import Things


@dataclass
class Row:
    """README.md says what each field means."""

    of: str = ""
    given: str = ""
    send: dict = field(default_factory=dict)
    form: str = ""
    confirm: str = ""
    records: str = ""
    leaves: list = field(default_factory=list)
    shows: str = ""


def cases(scene, *tables):
    for table in tables:
        rows = tomllib.loads((Path(__file__).parent / "changes" / f"{table}.toml").read_text())
        for key, fields in rows.items():
            yield _case(scene, key if table == "api" else f"POST {key}", Row(**fields), table)


def _case(scene, name, row, table):
    assert row.records or row.leaves or row.shows, f"Nothing shows that {name} was done."
    method, url_name = name.split()[:2]
    admin, is_api = scene.desk.admin, table == "api"
    client = admin.api() if is_api else admin.browser
    headers = {} if is_api else {"HX-Request": "true"}

    def prepare():
        things = Things(scene)
        for given in row.given.split():
            things[given]
        path, _mark, query = row.of.format_map(things).partition("?")
        url = reverse(url_name, args=path.split()) + (f"?{query}" if query else "")
        data = things.filled(row.send)
        if row.form:
            data = _fields(client.get(url), row.form) | data
        if row.confirm:
            data = _fields(client.post(url, data), row.confirm, pressed=True) | data
        assert not (row.leaves and is_there(things)), f"{name} has nothing to do."
        return things, url, data

    def send(prepared):
        _things, url, data = prepared
        response = getattr(client, method.lower())(url, data, headers=headers)
        text = b"".join(response).decode(errors="replace")
        assert response.status_code < 400, (name, response.headers, text[:1000])
        return f"{response.headers} {text}"

    def is_there(things):
        model, fields = row.leaves
        return apps.get_model(model).objects.filter(**things.filled(fields)).exists()

    def check(prepared):
        with prepared[0] as things:
            assert not row.leaves or is_there(things), f"{name} left no {row.leaves}."

    interface = "API" if is_api else "page"
    return Case(interface, name, send, row.shows, prepare, url_name, row.records, check)


def _fields(page, name, pressed=False):
    """What a browser would send of the form that has this field."""
    found = html.fromstring(page.text).xpath("//form//*[@name=$name]", name=name)
    assert found, f"No field {name} in: {re.sub(r'<[^>]*>|  +', '', page.text)[-1000:]}"
    fields = {}
    for key, value in next(found[0].iterancestors("form")).form_values():
        fields.setdefault(key, []).append(value)
    return fields | ({name: found[0].get("value")} if pressed else {})
