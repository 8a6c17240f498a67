"""Making an archive, and telling a good one from a bad one."""

import gzip
import io
import json
import os
import stat
import tarfile
import tracemalloc
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts import sealing
from accounts.models import Desk
from agent.backups import archive, databases, making
from infrastructure import files
from infrastructure.refusals import Refusal
from tests.support.desk import refused
from tickets.attachments.uploads import Upload
from tickets.models import Attachment

MANIFEST = {"format": 1, "version": "0.1.0", "made_at": "2027-01-02T10:00:00Z"}
MANIFEST |= {"engine": "sqlite", "migrations": []}
WHOLE = {"countersign.json": json.dumps(MANIFEST), "secret_key": "k", "database": "x" * 5000}


@pytest.fixture
def folder(desk, tmp_path):
    desk.receive("Look", route="none", attachments=[Upload("note.txt", b"Dented")])
    return tmp_path / "backups"


def packed(members):
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as tar:
        for name, text in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return gzip.compress(plain.getvalue(), compresslevel=0)


def contents(path):
    with tarfile.open(path) as tar:
        return {entry.name: tar.extractfile(entry).read() for entry in tar}


def test_an_archive_is_private_and_holds_what_the_desk_needs(folder, settings):
    for name in ("cases/own.toml", "router/cache.npz", "attachments/00/stray", "mcp.json"):
        files.write(name, b"{}")
    sealing.seal()

    path = making.back_up(folder)

    held, attached = contents(path), f"files/{Attachment.objects.get().stored_name}"
    assert list(held) == [
        *("countersign.json", "secret_key", "files/audit_head", attached),
        *("files/cases/own.toml", "mcp.json", "database"),
    ]
    assert (held["secret_key"].decode(), held[attached]) == (settings.SECRET_KEY, b"Dented")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, path)] == [0o700, 0o600]
    assert Desk.objects.get().backed_up_at == archive.unpack(path, folder / "copy")[0].made_at


def test_a_lost_file_is_named_and_the_rest_is_kept(folder, settings, caplog):
    name = Attachment.objects.get().stored_name
    (settings.DATA_DIR / name).unlink()

    assert "database" in contents(making.back_up(folder))
    assert f"{name} is left out" in caplog.text


def test_keep_removes_only_this_desks_oldest_archives(folder):
    first = making.back_up(folder)
    older = [first.with_name(f"{first.name[:21]}2020010{day}T000000Z.tar.gz") for day in (1, 2)]
    others = [folder / "countersign-00000000-20200101T000000Z.tar.gz", folder / "notes.tar.gz"]
    for path in older + others:
        path.touch()

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        newest = making.back_up(folder, keep=3)

    assert set(folder.glob("*.gz")) == {newest, first, older[1], *others}
    with pytest.raises(CommandError, match="1 or more"):
        call_command("backup", folder, keep=0)


def test_a_backup_that_fails_leaves_no_part_and_removes_nothing(folder, monkeypatch):
    first, then = making.back_up(folder), Desk.objects.get().backed_up_at

    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", folder, keep=1)

    assert [path for path in folder.iterdir() if path.suffix != ".lock"] == [first]
    assert Desk.objects.get().backed_up_at == then


def test_a_job_with_the_wrong_settings_fails_and_does_not_back_up_nothing(desk, settings, tmp_path):
    with refused("no_desk"):
        making.back_up(tmp_path / "backups")

    desk.order()
    sealing.seal()
    settings.DATA_DIR = tmp_path / "another"
    with refused("wrong_folder"):
        making.back_up(tmp_path / "backups")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not an archive made by"),
        (b"PK\x03\x04", "is not an archive made by"),
        (packed({"notes.txt": "Hello"}), "is not an archive made by"),
        (packed(WHOLE | {"files/../../out": "x"}), "is not an archive made by"),
        (packed(WHOLE | {"files//etc/out": "x"}), "is not an archive made by"),
        (packed(WHOLE)[:4000], "its end is missing"),
        (packed(WHOLE)[:-1], "its end is missing"),
        (packed(WHOLE).replace(b"xxx", b"xyx", 1), "is damaged: CRC check failed"),
        (packed({name: WHOLE[name] for name in list(WHOLE)[:2]}), "lacks its database"),
        (packed(WHOLE | {"countersign.json": "{"}), "manifest cannot be read"),
        (packed({"countersign.json": '{"format": 2, "version": "9.0"}'}), "newer Countersign, 9.0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "archive").write_bytes(content)

    with pytest.raises(Refusal) as raised:
        archive.unpack(tmp_path / "archive", tmp_path / "database")

    assert cause in raised.value.cause


def test_a_database_with_a_later_migration_is_refused():
    databases.require_known([("tickets", "0001_initial")], "It")

    with refused("newer"):
        databases.require_known([("tickets", "0001_initial"), ("tickets", "9999_later")], "It")


def test_memory_grows_with_neither_the_size_nor_the_number_of_files(tmp_path):
    def members(zeros):
        yield from (archive.member(name, WHOLE[name]) for name in list(WHOLE)[:2])
        yield from (archive.member(f"files/{number:0>90}", "") for number in range(3000))
        yield archive.Member("database", 20 * 2**20, zeros)

    with (tmp_path / "zeros").open("wb+") as zeros:
        zeros.truncate(20 * 2**20)
        tracemalloc.start()
        archive.write(tmp_path / "archive", members(zeros), 0)
        archive.unpack(tmp_path / "archive", tmp_path / "database")
        _now, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()

    assert (tmp_path / "database").stat().st_size == 20 * 2**20
    assert peak < 2**20
