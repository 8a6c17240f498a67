"""Requests to the service. This is the only layer that retries, and its patience is bounded."""

import random
import re
from functools import cache, lru_cache
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.translation import gettext as _

from agent.providers.answers import BadRequest, ModelFailed, NeedsAnAdmin
from agent.providers.service import Service
from infrastructure import outbound
from infrastructure.outbound.waits import retry_after
from infrastructure.text import one_line
from infrastructure.turns import network_call

if TYPE_CHECKING:
    import openai

OUTAGE, RATE_LIMIT, TO_CONNECT, FIRST_WAIT = 8, 60, 3, 0.5
"""In seconds. The first two are how long after the first failure a try may still start."""
MOST_TRIES = {OUTAGE: 5, RATE_LIMIT: 8}
MOST_BYTES = 32 * 2**20

# Services disagree on the status for each of these, so their words count too.
_NO_CREDIT = re.compile("insufficient_quota|Arrearage|credit balance is too low")
_BAD_KEY = re.compile("invalid_api_key|API_KEY_INVALID|API key not valid|pass a valid API key")
_FILTERED = re.compile("content_filter|data_inspection_failed")
_TOO_LONG = re.compile("context[_ ](?:length|size|window)|prompt is too long")


class _Passing(ModelFailed):
    def __init__(self, cause: str, patience: int = OUTAGE, wait: float | None = None) -> None:
        super().__init__(cause)
        self.patience, self.wait = patience, wait


def post(service: Service, path: str, **request: Any) -> tuple[bytes, int]:
    """The answer's bytes, and how many retries they took. `request` is for the client's `post`."""
    tries, waited, first_failure = 0, 0.0, None
    with network_call():
        while True:
            try:
                return _post_once(service, path, request), tries
            except _Passing as failure:
                first_failure = first_failure or monotonic()
                # Spread out, so that runs which failed together do not return together.
                wait = failure.wait or FIRST_WAIT * 2**tries * random.uniform(0.75, 1)  # noqa: S311
                tries += 1
                waited = max(waited, monotonic() - first_failure) + wait
                if waited > failure.patience or tries >= MOST_TRIES[failure.patience]:
                    raise ModelFailed(_given_up(failure, tries)) from None
                sleep(wait)


def _given_up(failure: _Passing, tries: int) -> str:
    if failure.wait and failure.wait > failure.patience:
        return f"{failure} " + _("It asked for a wait of %d seconds.") % failure.wait
    return f"{failure} " + _("It was tried %d times.") % tries


@lru_cache(maxsize=4)
def _client(base_url: str, key: str, timeout: int) -> "openai.OpenAI":
    import openai  # Slow to import, and a desk with no model never needs it.

    from infrastructure.outbound.transports import Transport

    class Client(openai.OpenAI):
        def platform_headers(self) -> dict[str, str]:
            return {}  # What this machine runs is none of the service's business.

    guarded = Transport(timeout, MOST_BYTES)
    client = Client(
        base_url=base_url,
        api_key=key or "none",  # Local servers want no key, but the client insists on one.
        timeout=openai.Timeout(timeout, connect=TO_CONNECT),
        max_retries=0,
        # Customers' words go to the address that an admin chose, and no further.
        http_client=openai.DefaultHttpxClient(transport=guarded, follow_redirects=False),
    )
    vars(client).update(_prepare_url=cache(client._prepare_url))  # Slow, and always the same.
    return client


def _post_once(service: Service, path: str, request: dict[str, Any]) -> bytes:
    import openai

    client = _client(service.base_url, service.key, settings.MODEL_TIMEOUT)
    # Never chained to the client's own errors, which may quote the key into a log.
    try:
        # `post` skips the client's typed conversion of the request, which is most of its time.
        answer: bytes = client.post(path, cast_to=bytes, **request)
    except (outbound.Failed, openai.APIConnectionError) as failure:
        if failure.code == "private_address":
            raise NeedsAnAdmin(str(failure)) from None
        if failure.code == "too_large":
            raise ModelFailed(str(failure)) from None
        if failure.code == "timed_out":
            cause = _("It did not answer in %s seconds.") % settings.MODEL_TIMEOUT
            raise ModelFailed(cause) from None
        raise _Passing(_("Its service could not be reached.")) from None
    except openai.APIStatusError as error:
        raise _explained(error, service.key) from None
    return answer


def _explained(error: "openai.APIStatusError", key: str) -> ModelFailed:
    status, text = error.status_code, str(error.body)
    if status == 402 or _NO_CREDIT.search(text):
        return NeedsAnAdmin(_("The account with its service has run out of credit."))
    if status in (401, 403) or _BAD_KEY.search(text):
        return NeedsAnAdmin(_("Its service refused the API key."))
    if status == 400 and _FILTERED.search(text):
        return ModelFailed(_("Its service's content filter refused the conversation."))
    if status == 429:
        cause = _("Its service is limiting the rate of requests.")
        return _Passing(cause, RATE_LIMIT, retry_after(error.response.headers))
    if _TOO_LONG.search(text):
        cause = _("The conversation does not fit the model's context.")
        return ModelFailed(f"{cause} {_said(error.body, key)}".strip())
    answered = _("Its service answered with error %s.") % status
    cause = f"{answered} {_said(error.body, key)}".strip()
    if status in (408, 409) or status >= 500:
        return _Passing(cause, OUTAGE, retry_after(error.response.headers))
    return BadRequest(cause) if status in (400, 413, 415, 422) else ModelFailed(cause)


def _said(body: object, key: str) -> str:
    if isinstance(body, list) and body and isinstance(body[0], dict):
        body = body[0].get("error")  # Gemini wraps its errors in a list.
    said = str(body.get("message", "")) if isinstance(body, dict) else ""
    return one_line(said.replace(key, "…") if key else said)[:300]
