"""Old copies of moved rows go from a file that is too large to be written afresh."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from agent.models import Cleanup
from agent.privacy import erasure, remnants, scraps
from tests.privacy.life import EMAIL, bytes_of, marked_files
from tests.privacy.test_erasing import on_sqlite


def opened(path, *pragmas):
    database = sqlite3.connect(path, isolation_level=None)
    for pragma in (*pragmas, "journal_mode=WAL", "secure_delete=ON", "synchronous=OFF"):
        database.execute(f"PRAGMA {pragma}")
    return closing(database)


def leave_scraps(database, path):
    """Rows grow, and so move between pages. Then the marked half of them is deleted."""
    chance = random.Random(1)
    database.executescript("CREATE TABLE words (text); CREATE INDEX by_text ON words (text); BEGIN")
    times = database.execute("PRAGMA page_size").fetchone()[0] // 4096 or 1
    database.executemany("INSERT INTO words VALUES (?)", [["qzx " * times], ["wvk " * times]] * 300)
    for _ in range(3000):
        row = chance.randrange(600)
        database.execute("UPDATE words SET text = text || text WHERE rowid = ?", [row])
    database.execute("DELETE FROM words WHERE text LIKE 'qzx%'")
    database.commit()
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"qzx" in bytes_of(path)


def contents(database):
    assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return database.execute("SELECT rowid, text FROM words").fetchall()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(scraps, "PAGES_A_TURN", 20)
    monkeypatch.setattr(scraps, "PAUSE", 0)
    return tmp_path / "large.sqlite3"


@on_sqlite
def test_erasing_from_a_large_desk_leaves_no_scrap(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(remnants, "SMALL_FILE", 0)
    customer = desk.receive("qzx", EMAIL, route="none").inquiry.customer
    path = Path(connection.settings_dict["NAME"])
    with opened(path) as database:
        try:
            leave_scraps(database, path)
            before = contents(database)

            desk.admin.does(erasure.erase, customer, EMAIL)

            assert (marked_files(tmp_path), Cleanup.objects.count()) == (set(), 0)
            assert contents(database) == before
        finally:
            database.execute("DROP TABLE words")


@pytest.mark.parametrize("size", [512, 4096, 65536])
def test_others_write_between_its_turns_and_no_row_is_harmed(path, monkeypatch, size):
    with opened(path, f"page_size={size}") as database:
        leave_scraps(database, path)
        before, added = contents(database), []

        def write(seconds):
            added.append(database.execute("INSERT INTO words VALUES ('new')").lastrowid)

        monkeypatch.setattr(scraps.time, "sleep", write)
        assert scraps.clear(path)

        assert added
        assert contents(database) == before + [(row, "new") for row in added]
    assert b"qzx" not in bytes_of(path)


def test_a_page_that_was_cached_before_does_not_bring_its_scraps_back(path):
    with opened(path) as database:
        leave_scraps(database, path)
        contents(database)

        assert scraps.clear(path)

        database.execute("UPDATE words SET text = upper(text)")
    assert b"qzx" not in bytes_of(path)


def test_the_file_is_not_touched_while_the_log_has_newer_pages(path):
    with opened(path) as database, opened(path) as reader:
        leave_scraps(database, path)
        reader.executescript("BEGIN; SELECT * FROM words")
        database.execute("INSERT INTO words VALUES ('new')")
        before = bytes_of(path)

        assert not scraps.clear(path)
        assert bytes_of(path) == before


def test_a_file_with_auto_vacuum_is_left_alone(path):
    with opened(path, "auto_vacuum=INCREMENTAL") as database:
        leave_scraps(database, path)
        before = bytes_of(path)

        assert scraps.clear(path)
        assert bytes_of(path) == before
