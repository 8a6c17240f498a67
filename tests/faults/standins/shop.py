import time

from tests.faults import moments
from tests.faults.standins.moods import SLOW, Moods, not_listening
from tests.support import back_end

TIMEOUT = 20
"""What the desk waits for an action."""


class Forgetful(back_end.Shop):
    """It acts on every call, key or no key, so that its own care hides no fault of the desk's."""

    def act(self, key, action):
        with self.lock:
            self.carry_out(action | {"key": key})
            self.outcomes[key] = {"status": "done", "reference": f"R-{len(self.made)}"}
            return self.outcomes[key]


def _waits(seconds):
    return lambda handler: time.sleep(seconds) or handler.answer(200, {"status": "done"})


class Shop(back_end.BackEnd):
    WRITES = {
        "slow": back_end.acts_and(_waits(SLOW)),
        "too slow": back_end.acts_and(_waits(TIMEOUT + 1)),
        "acts and hangs up": back_end.acts_and(back_end.drops),
        "acts and says 500": back_end.acts_and(back_end.says(500)),
        "hangs up without acting": back_end.drops,
        "refuses": back_end.answers(422, status="refused", message="Not today."),
    }
    READS = {
        "slow to read": lambda handler: time.sleep(SLOW) or handler._usual(),
        "error 503": back_end.answers(503),
        "nonsense": back_end.answers(200, results="none"),
    }

    def __init__(self, trial, orders):
        super().__init__()
        self.socket.listen(512)
        self._moments, self.shop, self.keys = trial.moments, Forgetful(orders), []
        self.made = self.shop.made
        self._writes = Moods("shop", self.WRITES, 14, trial)
        self._reads = Moods("shop", self.READS, 120, trial)
        self.kinds = [*self._writes.kinds, *self._reads.kinds]
        self.faults = {
            "POST /actions": self._write,
            "GET /actions": self._read,
            "GET /orders": self._read,
        }

    def absent(self):
        return not_listening(self)

    def _write(self, handler):
        self.keys.append(handler.headers["Idempotency-Key"])
        (self._writes.next() or back_end.acts_and(self._confirm))(handler)

    def _confirm(self, handler):
        self._moments.reach(moments.SHOP, handler.client_address[1])
        handler.answer(200, self.shop.outcomes[handler.headers["Idempotency-Key"]])

    def _read(self, handler):
        fault = self._reads.next()
        fault(handler) if fault else handler._usual()
