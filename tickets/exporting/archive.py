"""The whole desk as one zip file, made while it is read."""

from collections.abc import Generator

from django.template.loader import render_to_string
from django.utils import timezone

from accounts import audit
from accounts.models import Ability, User
from infrastructure.exports import csv_file
from tickets.exporting import contents, zipping
from tickets.exporting.paging import each
from tickets.exporting.sheets import SHEETS
from tickets.models import Attachment, Original


def export(actor: User | None) -> Generator[bytes, None, None]:
    """No actor means the desk's operator. It is on record before its first byte is given."""
    if actor:
        require(actor)
    audit.record(actor, "desk.exported")
    return zipping.zipped(_members())


def require(actor: User) -> None:
    audit.require(actor, Ability.ADMINISTER)
    audit.require(actor, Ability.ALL_TEAMS)


def file_name() -> str:
    return f"countersign-{timezone.localdate()}.zip"


def _members() -> Generator[zipping.Member, None, None]:
    began, kinds, lost = timezone.now(), contents.kinds(), list[int]()
    for kind in kinds:
        names = [field.attname for field in kind.fields]
        yield kind.file, zipping.json_lines(each(kind.model._base_manager.values(*names)))
    for name, (columns, rows) in SHEETS.items():
        cells = ([row.get(column) for column in columns] for row in rows())
        yield f"sheets/{name}.csv", csv_file(name, columns, cells)
    yield from zipping.attached(Attachment.objects.all(), lost)
    yield from zipping.originals(Original.objects.all())
    context = {"at": began, "kinds": kinds, "left_out": contents.stated("left_out"), "lost": lost}
    yield "README.md", [render_to_string("exporting/readme.md", context).encode()]
