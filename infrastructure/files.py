"""Stored files. They are in the data folder or in a bucket, and only the storage knows which."""

import glob
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import IO, cast

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal

logger = logging.getLogger(__name__)

KEPT = ("attachments", "cases", "imports")
"""The folders that cannot be made again. The storage's root may also hold the database."""


class Unreachable(Refusal, OSError):
    status = HTTPStatus.SERVICE_UNAVAILABLE


@contextmanager
def reaching(*errors: type[Exception]) -> Iterator[None]:
    """The operator reads the cause in the log, and whoever asked is told to try again."""
    try:
        yield
    except errors as error:
        logger.error("Stored files cannot be used: %s", error)
        cause = _("The desk cannot reach its stored files. Try again in a moment.")
        raise Unreachable("files_unreachable", cause) from error


class Folder(FileSystemStorage):
    """The data folder. As in a bucket, saving replaces a file, and does so whole or not at all."""

    @property
    def location(self) -> str:
        return str(settings.DATA_DIR)

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    @reaching(OSError)
    def _save(self, name: str, content: IO[bytes]) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                content.seek(0)
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return name

    def delete(self, name: str) -> None:
        """With the part of it that a process had written when it was killed."""
        super().delete(name)
        path = Path(self.path(name))
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*"):
            draft.unlink(missing_ok=True)

    @contextmanager
    def on_disk(self, name: str) -> Iterator[Path]:
        yield Path(self.path(name)).resolve(strict=True)

    def mirror(self, folder: str) -> Path:
        return Path(self.path(folder))


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return cast(bytes, file.read())


def write(name: str, content: bytes) -> None:
    default_storage.save(name, ContentFile(content))


def listed(folder: str) -> tuple[list[str], list[str]]:
    """The full names of the folders and of the files directly in it."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
    return _within(folder, folders), _within(folder, files)


def names(folder: str) -> list[str]:
    """Of every file below it."""
    folders, files = listed(folder)
    return [*files, *(name for each in folders for name in names(each))]


def remove_folder(folder: str) -> None:
    folders, files = listed(folder)
    for name in folders:
        remove_folder(name)
    for name in files:
        default_storage.delete(name)
    default_storage.delete(folder)


def on_disk(name: str) -> AbstractContextManager[Path]:
    """For a program that reads only from a path."""
    return cast(Folder, default_storage).on_disk(name)


def mirror(folder: str) -> Path:
    """A small folder as it is now, on this machine, and only for reading."""
    return cast(Folder, default_storage).mirror(folder)


def _within(folder: str, found: list[str]) -> list[str]:
    return [f"{folder}/{name}" for name in sorted(found)]
