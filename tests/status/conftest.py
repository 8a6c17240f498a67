import pytest

from agent.status import parts, watching
from agent.status.heartbeat import Heart


@pytest.fixture
def clock(stopped_clock):
    """Moves time on by so many seconds."""
    return stopped_clock.shift


@pytest.fixture
def heart(desk, clock):
    """Of a worker that has begun, and whose scheduler runs."""
    heart = Heart()
    heart.beat()
    watching.note_schedule()
    return heart


@pytest.fixture
def live(heart, clock):
    """Time passes while the worker is well."""

    def live(seconds):
        for _beat in range(seconds // 15):
            clock(15)
            watching.note_schedule()
            heart.beat()

    return live


def reading(part):
    return next(each for each in parts.read() if each.part == part)


def unwell():
    return [each.part for each in parts.read() if each.is_unwell]
