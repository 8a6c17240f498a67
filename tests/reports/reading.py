"""Reports as their readers get them: from the page, and from the downloaded file."""

import csv
import io
import re
from datetime import datetime
from html import unescape

from accounts.models import Ability, Role, Team

MARCH = {"first": "2026-03-01", "last": "2026-03-31"}


def at(moment):
    """A day and time of 2026, in UTC."""
    return datetime.fromisoformat(f"2026-{moment}+00:00")


def table_in(response):
    assert response.status_code == 200
    text = b"".join(response.streaming_content).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))


def exported(person, name, **query):
    """The rows, without the headings."""
    return table_in(person.browser.get(f"/reports/{name}.csv", query))[1:]


def counted(person, name, **query):
    """The first number of each row that has one."""
    return {row[0]: int(row[1]) for row in exported(person, name, **query) if int(row[1])}


def figures(person, page="", **query):
    html = person.browser.get(f"/reports/{page}", query).text
    found = re.findall(r'<dt>(.*?)</dt><dd class="value">(.*?)</dd>', html, re.DOTALL)
    return {unescape(label): value for label, value in found}


def approved(desk):
    chat = desk.asks_for_refund(desk.order())
    desk.supervisor.approve(chat.proposal)
    return chat


def team_lead(desk):
    """Reads reports, and is in the default team alone. There is a second team."""
    Role.objects.create(key="lead", name="Lead", abilities=[Ability.OVERSEE])
    return desk.hire("lead"), Team.objects.create(name="Wholesale")
