import gc
import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from infrastructure import heap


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
    execute_from_command_line(sys.argv)
