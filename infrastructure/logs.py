"""Log lines that say which run and request they belong to, and keep customers' words out."""

import json
import logging
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

Facts = dict[str, Any]

_about: ContextVar[Facts] = ContextVar("about")

ABOUT_THE_MACHINE = frozenset(
    {
        *("OperationalError", "InterfaceError", "ConnectionError", "TimeoutError"),
        *("ImportError", "NameError", "ArithmeticError", "RecursionError", "MemoryError"),
    }
)
"""Errors whose messages are kept. Any other may quote a value: a mail, an address, a token.

By name, since Django, psycopg, kombu and redis each have classes of their own for the first four.
"""


@contextmanager
def about(**ids: object) -> Iterator[None]:
    """Every line written inside the block carries these."""
    token = _about.set(current() | {name: pk for name, pk in ids.items() if pk is not None})
    try:
        yield
    except Exception as error:
        # Celery and Django log an error only after it has left the block.
        vars(error).setdefault("_was_about", current())
        raise
    finally:
        _about.reset(token)


def current() -> Facts:
    return _about.get({})


class Formatter(logging.Formatter):
    """Writes a record's `facts` and the ids of `about` beside its message."""

    def __init__(self, *, as_json: bool, quotes_errors: bool) -> None:
        super().__init__()
        self._as_json, self._quotes_errors = as_json, quotes_errors

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        facts = current() | getattr(error, "_was_about", {}) | getattr(record, "facts", {})
        message, trace = self._message(record), "\n".join(self._trace(error, set()))
        if self._as_json:
            at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            line = {"time": at, "level": record.levelname, "logger": record.name}
            line |= {"message": message} | ({"traceback": trace} if trace else {})
            return json.dumps(line | {k: v for k, v in facts.items() if k not in line}, default=str)
        pairs = "".join(f" {k}={json.dumps(v, default=str)}" for k, v in facts.items())
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: "
        return f"{head}{_printable(message)}{pairs}\n{textwrap.indent(trace, '    ')}".rstrip()

    def _message(self, record: logging.LogRecord) -> str:
        if record.name == "celery.app.trace" and isinstance(record.args, dict):
            return str(record.msg) % (record.args | {"exc": "see the traceback"})
        # These two name a path, which may hold the secret of a link that was mailed.
        if record.name == "waitress" and str(record.msg).startswith("Exception while serving"):
            return "An answer broke off"
        if record.name == "django.request" and isinstance(record.args, tuple) and record.args:
            return f"{record.args[0]}: {route_of(getattr(record, 'request', None))}"
        return record.getMessage()

    def _trace(self, error: BaseException | None, seen: set[int]) -> Iterator[str]:
        if error is None or id(error) in seen:
            return
        seen.add(id(error))
        earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        for cause in (earlier, *(error.exceptions if isinstance(error, ExceptionGroup) else ())):
            yield from self._trace(cause, seen)
        yield "Traceback (most recent call last):"
        yield "".join(traceback.format_tb(error.__traceback__)).rstrip()
        kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
        yield f"{kind}: {_printable(self._said(error))}".removesuffix(": ")

    def _said(self, error: BaseException) -> str:
        if self._quotes_errors:
            return str(error)
        if isinstance(error, OSError) and error.strerror:
            return error.strerror
        if ABOUT_THE_MACHINE.isdisjoint(kind.__name__ for kind in type(error).__mro__):
            return ""
        return str(error).partition("\n")[0]  # PostgreSQL quotes rows on the lines that follow.


def route_of(request: object) -> str:
    """The pattern that it matched, which holds nothing that the visitor chose."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route.replace('^', '').removesuffix('$')}" if match else "(no route)"


def _printable(text: str) -> str:
    """Nothing in it can begin a line of its own, or steer a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
