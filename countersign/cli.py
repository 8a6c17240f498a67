import gc
import io
import os
import sys
import textwrap

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from infrastructure import heap

OWN_APPS = ("countersign", "accounts", "tickets", "agent")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack some letters.
    heap.keep_one()
    # Assigned, not defaulted: a variable left over from another Django project must not win.
    is_demo = sys.argv[1:2] == ["demo"]
    os.environ["DJANGO_SETTINGS_MODULE"] = f"countersign.settings.{'demo' if is_demo else 'desk'}"
    # What is loaded now lasts as long as the process, so looking for garbage in it is wasted.
    gc.disable()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"countersign: {error}")
    gc.freeze()
    gc.enable()
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(_overview())
    else:
        execute_from_command_line(sys.argv)


def _overview() -> str:
    """Django's own list would offer `flush` and `createsuperuser` among these, and explain none."""
    lines = ["Usage: countersign COMMAND [--help]", ""]
    for app in OWN_APPS:
        for name in sorted(name for name, home in get_commands().items() if home == app):
            purpose = load_command_class(app, name).help
            lines += textwrap.wrap(f"  {name:20}{purpose}", 80, subsequent_indent=" " * 22)
    return "\n".join([*lines, ""])
