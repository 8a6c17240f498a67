"""A program that uses the API as its documentation says to: it repeats a call under its key."""

import json
import time
import uuid
from http.client import HTTPException
from itertools import cycle
from typing import NamedTuple

from tests.faults.moments import Tally
from tests.support.rest import fetch

GIVES_UP_AFTER = 180
RETRIED = "client: repeats a call that broke off"


class Answer(NamedTuple):
    status: int
    data: dict
    is_first: bool
    """If not, an earlier try broke off, and may have done the work."""


class Client:
    def __init__(self, ports, key, fired):
        self._ports, self._key, self._fired = cycle(ports), key, fired
        self.posting = Tally()
        """How many POSTs are under way, by port."""

    def call(self, method, path, fields=None, key=None):
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        if method == "POST":
            headers["Idempotency-Key"] = key or str(uuid.uuid4())
        body = None if fields is None else json.dumps(fields).encode()
        deadline, is_first = time.monotonic() + GIVES_UP_AFTER, True
        while time.monotonic() < deadline:
            port = next(self._ports)
            self.posting.add(port, method == "POST")
            try:
                response = fetch(port, f"/api/v1/{path}", method, body, headers)
                if response.status < 500:
                    self._fired.add(RETRIED, method == "POST" and not is_first)
                    return Answer(response.status, response.data, is_first)
                is_first = False
            except ConnectionRefusedError:
                pass
            except (OSError, HTTPException):
                is_first = False
            finally:
                self.posting.add(port, -(method == "POST"))
            time.sleep(0.25)
        raise TimeoutError(f"{method} {path} got no answer in {GIVES_UP_AFTER} s.")

    def must(self, *arguments, **options):
        answer = self.call(*arguments, **options)
        assert answer.status < 300, (arguments, answer)
        return answer.data
