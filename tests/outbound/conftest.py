from tests.support.receiver import other_receiver, receiver  # noqa: F401
