"""A model, a shop and a mail server that misbehave, and keep their own records."""

import asyncio
import json
import socket
import threading
import time
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.faults import cases, moments
from tests.faults.services import reserved
from tests.support import back_end, model
from tests.support.processes import free_port

MODEL_TIMEOUT, SLOW = 6, 2
SHOP_TIMEOUT = 20


class Moods:
    """Deals each call its fault, or None, and counts those that it has dealt."""

    def __init__(self, name, faults, calm, trial):
        self._name, self._faults, self._fired = name, faults, trial.fired
        self._deck = cases.deal([*faults, *[None] * calm], trial.random(name))
        self._lock = threading.Lock()
        self.kinds = [f"{name}: {fault}" for fault in faults]

    def next(self):
        with self._lock:
            fault = next(self._deck)
        if fault:
            self._fired.add(f"{self._name}: {fault}")
        return self._faults.get(fault)


@contextmanager
def not_listening(server):
    server.shutdown()
    server.socket.close()
    with reserved(server.server_port):
        yield server.server_port
    server.socket = socket.create_server(server.server_address, backlog=512)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()


def _after(seconds):
    return lambda answer: time.sleep(seconds) or answer


class Model(model.ScriptedModel):
    FAULTS = {
        "slow": _after(SLOW),
        "too slow": _after(MODEL_TIMEOUT + 1),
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
        "too slow": back_end.acts_and(_waits(SHOP_TIMEOUT + 1)),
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


class MailServer:
    FAULTS = {fault: fault for fault in ("slow", "try later", "refuses", "takes it and hangs up")}

    def __init__(self, trial):
        self._moments, self.port, self.letters = trial.moments, free_port(), []
        self._moods, self._put_off = Moods("mail server", self.FAULTS, 20, trial), set()
        self.kinds = self._moods.kinds

    def __enter__(self):
        self._smtp = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60
        )
        self._smtp.start()
        return self

    def __exit__(self, *error):
        self._smtp.stop()

    @contextmanager
    def absent(self):
        self.__exit__()
        with reserved(self.port):
            yield self.port
        self.__enter__()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name.
        mail = message_from_bytes(envelope.content, policy=policy.default)
        # Once is enough, since the desk's later retries are minutes apart.
        fault = None if mail["Message-ID"] in self._put_off else self._moods.next()
        if fault in ("try later", "refuses"):
            self._put_off.add(mail["Message-ID"])
            return "451 Try later" if fault == "try later" else "554 No"
        text = mail.get_body(["plain"]).get_content()
        self.letters += [
            {"id": mail["Message-ID"], "to": t, "text": text} for t in envelope.rcpt_tos
        ]
        if fault == "takes it and hangs up":
            server.transport.close()
        elif fault == "slow":
            await asyncio.sleep(SLOW)
        else:
            await asyncio.to_thread(self._moments.reach, moments.MAIL, session.peer[1])
        return "250 OK"
