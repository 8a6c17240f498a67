from tests.browser.conftest import browser  # noqa: F401
from tests.support.real_processes import command, migrated, server  # noqa: F401
from tests.system.conftest import closed_port  # noqa: F401
