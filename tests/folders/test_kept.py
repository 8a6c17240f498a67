"""Every data folder that a version has left in kept/ must open whole under this code."""

import json
import shutil
import tarfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.support import stacks
from tests.support.real_processes import command  # noqa: F401

KEPT = Path(__file__).with_name("kept")
VERSIONS = sorted(record.stem for record in KEPT.glob("*.json"))


@pytest.fixture(params=VERSIONS)
def record(request, tmp_path):
    with tarfile.open(KEPT / f"{request.param}.tar.xz") as packed:
        packed.extractall(tmp_path / "data", filter="data")
    return str(KEPT / f"{request.param}.json")


def look(command, *calls):  # noqa: F811
    code = ";".join(["from tests.folders.looking import *", *calls])
    return command.output("shell", "--no-imports", "-c", code)


def test_this_version_has_left_a_folder():
    assert version("countersign-desk") in VERSIONS, "Make it with: python -m tests.folders"


@pytest.mark.deployment
def test_it_opens_whole(command, record, tmp_path):  # noqa: F811
    original = shutil.copy(tmp_path / "data" / "desk.sqlite3", tmp_path)

    look(command, f"has_kept_every_row({record!r}, {original!r})", f"works({record!r})")


@pytest.mark.deployment
@pytest.mark.skipif(stacks.PostgreSQL not in stacks.available(), reason="It needs PostgreSQL.")
def test_it_moves_to_postgresql_whole(command, record, tmp_path):  # noqa: F811
    rows, ids = json.loads(look(command, "print_tables()"))

    with closing(stacks.PostgreSQL(tmp_path)) as stack:
        command.variables["DATABASE_URL"] = stack.variables["DATABASE_URL"]
        command.output("move_to_postgresql")

        moved_rows, moved_ids = json.loads(look(command, "print_tables()"))
        assert moved_rows == rows
        assert [table for table in ids if moved_ids[table] < ids[table]] == []
        look(command, f"works({record!r})")
    assert not (tmp_path / "data" / "desk.sqlite3").exists()
