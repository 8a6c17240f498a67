"""Turns a recording into text, once."""

import filetype
from django.utils.translation import gettext as _
from pydantic import BaseModel

from agent.providers import faults, privacy, spending, transport
from agent.providers.answers import validated
from agent.providers.service import Service
from infrastructure.turns import network_call
from tickets.models import Attachment, Message


class _Transcription(BaseModel):
    text: str


def transcribe(current: Service, recording: Attachment) -> None:
    with network_call():  # The file may be in a bucket.
        audio = recording.read()
    # Services go by the extension, and the customer's own name for the file is none of theirs.
    file = (f"recording.{filetype.guess_extension(audio)}", audio, recording.media_type)
    with spending.within_cap(current.provider), faults.noted(current.provider):
        raw, _retries = transport.post(
            current,
            "/audio/transcriptions",
            body={"model": current.provider.transcription_model},
            files=[("file", file)],
            options={"headers": {"Content-Type": "multipart/form-data"}},
        )
    text = validated(_Transcription, raw, _("a transcription")).text
    recording.transcript = privacy.masked(text[: Message.MAX_LENGTH]).strip()
    recording.is_read = True
    recording.save(update_fields=["transcript", "is_read"])
