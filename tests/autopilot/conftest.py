import pytest

from agent.autopilot import deciding


@pytest.fixture(autouse=True)
def draws(monkeypatch):
    """The next draws for a sample, from 0 to 99. After them, no card is drawn."""
    coming = []
    monkeypatch.setattr(deciding, "randbelow", lambda top: coming.pop(0) if coming else top - 1)
    return coming
