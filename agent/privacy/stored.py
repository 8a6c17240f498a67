"""Erases a customer from imports and evaluations, which are part rows and part files."""

import re
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from agent.evaluation import library
from agent.evaluation.control import EVALUATIONS
from agent.models import Attempt, Evaluation
from agent.privacy.holdings import Holdings, ids
from infrastructure import files
from infrastructure.refusals import Conflict
from tickets.exporting.paging import each
from tickets.imports.sheets.results import Kind
from tickets.models import Import

OF_PEOPLE = (Kind.ORDERS, Kind.CUSTOMERS)


def require_no_import() -> None:
    """A workbook cannot be searched for them, and applying it would bring them back."""
    if job := Import.objects.filter(kind__in=OF_PEOPLE, status__in=Import.OPEN).first():
        cause = _("The import of “%(name)s” may hold this customer. Finish or cancel it first.")
        raise Conflict("import_open", cause % {"name": job})


def erase_imports() -> list[str]:
    """All previews and bad rows, which last only a week in any case. Returns their folders."""
    jobs = Import.objects.filter(kind__in=OF_PEOPLE).exclude(stored_as=None)
    names = [f"{job.folder}/" for job in jobs]
    jobs.update(stored_as=None, shown={})
    return names


class Cases:
    """Those made from their runs have stand-ins for names, but still tell their story."""

    def __init__(self, own: Holdings) -> None:
        self.own, self._runs = own, ids(own.runs)
        self.files = [
            name
            for name in files.names(library.OWN)
            if self._is_theirs(PurePosixPath(name).stem, files.read(name).decode(errors="replace"))
        ]
        self._tried = {
            row["id"]: theirs
            for row in each(Evaluation.objects.values("id", "cases"), at_once=10)
            if (theirs := {n for n, case in row["cases"].items() if self._is_theirs(n, case)})
        }

    def erase(self) -> list[str]:
        """Returns the files."""
        for evaluation in Evaluation.objects.filter(pk__in=self._tried):
            theirs = self._tried[evaluation.pk]
            EVALUATIONS.end(evaluation.pk, Evaluation.Status.CANCELLED)
            Attempt.objects.filter(evaluation=evaluation, case__in=theirs).delete()
            evaluation.cases = {n: case for n, case in evaluation.cases.items() if n not in theirs}
            evaluation.save(update_fields=["cases"])
        return self.files

    def _is_theirs(self, name: str, case: object) -> bool:
        made_from = re.match(r"run-(\d+)-", name)
        return bool(made_from and int(made_from[1]) in self._runs) or self.own.marks.are_in(case)
