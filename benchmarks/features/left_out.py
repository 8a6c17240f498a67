"""Names what the desk offers and no case timed."""

import inspect

from django.core.management import get_commands
from django.urls import resolve
from django.views.generic import RedirectView

from tests.access.test_every_url import stated
from tests.support.outside_assistant import OutsideAssistant

OURS = ("countersign", "agent", "tickets", "accounts")


def names(scene, timed):
    calls = {f"{name.split()[0]} {url}" for _interface, name, url in timed}
    urls = {url for *_names, url in timed}
    unseen, unchanged = set(), set()
    for _rule, _methods, path in stated({name: row.pk for name, row in scene.rows.items()}):
        match = resolve(path)
        name = match.view_name if match.url_name else path
        if changes := {f"{method} {name}" for method in _changing_methods(match.func)}:
            unchanged |= changes - calls if name != "mcp" else set()
        elif name not in urls:
            unseen.add(name)
    commands = {name for name, app in get_commands().items() if app in OURS}
    offered = {
        *(("MCP", tool) for tool in OutsideAssistant(scene.desk.admin, scene.inquiry).tools),
        *(("command", command) for command in commands),
    }
    called = {(interface, name.split()[0]) for interface, name, _url in timed}
    return {
        "Changes left out": unchanged,
        "Other URLs left out, which show no page on a plain GET": unseen,
        "Tools and commands left out": {name for _interface, name in offered - called},
    }


def _changing_methods(view):
    if actions := getattr(view, "actions", None):
        return {method.upper() for method in actions} - {"GET", "HEAD"}
    if view_class := getattr(view, "view_class", None):
        return {"POST"} if hasattr(view_class, "post") and view_class is not RedirectView else set()
    # A function does not declare its methods, but it or a helper beside it names the one it takes.
    view = inspect.unwrap(view)
    named = map(view.__globals__.get, view.__code__.co_names)
    helpers = [
        each for each in named if inspect.isfunction(each) and each.__module__ == view.__module__
    ]
    return {"POST"} if any("POST" in inspect.getsource(f) for f in (view, *helpers)) else set()
