from io import StringIO

from infrastructure import spares


def test_the_last_left_is_the_first_taken_and_those_long_idle_are_closed(monkeypatch):
    kept, (old, older, new, newer) = spares.Spares(), (StringIO() for _ in range(4))
    now = 0
    monkeypatch.setattr(spares, "monotonic", lambda: now)
    kept.leave(older)
    kept.leave(old)
    now += spares.IDLE_SECONDS + 1
    kept.leave(new)
    kept.leave(newer)

    assert [kept.take() for _ in range(3)] == [newer, new, None]
    assert [each.closed for each in (older, old, new, newer)] == [True, True, False, False]
