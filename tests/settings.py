"""The desk's own settings, in a throwaway folder.

TEST_DATABASE_URL and TEST_REDIS_URL move the suite to PostgreSQL and Redis. The desk's ordinary
variables are ignored, so that a developer's real desk, model and mail server are never touched.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

SHARED = Path(os.environ.get("COUNTERSIGN_SHARED", "../shared"))

for _name in [*os.environ]:
    if _name.startswith(("COUNTERSIGN_", "OPENAI_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
        del os.environ[_name]
os.environ["COUNTERSIGN_DATA_DIR"] = tempfile.mkdtemp(prefix="countersign-tests-")
os.environ["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["COUNTERSIGN_DATA_DIR"], ignore_errors=True)

from countersign.settings.desk import *  # noqa: E402, F403
from countersign.settings.desk import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, because threads cannot share an in-memory database the way they share a real one.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
