"""For libraries that want a `requests` session. It raises `Failed`, and not requests' errors."""

from io import BytesIO
from typing import Any

import requests

from infrastructure import outbound

SLOW_UPLOAD = 100_000
"""In bytes a second. A mail with large attachments is given that much longer."""


class Session(requests.Session):
    def __init__(self, seconds: float = outbound.SECONDS) -> None:
        super().__init__()
        self.seconds, self.trust_env = seconds, False  # Or ~/.netrc would sign requests.
        self.headers.clear()

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        body: Any = request.body
        answer = outbound.request(
            str(request.method),
            str(request.url),
            headers={name: str(value) for name, value in request.headers.items()},
            content=body,
            seconds=self.seconds + len(body or "") // SLOW_UPLOAD,
        )
        response = requests.Response()
        response.status_code, response.reason = answer.status_code, answer.reason_phrase
        response.headers.update(answer.headers)
        response.raw, response.encoding = BytesIO(answer.content), answer.encoding
        response.request, response.url = request, str(answer.url)
        return response
