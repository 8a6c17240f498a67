"""Loads or times one of our databases, with the desk's own settings. `__main__` starts it."""

import json
import os
import sys
import tempfile

import django

from benchmarks.inprocess import SHARED


def main(location, task, *arguments):
    sys.path.append(str(SHARED.resolve() / "tools"))
    for name in [*os.environ]:
        if name.startswith(("COUNTERSIGN_", "OPENAI_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
            del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COUNTERSIGN_DATA_DIR"] = folder
        os.environ["DATABASE_URL" if "://" in location else "COUNTERSIGN_DATA_DIR"] = location
        os.environ["DJANGO_SETTINGS_MODULE"] = "countersign.settings.desk"
        django.setup()
        from benchmarks.pages import arrivals, loading, visits

        if task == "load":
            print(loading.load(int(*arguments)))
        elif task == "pages":
            print(json.dumps(visits.time_all() | arrivals.time_lists()))
        else:
            print(json.dumps(arrivals.time_all(int(*arguments))))


if __name__ == "__main__":
    main(*sys.argv[1:])
