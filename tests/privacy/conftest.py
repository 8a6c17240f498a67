import pytest

from tests.custom.conftest import Tools, backend  # noqa: F401
from tests.intake.conftest import post  # noqa: F401
from tests.mail.conftest import mailbox  # noqa: F401
from tests.privacy.life import Life
from tests.support.receiver import receiver  # noqa: F401
from tests.webhooks.conftest import subscribe  # noqa: F401


@pytest.fixture
def life(desk, model, post, mailbox, backend, subscribe):  # noqa: F811
    hook, tools = subscribe(), Tools(desk, backend)
    tools.credit()
    life = Life(desk, model, post).live()
    hook.sweep()
    return life
