"""The demo shares no data, key, address or mail server with a real desk on the same machine."""

import os

from countersign.settings import environment

os.environ["COUNTERSIGN_DATA_DIR"] = str(environment.data_dir() / "demo")
for _name in (
    *("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "COUNTERSIGN_URL", "COUNTERSIGN_CURRENCY"),
    *("COUNTERSIGN_STORAGE_URL", "COUNTERSIGN_SECRET_KEY"),
):
    os.environ.pop(_name, None)

from countersign.settings.desk import *  # noqa: E402, F403

DEMO = True
SESSION_COOKIE_NAME = "countersign_demo_session"
CSRF_COOKIE_NAME = "countersign_demo_csrf"
LOGIN_URL = "demo"
# Its people have no passwords to be asked for again.
ACCOUNT_REAUTHENTICATION_REQUIRED = MFA_REAUTHENTICATION_REQUIRED = False
