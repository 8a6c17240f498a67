"""Keeps a data folder of this version in kept/, with a record of it: python -m tests.folders"""

import hashlib
import json
import os
import tarfile
from importlib.metadata import version
from pathlib import Path

import django
from django.conf import global_settings, settings

KEPT = Path(__file__).with_name("kept")
MOST_BYTES = 300_000


def main():
    os.environ.pop("TEST_DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    django.setup()
    from tests.folders import filling

    record, folder = filling.fill(), settings.DATA_DIR
    files = [p for p in sorted(folder.rglob("*")) if p.is_file() and p.suffix != ".lock"]
    # The router's model is a large cache, which a desk trains again from its examples.
    files = {str(p.relative_to(folder)): p for p in files if p.parent.name != "router"}
    for path in files.values():
        for place in (folder, KEPT.parents[2], Path(django.__file__).parent):
            assert bytes(place) not in path.read_bytes(), f"{path.name} names {place}"
    record["files"] = {
        name: hashlib.sha256(path.read_bytes()).hexdigest()
        for name, path in files.items()
        if name != "desk.sqlite3"
    }
    packed = KEPT / f"{version('countersign-desk')}.tar.xz"
    KEPT.mkdir(exist_ok=True)
    with tarfile.open(packed, "w:xz") as tar:
        for name, path in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = path.stat().st_size, 0o600
            with path.open("rb") as file:
                tar.addfile(entry, file)
    text = json.dumps(record, indent=1, ensure_ascii=False)
    packed.with_suffix("").with_suffix(".json").write_text(f"{text}\n", "utf-8")
    assert packed.stat().st_size < MOST_BYTES
    print(f"{packed.name}: {packed.stat().st_size:,} bytes, {sum(record['rows'].values())} rows")
    print("Without rows:", *(table for table, count in record["rows"].items() if not count))


main()
