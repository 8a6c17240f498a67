"""Steps refer to an image by its id, and it is read from its file only as a request leaves."""

import base64
from contextlib import suppress
from typing import Any

from agent.providers.answers import ChatMessage
from infrastructure.turns import network_call
from tickets.models import Attachment

MOST_SENT, MOST_BYTES, TOKENS_EACH = 10, 20 * 2**20, 1000

_NOT_SHOWN = {"type": "text", "text": "[This image is not shown, so it was not read.]"}


def part_for(attachment: Attachment) -> dict[str, Any]:
    return {"type": "attachment", "id": attachment.pk}


def filled_in(messages: list[ChatMessage], can_see: bool) -> tuple[list[ChatMessage], list[int]]:
    """The messages as they are sent, and the ids of the images in them: the newest that fit."""
    lists = [each["content"] for each in messages if isinstance(each.get("content"), list)]
    ids = [part["id"] for parts in lists for part in parts if part["type"] == "attachment"]
    if not ids:
        return messages, []
    images = _newest(ids) if can_see else []
    with network_call():  # The files may be in a bucket.
        shown = _parts(images)
    return [_with(shown, message) for message in messages], list(shown)


def urls_of(ids: list[int]) -> list[str]:
    """As they stand in a request."""
    return [part["image_url"]["url"] for part in _parts(_newest(ids)).values()]


def mark_seen(ids: list[int]) -> None:
    Attachment.objects.filter(pk__in=ids, is_read=False).update(is_read=True)


def _newest(ids: list[int]) -> list[Attachment]:
    return list(Attachment.objects.filter(pk__in=ids).order_by("-pk")[:MOST_SENT])


def _parts(images: list[Attachment]) -> dict[int, dict[str, Any]]:
    parts, room = {}, MOST_BYTES
    for image in images:
        if (room := room - image.size) < 0:
            break
        with suppress(FileNotFoundError):
            data = base64.b64encode(image.read()).decode()
            url = f"data:{image.media_type};base64,{data}"
            parts[image.pk] = {"type": "image_url", "image_url": {"url": url}}
    return parts


def _with(shown: dict[int, dict[str, Any]], message: ChatMessage) -> ChatMessage:
    if not isinstance(message.get("content"), list):
        return message
    parts = [
        shown.get(part["id"], _NOT_SHOWN) if part["type"] == "attachment" else part
        for part in message["content"]
    ]
    # Plain text where it can be, since models that cannot see may refuse a list.
    is_text = all("text" in part for part in parts)
    return message | {"content": "\n".join(part["text"] for part in parts) if is_text else parts}
