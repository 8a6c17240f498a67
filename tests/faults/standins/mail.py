import asyncio
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.faults import moments
from tests.faults.services import reserved
from tests.faults.standins.moods import SLOW, Moods
from tests.support.processes import free_port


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
