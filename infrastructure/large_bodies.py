"""Lets a page admit one large upload, though the web server refuses them from anyone else.

Waitress stores a whole body before Django can ask who sent it, so the page's permit is in the URL.
"""

import json
from base64 import b64decode
from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qs, urlencode

from django.core import signing
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

VALID_FOR = timedelta(days=1)
FORM_FIELDS = 2**20


def permitted(path: str, most_bytes: int) -> str:
    """The URL to post the upload to."""
    return f"{path}?{urlencode({'permit': signing.dumps(most_bytes, salt=_salt(path))})}"


def lasting_permit(path: str, most_bytes: int) -> str:
    """For a webhook, which gives it as the username in its URL."""
    return _signer(path).sign(str(most_bytes))


class TooLargeForTheAPI(RequestEntityTooLarge):
    def to_response(self, ident: Any = None) -> Any:
        error = json.dumps({"code": "too_large", "detail": self.body}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], error


class Parser(HTTPRequestParser):
    path: str
    query: str

    def received(self, data: bytes) -> int:
        taken = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge) and self.path.startswith("/api/"):
            limit = self.adj.max_request_body_size // 2**20
            self.error = TooLargeForTheAPI(f"The body is over the limit of {limit} MB.")
        return taken

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        most_bytes = _allowed(self.path, self.query) if "permit=" in self.query else 0
        if most_bytes := most_bytes or _lastingly_allowed(self.path, self.headers):
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = most_bytes + FORM_FIELDS


def _allowed(path: str, query: str) -> int:
    permit = parse_qs(query).get("permit", [""])[0]
    try:
        return int(signing.loads(permit, salt=_salt(path), max_age=VALID_FOR))
    except signing.BadSignature:
        return 0


def _lastingly_allowed(path: str, headers: Mapping[str, str]) -> int:
    scheme, _space, credentials = headers.get("AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "basic":
        return 0
    try:
        return int(_signer(path).unsign(b64decode(credentials).decode().partition(":")[0]))
    except (signing.BadSignature, ValueError):
        return 0


def _signer(path: str) -> signing.Signer:
    return signing.Signer(salt=_salt(path), sep=".")


def _salt(path: str) -> str:
    return f"large body {path}"
