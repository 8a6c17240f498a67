"""The one way to a model: masked, within the cap, retried, validated and priced."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from agent.models import Provider
from agent.providers import (
    chat,
    exchanges,
    faults,
    images,
    privacy,
    responses,
    service,
    spending,
    transport,
)
from agent.providers.answers import Answer, BadRequest, ChatMessage, ModelFailed, estimate_tokens
from agent.providers.exchanges import as_json
from agent.providers.service import Service
from agent.providers.spending import format_cost

__all__ = [
    "Answer",
    "ChatMessage",
    "ModelFailed",
    "ask",
    "ask_of",
    "format_cost",
    "has_model",
    "has_small_model",
]

USUAL_ANSWER = 500
"""In tokens: what is set aside under the cap until the real length is known."""
SHORTEST_SECRET = 10


def has_model() -> bool:
    current = service.current()
    return current.provider.is_on and bool(current.model)


def has_small_model() -> bool:
    current = service.current()
    return current.provider.is_on and bool(current.small_model)


def ask(
    messages: list[ChatMessage], tools: Sequence[dict[str, Any]] = (), *, small: bool = False
) -> Answer:
    """Call it outside any transaction. The main model stands in for a small one that is not set."""
    current = service.current()
    if not current.provider.is_on:
        raise ModelFailed(_("An admin has switched the model off."))
    small = small and bool(current.small_model)
    try:
        return ask_of(current, messages, tools, small=small)
    except BadRequest:
        blind, _none = images.filled_in(messages, can_see=False)
        if blind == messages or not current.provider.sees_images:
            raise
    # One image that the service cannot decode must not cost the customer their answer.
    return ask_of(current, blind, tools, small=small)


def ask_of(
    current: Service,
    messages: list[ChatMessage],
    tools: Sequence[dict[str, Any]] = (),
    *,
    small: bool = False,
) -> Answer:
    provider, model = current.provider, current.small_model if small else current.model
    if not model:
        raise ModelFailed(_("No model is connected."))
    api = responses if current.api == Provider.Api.RESPONSES else chat
    messages = list(map(privacy.masked_message, messages))
    sent, seen = images.filled_in(messages, provider.sees_images and not small)
    body = api.request(current.preset, model, sent, tools)
    expected = estimate_tokens([messages, tools]) + images.TOKENS_EACH * len(seen)
    estimate = spending.cost_of(provider, small, expected, 0, USUAL_ANSWER)
    with (
        spending.pay(provider, estimate, expected + USUAL_ANSWER) as bill,
        faults.noted(provider),
        exchanges.sending(api.PATH, body, seen) as exchange,
    ):
        raw, retries = transport.post(current, api.PATH, content=as_json(body).encode())
        exchange.response = _without_key(raw, current.key)
        received = api.read(raw)
        # Some servers report no usage, and the budget and the cap must hold all the same.
        prompt = received.prompt_tokens or expected
        cached = min(received.cached_tokens or 0, prompt)
        completion = received.completion_tokens or estimate_tokens(received.message)
        bill.cost = spending.cost_of(provider, small, prompt, cached, completion)
        bill.tokens = prompt + completion
    received.check()
    if seen:
        images.mark_seen(seen)
    return Answer(received.message, model, prompt, cached, completion, bill.cost, retries)


def _without_key(raw: bytes, key: str) -> bytes:
    """A proxy may echo the request's headers. Local servers' keys are mere words, like "ollama"."""
    return raw.replace(key.encode(), "…".encode()) if len(key) >= SHORTEST_SECRET else raw
