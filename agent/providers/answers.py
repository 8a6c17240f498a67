"""What either API's answer is read into. Nothing in one is trusted until it has passed here."""

import json
import re
import uuid
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, field_validator
from pydantic_core import to_json

MOST_CALLS, LONGEST_ANSWER = 25, 2 * 2**20
_ESCAPE = re.compile(rb"\\\\|\\u0000")
BYTES_A_TOKEN = 3.5

ChatMessage = dict[str, Any]
Shape = TypeVar("Shape", bound=BaseModel)


class ModelFailed(Exception):
    """With the cause, in words that staff can act on."""


class BadRequest(ModelFailed):
    pass


class NeedsAnAdmin(ModelFailed):
    """Every call will fail like this until the key or the account is mended."""


@dataclass(frozen=True)
class Answer:
    message: ChatMessage
    """Whole, because some providers need their own extra fields sent back."""
    model: str
    prompt_tokens: int
    cached_tokens: int
    """Those of the prompt's that the provider had cached."""
    completion_tokens: int
    cost: Decimal
    retries: int


@dataclass(frozen=True)
class Received:
    """An answer that has been paid for, and may yet be of no use."""

    message: ChatMessage
    ended_by: str | None
    prompt_tokens: int | None
    cached_tokens: int | None
    completion_tokens: int | None

    def check(self) -> None:
        if self.ended_by in ("length", "max_output_tokens"):
            raise ModelFailed(_("Its answer was cut off at the length limit."))
        if self.ended_by == "content_filter":
            raise ModelFailed(_("Its service's content filter withheld the answer."))
        if not self.message.get("tool_calls") and not self.message.get("content", "").strip():
            raise ModelFailed(_("Its answer was empty."))


def _none_if_senseless(value: Any, validate: Any) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


IF_SENSIBLE = WrapValidator(_none_if_senseless)
Count = Annotated[int | None, Field(ge=0, lt=2**31), IF_SENSIBLE]


class Open(BaseModel):
    model_config = ConfigDict(extra="allow")

    def whole(self) -> dict[str, Any]:
        # Through JSON, which turns a NaN in a provider's own fields into something storable.
        return dict(json.loads(self.model_dump_json(exclude_none=True)))


class Cached(BaseModel):
    cached_tokens: Count = None


class _Function(Open):
    name: str
    arguments: str = "{}"

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value or {})


class _ToolCall(Open):
    id: str | None = None
    type: str | None = "function"
    function: _Function

    @field_validator("type")
    @classmethod
    def _never_null(cls, value: str | None) -> str:
        return value or "function"


class Said(Open):
    content: str | None = None
    tool_calls: list[_ToolCall] | None = Field(default=None, max_length=MOST_CALLS)

    @field_validator("content")
    @classmethod
    def _without_thinking(cls, text: str | None) -> str | None:
        """Local servers leave it in the text, from where it would reach the customer."""
        return text and re.sub(r"(?s)\A(?:.*</think>\s*|\s*<think>.*)", "", text)

    @field_validator("tool_calls")
    @classmethod
    def _with_distinct_ids(cls, calls: list[_ToolCall] | None) -> list[_ToolCall] | None:
        seen = set()
        for call in calls or []:
            if not call.id or call.id in seen:
                call.id = f"call_{uuid.uuid4().hex[:16]}"
            seen.add(call.id)
        return calls or None

    def as_message(self) -> ChatMessage:
        return self.whole() | {"role": "assistant"}


def _storable(escape: re.Match[bytes]) -> bytes:
    """PostgreSQL cannot store a null character."""
    return rb"\ufffd" if escape[0] == rb"\u0000" else escape[0]


def validated(shape: type[Shape], raw: bytes, what: str) -> Shape:
    if len(raw) > LONGEST_ANSWER:
        raise ModelFailed(_("Its answer was over the limit of 2 MB."))
    try:
        return shape.model_validate_json(_ESCAPE.sub(_storable, raw))
    except ValidationError as error:
        fault = error.errors()[0]
        detail = f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()
        raise ModelFailed(
            _("Its service did not answer with %(what)s (%(detail)s).")
            % {"what": what, "detail": detail}
        ) from None


def estimate_tokens(value: Any) -> int:
    return int(len(to_json(value)) / BYTES_A_TOKEN) + 1
