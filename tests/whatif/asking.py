"""Starts what-ifs as a supervisor does, from the form."""

from decimal import Decimal

from agent.models import Rerun, WhatIf
from tickets.changes import Change

NEW = "/quality/what-if/new/"
Verdict = Rerun.Verdict


def as_shown(person, url=NEW):
    """What a browser would send if nothing were touched."""
    form = person.browser.get(url).context["form"]
    values = {field.html_name: field.value() for field in (*form, *form.orders, *form.rule)}
    return {
        name: value.replace("\n", "\r\n") if isinstance(value, str) else value
        for name, value in values.items()
        if isinstance(value, Decimal) or value not in (None, False)
    }


def start(person, url=NEW, **typed):
    response = person.browser.post(url, as_shown(person, url) | typed)
    assert response.status_code == 302, response.text
    return WhatIf.objects.latest("pk")


def what_if(desk, url=NEW, **typed):
    """Each rerun by its run's id."""
    started = start(desk.supervisor, url, **typed)
    desk.work()
    started.refresh_from_db()
    return started, {rerun.run_id: rerun for rerun in started.reruns.all()}


def summaries(result):
    return [Change.load(deed["preview"]).summary() for deed in result["actions"]]
