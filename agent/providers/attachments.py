"""A customer's message for the model, with what it can take of the files and word of the rest."""

from collections.abc import Iterator
from typing import Any

from django.template.loader import render_to_string

from agent.providers import images, service, transcription
from agent.providers.answers import ModelFailed
from agent.providers.service import Service
from tickets.models import Attachment, Message

LONGEST_TRANSCRIPT = 6000


def content_of(message: Message, text: str) -> str | list[dict[str, Any]]:
    """`text` is the message's words, perhaps shortened."""
    files = list(message.attachments.all())
    if not files:
        return text
    current = service.current()
    shown = [file for file in files if _can_see(current, file)]
    heard = [file for file in files if file.is_audio and file.is_read]
    context = {
        "shown": shown,
        "heard": heard,
        "unread": [file.name for file in files if file not in shown + heard],
        "longest": LONGEST_TRANSCRIPT // max(1, len(heard)),
    }
    text = f"{text}\n{render_to_string('prompts/attachments.txt', context).strip()}".strip()
    return [{"type": "text", "text": text}, *map(images.part_for, shown)] if shown else text


def _can_see(current: Service, file: Attachment) -> bool:
    fits = file.size <= current.preset.largest_image
    return current.provider.sees_images and file.is_image and fits


def listen_to(messages: list[Message]) -> Iterator[tuple[Attachment, str]]:
    """Transcribe their new recordings. Yields each, with the cause if it could not be."""
    files = (file for message in messages for file in message.attachments.all())
    for recording in (file for file in files if file.is_audio and not file.is_read):
        current = service.current()
        if current.provider.is_on and current.provider.transcription_model:
            try:
                transcription.transcribe(current, recording)
                yield recording, ""
            except (ModelFailed, FileNotFoundError) as failure:
                yield recording, str(failure)
