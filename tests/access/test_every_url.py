"""Walks every URL as every role, by GET and by POST, against the rules in rules.toml."""

import tomllib
from collections import defaultdict
from pathlib import Path
from uuid import uuid4

from django.test import Client
from django.urls import get_resolver, resolve, reverse

from accounts import keys
from tests.access import rows
from tests.support.undoing import undone

RULES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text())
IN, SIGN_IN, FORBIDDEN, HIDDEN = "let in", "asked to sign in", "forbidden", "hidden"
NOT_TAKEN = "no such method"
# For a visitor, an agent of another team, an agent, a supervisor and an admin.
EXPECTED = {
    "anyone": (IN, IN, IN, IN, IN),
    "nobody": (HIDDEN, HIDDEN, HIDDEN, HIDDEN, HIDDEN),
    "staff": (SIGN_IN, IN, IN, IN, IN),
    "team": (SIGN_IN, HIDDEN, IN, IN, IN),
    "owner": (SIGN_IN, HIDDEN, IN, HIDDEN, HIDDEN),
    "supervisors": (SIGN_IN, FORBIDDEN, FORBIDDEN, IN, IN),
    "team_approvers": (SIGN_IN, HIDDEN, FORBIDDEN, IN, IN),
    "with_two_factor": (SIGN_IN, HIDDEN, HIDDEN, HIDDEN, HIDDEN),
    "admins": (SIGN_IN, FORBIDDEN, FORBIDDEN, FORBIDDEN, IN),
}


def stated(ids):
    """Each URL that has a rule, as (rule, methods, path)."""
    for rule, urls in RULES.items():
        for key, ways in urls.items():
            name, _space, method = key.partition(" ")
            for arguments in [ways] if isinstance(ways, str) else ways:
                args = [ids.get(word, word) for word in arguments.split()]
                path = name if name.startswith("/") else reverse(name, args=args)
                yield rule, [method] if method else ["GET", "POST"], path


def views_of(patterns):
    for pattern in patterns:
        yield from views_of(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]


def test_every_url_has_a_stated_rule():
    names = {word for urls in RULES.values() for ways in urls.values() for word in _words(ways)}
    methods = defaultdict(set)
    for _rule, stated_methods, path in stated(dict.fromkeys(names, 1)):
        methods[resolve(path).tried[-1][-1]].update(stated_methods)

    views = views_of(get_resolver().url_patterns)

    assert [view for view in views if methods[view] != {"GET", "POST"}] == []


def test_each_role_gets_what_the_rules_state(desk):
    ids = {name: row.pk for name, row in rows.make(desk).items()}
    outsider = desk.hire("agent", "outsider")
    outsider.user.teams.set([ids["team"]])
    staff = [outsider, desk.agent, desk.supervisor, desk.admin]
    callers = [Caller(ids), *(Caller(ids, person) for person in staff)]

    wrong = {}
    for rule, methods, path in stated(ids):
        got = {method: tuple(c.outcome_of(method, path) for c in callers) for method in methods}
        taken = {method: each for method, each in got.items() if NOT_TAKEN not in each}
        wrong |= {(method, path): each for method, each in taken.items() if each != EXPECTED[rule]}
        assert taken, path

    assert wrong == {}


class Caller:
    def __init__(self, ids, person=None):
        self.client = person.browser if person else Client()
        self.session = self.client.cookies.output(attrs=[], header="", sep=";")
        self.key = keys.issue(None, person.user, can_approve=True) if person else "none"
        # Enough for most forms to be valid, so that a refusal is about rights.
        self.data = {"version": 1, "kind": "note", "body": "Hi", "reason": "No", "seen": 0}
        self.data |= {"key": uuid4(), "inquiry": f"{ids['inquiry']}:0", "priority": "urgent"}

    def outcome_of(self, method, path):
        response = self.ask(method, path)
        if response.get("Location", "").startswith(f"{reverse('account_login')}?next="):
            return SIGN_IN
        return {401: SIGN_IN, 403: FORBIDDEN, 404: HIDDEN, 405: NOT_TAKEN}.get(
            response.status_code, IN
        )

    def ask(self, method, path):
        """Whatever it changes is undone, so that each request meets the same desk."""
        self.client.cookies.load(self.session)
        options = {"headers": {"Authorization": f"Bearer {self.key}"}}
        if not path.startswith("/api/"):
            options["data"] = self.data
        elif method == "POST":
            options |= {"data": self.data, "content_type": "application/json"}
        with undone():
            return getattr(self.client, method.lower())(path, **options)


def _words(ways):
    return (ways if isinstance(ways, str) else " ".join(ways)).split()
