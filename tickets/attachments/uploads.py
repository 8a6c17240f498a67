"""Files that come with a message: their limits, and how they are kept."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import filetype
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from infrastructure import files
from infrastructure.text import one_line
from tickets.models import Attachment, Message

MB = 2**20
MOST_FILES, LARGEST_MB, TOTAL_MB = 5, 10, 20
LONGEST_NAME, LARGEST_LOGO = 200, 30_000
LIMITS = format_lazy(
    gettext_lazy("Up to {files} files, of {each} MB each and {total} MB together."),
    files=MOST_FILES,
    each=LARGEST_MB,
    total=TOTAL_MB,
)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)
    content_id: str = ""

    @property
    def is_decoration(self) -> bool:
        """A small image within a mail's text, such as the logo in a signature."""
        return bool(self.content_id) and len(self.content) <= LARGEST_LOGO

    def digest(self) -> list[str]:
        return [self.name, hashlib.sha256(self.content).hexdigest()]


def limits() -> dict[str, Any]:
    """For a page to state, and to check before it uploads anything."""
    return {"text": LIMITS, "files": MOST_FILES, "each": LARGEST_MB * MB, "total": TOTAL_MB * MB}


def check(sizes: Sequence[tuple[str, int]]) -> None:
    """Takes each file's name and size, so that one which is too large need not be read."""
    if len(sizes) > MOST_FILES:
        raise ValidationError(_("A message can have at most %s files.") % MOST_FILES)
    for name, size in sizes:
        if not size:
            raise ValidationError(_("%s is empty.") % name)
        if size > LARGEST_MB * MB:
            raise ValidationError(
                _("%(name)s is over the limit of %(mb)s MB.") % {"name": name, "mb": LARGEST_MB}
            )
    if sum(size for _name, size in sizes) > TOTAL_MB * MB:
        raise ValidationError(_("Together the files are over the limit of %s MB.") % TOTAL_MB)


def attach(message: Message, uploads: Sequence[Upload]) -> None:
    for upload in uploads:
        attachment = message.attachments.create(
            name=_plain(upload.name),
            media_type=filetype.guess_mime(upload.content) or "application/octet-stream",
            size=len(upload.content),
            content_id=upload.content_id[:255],
        )
        # Before the commit, so that no row is ever without its file.
        files.write(attachment.stored_name, upload.content)


@receiver(post_delete, sender=Attachment)
def remove_file(instance: Attachment, **kwargs: Any) -> None:
    # Robust, since a deletion that has been committed must not be answered as a failure.
    transaction.on_commit(lambda: default_storage.delete(instance.stored_name), robust=True)


def _plain(name: str) -> str:
    """Without folders, or the unseen characters that can make an .exe look like a .jpg."""
    last = one_line(name).replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, last))[-LONGEST_NAME:] or "attachment"
