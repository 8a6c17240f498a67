"""A workbook with a damaged part, or damaged as a whole, is read or refused with a cause."""

import io
import zipfile
from contextlib import suppress
from datetime import datetime

from hypothesis import strategies as st

from infrastructure.refusals import Refusal
from tests.fuzz.inputs import assert_storable, damaged, fuzz
from tests.sheets.conftest import workbook
from tickets.imports.sheets import reading
from tickets.imports.sheets.results import Record

WORKBOOK = workbook(
    Orders=[
        ["number", "email", "status", "total", "currency", "placed_at"],
        [1001, "m@example.org", "shipped", 80.5, "USD", datetime(2026, 5, 4, 9)],  # noqa: DTZ001
        ["A-2", "n@example.org", "pending", "=D2*2", "USD", "2026-05-05"],
    ]
)


@st.composite
def with_a_damaged_part(draw):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as whole, zipfile.ZipFile(file, "w") as changed:
        chosen = draw(st.sampled_from([name for name in whole.namelist() if "xl/w" in name]))
        for name in whole.namelist():
            part = whole.read(name)
            changed.writestr(name, draw(damaged(part)) if name == chosen else part)
    return file.getvalue()


@fuzz(content=with_a_damaged_part() | damaged(WORKBOOK), share=0.4)
def test_a_workbook(tmp_path, content):
    (path := tmp_path / "upload").write_bytes(content)

    with suppress(Refusal):
        reading.look_at(path, "orders")
        read = reading.read(path, "orders")
        assert_storable([each.facts for each in read if type(each) is Record])
