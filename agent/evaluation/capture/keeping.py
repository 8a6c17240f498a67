"""The desk's own cases, which are among its stored files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.evaluation import library
from agent.evaluation.format import Case
from agent.models import Run
from infrastructure import files, pages
from infrastructure.refusals import Conflict, Refusal, cause_of


@dataclass(frozen=True)
class CaseFile:
    path: Path

    @classmethod
    def visible_to(cls, actor: User) -> list[Self]:
        """The desk's own come first."""
        audit.require(actor, Ability.OVERSEE)
        return sorted(map(cls, library.files().values()), key=lambda each: not each.is_own)

    @classmethod
    def named(cls, actor: User, name: str) -> Self:
        """A name is looked up and never joined to a folder, so it can lead nowhere else."""
        for each in cls.visible_to(actor):
            if each.name == name:
                return each
        raise Http404

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def is_own(self) -> bool:
        return not self.path.is_relative_to(library.BUILT_IN)

    @property
    def stored_name(self) -> str:
        """A built-in one's is that of the copy which would stand in for it."""
        root = library.own_folder() if self.is_own else self.path.parent
        return f"{library.OWN}/{self.path.relative_to(root).as_posix()}"

    @property
    def text(self) -> str:
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(library.MOST_BYTES)

    @property
    def stamp(self) -> str:
        return pages.stamp_of(self.text)

    @cached_property
    def case(self) -> Case | None:
        try:
            return library.read(self.path)
        except Refusal:
            return None

    @property
    def fault(self) -> str:
        return cause_of(library.read, self.path).removeprefix(f"{self.path.parent}{os.sep}")


@transaction.atomic
def add(actor: User, name: str, text: str, run: Run) -> None:
    audit.record(actor, "evaluation.case_made", run.inquiry, run.pk, name=name)
    _write(f"{library.OWN}/{name}.toml", text)


@transaction.atomic
def save(actor: User, file: CaseFile, text: str, stamp: str) -> None:
    """A built-in case is saved as the desk's own, which then stands in for it."""
    if stamp != file.stamp:
        cause = _("This case has changed since you opened it. Saving again replaces that version.")
        raise Conflict("changed", cause)
    audit.record(actor, "evaluation.case_saved", name=file.name)
    _write(file.stored_name, text)


@transaction.atomic
def delete(actor: User, file: CaseFile) -> None:
    if not file.is_own:
        raise Refusal("built_in", _("A built-in case cannot be deleted."))
    audit.record(actor, "evaluation.case_deleted", name=file.name)
    default_storage.delete(file.stored_name)


def _write(name: str, text: str) -> None:
    """Only what an evaluation can read."""
    content = (text.replace("\r\n", "\n").strip() + "\n").encode()
    if len(content) > library.MOST_BYTES:
        raise Refusal("too_large", _("It is larger than 1 MB."))
    library.parse(text, Path(name).name)
    files.write(name, content)
