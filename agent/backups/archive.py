"""The file: a gzipped tar of a manifest, the secret key, the stored files, and last the database.

It is written and read as a stream, and gzip's checksum covers all of it.
"""

import gzip
import io
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ValidationError

from infrastructure.refusals import Refusal

FORMAT = 1
MANIFEST, KEY, DATABASE = "countersign.json", "secret_key", "database"
STORED, MCP_SERVERS = "files/", "mcp.json"
LONGEST_MANIFEST, BLOCK = 2**17, 2**16


class Member(NamedTuple):
    name: str
    size: int
    content: IO[bytes]


class Heading(BaseModel):
    """What the manifest of every later format must still say."""

    format: int
    version: str


class Manifest(Heading):
    made_at: AwareDatetime
    engine: Literal["sqlite", "postgresql"]
    migrations: list[tuple[str, str]]


def member(name: str, text: str) -> Member:
    return Member(name, len(text.encode()), io.BytesIO(text.encode()))


def write(path: Path, members: Iterable[Member], made_at: float) -> None:
    path.touch(mode=0o600)
    with path.open("wb") as file:
        # Higher levels take several times as long, for little gain.
        with (
            gzip.GzipFile("", "wb", 3, file) as packed,
            tarfile.open(fileobj=packed, mode="w") as tar,
        ):
            for name, size, content in members:
                entry = tarfile.TarInfo(name)
                entry.size, entry.mode, entry.mtime = size, 0o600, int(made_at)
                tar.addfile(entry, content)
                _forget_members(tar)
        file.flush()
        os.fsync(file.fileno())


def unpack(path: Path, database: Path) -> tuple[Manifest, str]:
    """Check all of it, and put its database in a file. Returns the manifest and the secret key."""
    key = ""
    with read(path) as members:
        manifest = _manifest(path, next(members, None))
        for name, _size, content in members:
            if name == KEY:
                key = content.read(LONGEST_MANIFEST).decode()
            elif name == DATABASE:
                with database.open("wb") as file:
                    shutil.copyfileobj(content, file, BLOCK)
            elif name != MCP_SERVERS and not _is_stored_file(name):
                raise _foreign(path)
    if not (key and database.exists()):
        raise Refusal("damaged", f"{path} is incomplete: it lacks its database or its secret key.")
    return manifest, key


@contextmanager
def read(path: Path) -> Iterator[Iterator[Member]]:
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            raise _foreign(path)
    try:
        with gzip.GzipFile(path) as packed:
            yield _members(path, packed)
    except EOFError as error:
        raise Refusal("cut_short", f"{path} is incomplete: its end is missing.") from error
    except (gzip.BadGzipFile, zlib.error, tarfile.TarError, UnicodeError) as error:
        raise Refusal("damaged", f"{path} is damaged: {error}.") from error


def _members(path: Path, packed: gzip.GzipFile) -> Iterator[Member]:
    with tarfile.open(fileobj=packed, mode="r:") as tar:
        while entry := tar.next():
            if not (entry.isfile() and (content := tar.extractfile(entry))):
                raise _foreign(path)
            yield Member(entry.name, entry.size, content)
            _forget_members(tar)
    while packed.read(BLOCK):  # The checksum is compared at the very end.
        pass


def _manifest(path: Path, first: Member | None) -> Manifest:
    if first is None or first.name != MANIFEST:
        raise _foreign(path)
    text = first.content.read(LONGEST_MANIFEST)
    try:
        if (heading := Heading.model_validate_json(text)).format > FORMAT:
            cause = f"{path} was made by a newer Countersign, {heading.version}. Upgrade first."
            raise Refusal("newer", cause)
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise Refusal("damaged", f"{path} is damaged: its manifest cannot be read.") from error


def _is_stored_file(name: str) -> bool:
    return name.startswith(STORED) and ".." not in PurePosixPath(name).parts and "//" not in name


def _forget_members(tar: tarfile.TarFile) -> None:
    """It would keep a record of each, and a desk may have a million files."""
    vars(tar)["members"].clear()


def _foreign(path: Path) -> Refusal:
    return Refusal("foreign", f"{path} is not an archive made by `countersign backup`.")
