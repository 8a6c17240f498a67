import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack some letters.
    # Assigned, not defaulted: a variable left over from another Django project must not win.
    is_demo = sys.argv[1:2] == ["demo"]
    os.environ["DJANGO_SETTINGS_MODULE"] = f"countersign.settings.{'demo' if is_demo else 'desk'}"
    try:
        from django.conf import settings

        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, so that a mistake is one line.
    except ImproperlyConfigured as error:
        sys.exit(f"countersign: {error}")
    execute_from_command_line(sys.argv)
