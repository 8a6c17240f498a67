import time

PATIENCE = 30


def eventually(look, within=PATIENCE, every=0.05):
    """The first true value that `look` returns."""
    deadline = time.monotonic() + within
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{look} was still {found!r} after {within} s.")
        time.sleep(every)
    return found
