"""For the process in which evaluations run, whose environment names only a temporary folder."""

import secrets

from countersign.settings.desk import *  # noqa: F403
from countersign.settings.desk import DATABASES, INSTALLED_APPS

# In memory alone, so that the model's key cannot be read from whatever a crash leaves on disk.
SECRET_KEY = secrets.token_urlsafe(50)
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
# Tables are made straight from the models, which takes a fraction of the time.
MIGRATION_MODULES = dict.fromkeys(app.rpartition(".")[2] for app in INSTALLED_APPS)
