"""What really crossed the wire, for whoever keeps a record of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from agent.providers.answers import ModelFailed


def as_json(value: Any) -> str:
    """As a request is written."""
    return to_json(value).decode()


@dataclass
class Exchange:
    path: str
    request: dict[str, Any]
    images: list[int]
    """The ids of the attachments that are in the request."""
    response: bytes = b""
    failure: str = ""


_heard: ContextVar[list[Exchange]] = ContextVar("heard")


@contextmanager
def overheard() -> Iterator[list[Exchange]]:
    """Every request that this thread sends to a model during the block, failed ones too."""
    token = _heard.set([])
    try:
        yield _heard.get()
    finally:
        _heard.reset(token)


@contextmanager
def sending(path: str, request: dict[str, Any], images: list[int]) -> Iterator[Exchange]:
    exchange = Exchange(path, request, images)
    _heard.get([]).append(exchange)
    try:
        yield exchange
    except ModelFailed as failure:
        exchange.failure = str(failure)
        raise
