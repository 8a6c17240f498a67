"""The runner of HTTP tools. An argument is only ever data: it cannot choose a host or a route."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from uuid import UUID

from django.utils.translation import gettext as _

from agent.custom import running, secrets
from agent.custom.arguments import PLACEHOLDER, as_text, invalid
from agent.models import CustomTool
from infrastructure import outbound
from tickets.changes import Unknown

WITH_A_BODY = ("POST", "PUT", "PATCH")


def run(row: CustomTool, arguments: dict[str, Any], key: UUID | None) -> Any:
    method, hidden = row.target["method"], secrets.headers_in(row.secret_headers)
    if row.target.get("has_secrets") and not hidden:
        raise outbound.NotSent("secret_lost", _("Its secret headers must be entered again."))
    headers = {"Accept": "application/json"} | _headers(row, arguments) | hidden
    response = outbound.request(
        method,
        address(row, arguments),
        headers=headers | ({"Idempotency-Key": str(key)} if key else {}),
        json=_rest(row, arguments) if method in WITH_A_BODY else None,
        seconds=row.target["seconds"],
    )
    answer = secrets.without(running.parsed(response.text), hidden.values())
    is_only_queued = response.status_code == HTTPStatus.ACCEPTED and row.amount_argument
    if response.is_success and not is_only_queued:
        return answer
    said = {"status": response.status_code, "answer": as_text(answer)}
    cause = _("The tool answered with status %(status)s. %(answer)s") % said
    raise outbound.Failed("tool_refused", cause) if response.is_client_error else Unknown(cause)


def address(row: CustomTool, arguments: Mapping[str, Any]) -> str:
    url = urlsplit(str(row.target["url"]))
    path = PLACEHOLDER.sub(lambda found: _segment(found[1], arguments), url.path)
    query = PLACEHOLDER.sub(lambda found: quote(_text(found[1], arguments), safe=""), url.query)
    rest = {} if row.target["method"] in WITH_A_BODY else _rest(row, arguments)
    pairs = [
        (name, as_text(item))
        for name, value in rest.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    query = "&".join(filter(None, [query, urlencode(pairs, quote_via=quote)]))
    return url._replace(path=path, query=query).geturl()


def _segment(name: str, arguments: Mapping[str, Any]) -> str:
    """Encoding is not enough: many servers decode a path before they tidy or route it."""
    text = _text(name, arguments)
    if not text.partition(";")[0].strip(". ") or re.search(r"[/\\]", text):
        cause = _("%s is part of an address, so it cannot be empty or dots, or hold a slash.")
        raise invalid(cause % name)
    return quote(text, safe="")


def _headers(row: CustomTool, arguments: Mapping[str, Any]) -> dict[str, str]:
    def encoded(found: re.Match[str]) -> str:
        return quote(_text(found[1], arguments), safe="@:/+")

    headers = secrets.headers_in(row.target["headers"])
    return {name: PLACEHOLDER.sub(encoded, value).strip() for name, value in headers.items()}


def _rest(row: CustomTool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    placed = PLACEHOLDER.findall(row.target["url"] + row.target["headers"])
    return {name: value for name, value in arguments.items() if name not in placed}


def _text(name: str, arguments: Mapping[str, Any]) -> str:
    return as_text(arguments.get(name, ""))
