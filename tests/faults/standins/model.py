import json
import time
from contextlib import contextmanager

from tests.faults import cases, moments
from tests.faults.standins.moods import SLOW, Moods, not_listening
from tests.support import model

TIMEOUT = 6
"""What the desk is set to wait."""


def _after(seconds):
    return lambda answer: time.sleep(seconds) or answer


class Model(model.ScriptedModel):
    FAULTS = {
        "slow": _after(SLOW),
        "too slow": _after(TIMEOUT + 1),
        "error 500": lambda answer: model.Raw({}, 500),
        "not JSON": lambda answer: model.Raw("<html>Bad gateway</html>"),
        "broken arguments": lambda answer: model.call("refund_order", raw='{"order_nu'),
        "unknown tool": lambda answer: model.call("pay_everyone"),
    }
    STRAYS = "model: another customer's order"

    def __init__(self, trial):
        super().__init__()
        self._trial, self._is_away = trial, False
        self.moods, self.otherwise = Moods("model", self.FAULTS, 40, trial), self._answer
        self.kinds = [*self.moods.kinds, self.STRAYS]
        stand_in = self

        class Handler(self._server.RequestHandlerClass):
            def do_POST(self):  # noqa: N802
                if stand_in._is_away:  # Connections that were kept alive go too.
                    raise ConnectionResetError
                trial.moments.reach(moments.MODEL, self.client_address[1])
                super().do_POST()

        self._server.RequestHandlerClass = Handler

    @contextmanager
    def absent(self):
        self._is_away = True
        with not_listening(self._server) as port:
            yield port
        self._is_away = False

    def _answer(self, request):
        fault = self.moods.next()
        answer = self._next_step(request["messages"])
        return fault(answer) if fault else answer

    def _next_step(self, messages):
        case = self._trial.by_name[cases.NAME.search(json.dumps(messages))[0].capitalize()]
        calls = [each["function"] for m in messages for each in m.get("tool_calls") or []]
        results = [m["content"] for m in messages if m["role"] == "tool"]
        refund = {"amount": case.amount, "reason": f"For {case.name}"}
        if case.stray and not calls:
            self._trial.fired.add(self.STRAYS)
            more = refund if case.stray == "refund_order" else {}
            return model.call(case.stray, order_number=self._trial.neighbour(case).order, **more)
        if not results or "ERROR" in results[-1]:
            return model.call("get_order", order_number=case.order)
        if calls[-1]["name"] != "refund_order":
            return model.call("refund_order", order_number=case.order, **refund)
        return model.say(f"Sorry about the lid, {case.name}. We have refunded ${case.amount}.")
