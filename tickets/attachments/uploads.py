"""Files that come with a message: their limits, and how they are kept."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, cast
from uuid import UUID, uuid4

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
from infrastructure.turns import network_call
from tickets.attachments import leftovers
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
    stored_as: UUID | None = field(default=None, compare=False)

    @property
    def is_decoration(self) -> bool:
        """A small image within a mail's text, such as the logo in a signature."""
        return bool(self.content_id) and len(self.content) <= LARGEST_LOGO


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


def stored(uploads: Sequence[Upload]) -> AbstractContextManager[Sequence[Upload]]:
    """Goes around the outermost transaction, since the storage may be a bucket.

    It gives the uploads with their files written, and afterwards removes those that got no row.
    """
    is_needed = uploads and not all(upload.stored_as for upload in uploads)
    return _written(uploads) if is_needed else nullcontext(uploads)


def attach(message: Message, uploads: Sequence[Upload]) -> None:
    """Within a transaction, it takes only what `stored` gave."""
    if not uploads:
        return
    with stored(uploads) as written:
        for upload in written:
            message.attachments.create(
                name=_plain(upload.name),
                media_type=filetype.guess_mime(upload.content) or "application/octet-stream",
                size=len(upload.content),
                content_id=upload.content_id[:255],
                stored_as=cast(UUID, upload.stored_as),
            )


@receiver(post_delete, sender=Attachment)
def remove_file(instance: Attachment, **kwargs: Any) -> None:
    # Robust, since a deletion that has been committed must not be answered as a failure.
    transaction.on_commit(lambda: default_storage.delete(instance.stored_name), robust=True)


@contextmanager
def _written(uploads: Sequence[Upload]) -> Iterator[Sequence[Upload]]:
    by_key = {uuid4(): upload for upload in uploads}
    with leftovers.removed_after([*by_key]):
        with network_call():
            for key, upload in by_key.items():
                files.write(Attachment(stored_as=key).stored_name, upload.content)
        yield [replace(upload, stored_as=key) for key, upload in by_key.items()]


def _plain(name: str) -> str:
    """Without folders, or the unseen characters that can make an .exe look like a .jpg."""
    last = one_line(name).replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, last))[-LONGEST_NAME:] or "attachment"
