"""Secret headers: reading them, and keeping them out of what the other side answers."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

HIDDEN = "[secret]"
SHORTEST, DEEPEST = 4, 50
HEADER = re.compile(r"([A-Za-z0-9_-]{1,100}): *([!-~][ -~]{0,4000})")
NAMED_VALUE = re.compile(r'="?([^\s",;&]{8,})')
"""As in `session=…; theme=dark` or `Token token="…"`."""
OURS = (
    *("host", "connection", "upgrade", "content-length", "transfer-encoding"),
    *("accept-encoding", "idempotency-key"),
)


def headers_in(text: str) -> dict[str, str]:
    """From lines of `Name: value`. An error gives the line's number, and never its text."""
    headers = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if found := HEADER.fullmatch(line.strip()):
            if found[1].lower() in OURS:
                raise ValidationError(_("The desk sets the header %s itself.") % found[1])
            headers[found[1]] = found[2]
        elif line.strip():
            raise ValidationError(_("Line %s is not like “Name: value”, in ASCII.") % number)
    return headers


def without(value: Any, secrets: Iterable[str]) -> Any:
    """Text or JSON data, with each secret hidden in the spellings that servers echo."""
    spellings = {each for secret in secrets for each in _spellings(secret) if len(each) >= SHORTEST}
    if not spellings:
        return value
    longest_first = sorted(spellings, key=len, reverse=True)
    return _hidden(value, re.compile("|".join(map(re.escape, longest_first))), 0)


def _hidden(value: Any, secret: re.Pattern[str], depth: int) -> Any:
    if depth > DEEPEST:
        return "…"
    if isinstance(value, dict):
        return {_hidden(k, secret, 0): _hidden(v, secret, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [_hidden(item, secret, depth + 1) for item in value]
    return secret.sub(HIDDEN, str(value)) if secret.search(str(value)) else value


def _spellings(secret: str) -> Iterator[str]:
    scheme, _space, token = secret.partition(" ")
    parts = [secret, token.strip(), *NAMED_VALUE.findall(secret)]
    if scheme.lower() == "basic":
        with suppress(ValueError):
            pair = b64decode(token).decode()
            name, _colon, password = pair.partition(":")
            parts += [pair, password or name]
    for part in parts:
        escaped = json.dumps(part)[1:-1]
        yield from (part, escaped, escaped.replace("/", r"\/"), quote(part), quote_plus(part))
