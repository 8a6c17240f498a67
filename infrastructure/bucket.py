"""Stored files in an S3-compatible bucket. Nothing links to it: the desk serves every download."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.utils.functional import cached_property
from filelock import FileLock
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

from infrastructure import shutdown
from infrastructure.files import Folder, reaching

CLIENT = Config(
    s3={"addressing_style": "path"},
    signature_version="s3v4",
    connect_timeout=3,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=32,
    # Not every service takes the checksums that Amazon's client would otherwise add.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_reaching = partial(reaching, BotoCoreError, ClientError, RetriesExceededError)


class Bucket(S3Storage):  # type: ignore[misc]
    client_config = CLIENT
    max_memory_size = 2**20

    @cached_property
    def connection(self) -> Any:
        """One for all threads, of which there are hundreds. They share only its client."""
        return super().connection

    @_reaching()
    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        return file.open()  # Downloads it, so that a failure comes now and not in mid-answer.

    _save = _reaching()(S3Storage._save)
    delete = _reaching()(S3Storage.delete)
    exists = _reaching()(S3Storage.exists)
    listdir = _reaching()(S3Storage.listdir)
    size = _reaching()(S3Storage.size)

    @_reaching()
    def get_modified_time(self, name: str) -> Any:
        try:
            return super().get_modified_time(name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == HTTPStatus.NOT_FOUND:
                raise FileNotFoundError(name) from error  # As in a folder.
            raise

    @contextmanager
    def on_disk(self, name: str) -> Iterator[Path]:
        with shutdown.temporary_folder() as folder:
            path = folder / "file"
            with self.open(name) as stored, path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            yield path

    @_reaching()
    def mirror(self, folder: str) -> Path:
        here, prefix = Folder(), self._normalize_name(f"{folder}/")
        tags = {
            f"copies/{folder}/{each.key.removeprefix(prefix)}": each
            for each in self.bucket.objects.filter(Prefix=prefix)
            if not each.key.endswith("/")
        }
        root = here.mirror(f"copies/{folder}")
        with FileLock(settings.DATA_DIR / "copies.lock"):
            for name, stored in tags.items():
                if stored.e_tag.strip('"') != _tag(Path(here.path(name))):
                    with self.open(name.removeprefix("copies/")) as file:
                        here.save(name, file)
            for path in set(root.rglob("*")) - {Path(here.path(name)) for name in tags}:
                if path.is_file():
                    path.unlink()
        return root


def _tag(path: Path) -> str:
    """As buckets make it for a small file. Where one does not, the file is fetched each time."""
    if not path.exists():
        return ""
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
