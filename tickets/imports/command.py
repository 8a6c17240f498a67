"""What `import_orders` and its siblings do, in their own process and with nobody's rights."""

import json
import tempfile
from argparse import ArgumentTypeError
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from accounts import audit
from infrastructure import leases
from infrastructure.commands import DeskCommand
from infrastructure.text import one_line
from tickets.imports import applying, spools
from tickets.imports.checking import Check
from tickets.imports.sheets.reading import fields_of, look_at
from tickets.imports.sheets.results import Fault, Kind, Question
from tickets.models.imports import Import
from tickets.orders.hindsight import ASSUMED
from tickets.outcomes import Outcome

MOST_FAULTS = 50
ANSWERS: dict[str, dict[str, Any]] = {
    "dates": {"choices": ["day-first", "month-first"], "help": "How to read 01/02/2026."},
    "decimal": {"choices": ["point", "comma"], "help": "The decimal sign."},
    "currency": {"metavar": "CODE", "help": "For a file that names none."},
    "sheet": {"metavar": "NAME", "help": "For a workbook with several."},
    "time-zone": {"metavar": "ZONE", "help": "For times that name none, such as Europe/Berlin."},
    "encoding": {"metavar": "NAME", "help": "For text that comes out garbled, such as cp1251."},
}


def pair(text: str) -> tuple[str, str]:
    name, is_pair, value = text.partition("=")
    if not is_pair:
        raise ArgumentTypeError(f"{text} has no = in it.")
    return name.strip(), value.strip()


class ImportCommand(DeskCommand):
    kind: Kind

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="CSV or Excel.")
        add("--dry-run", action="store_true", help="Check the file, and change nothing.")
        add("--json", action="store_true", help="Print each record as read, on a line.")
        add("--skip-bad-rows", action="store_true", help="Import the rest of a file that has some.")
        repeated: dict[str, Any] = {"type": pair, "action": "append", "default": []}
        fields = ", ".join(field.name for field in fields_of(self.kind))
        add("--column", **repeated, metavar="FIELD=HEADER", help=f"Fields: {fields}.")
        add("--status", **repeated, metavar="WORD=STATUS", help="What the shop's own word means.")
        for name, options in ANSWERS.items():
            add(f"--{name}", dest=name, **options)

    def handle(self, file: Path, **options: Any) -> None:
        self._faults, self._shows_all = 0, options["verbosity"] > 1
        # With --json, standard output holds nothing else.
        self._tell = (self.stderr if options["json"] else self.stdout).write
        self.stderr.style_func = None
        try:
            job = self._job(file, options)
            with tempfile.TemporaryFile() as spool:
                self._import(Check(job, spool, self._report), file, options)
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}.") from error

    def _job(self, file: Path, options: dict[str, Any]) -> Import:
        answers = {name: options[name] for name in ANSWERS if options[name]}
        answers |= {f"status:{word}": status for word, status in options["status"]}
        job = Import(kind=self.kind, name=one_line(file.name)[-200:], stored_as=None)
        job.answers, job.source = answers, options.get("source") or ""
        if options["column"]:
            outline = look_at(file, self.kind, answers)
            _require_none([outline.question] if outline.question else [])
            mapping = outline.mapping | dict(options["column"])
            job.header = outline.header
            job.mapping = {name: column for name, column in mapping.items() if column}
        return job

    def _import(self, check: Check, file: Path, options: dict[str, Any]) -> None:
        check.run(file)
        _require_none(check.questions)
        if check.unread:
            self._tell(f"Columns that are not read (see --column): {', '.join(check.unread)}")
        if options["json"]:
            self._print(check.spool)
        if check.bad_rows and not options["skip_bad_rows"]:
            raise CommandError(
                f"Bad rows: {len(check.bad_rows):,}. Nothing was imported. "
                "Correct them, or leave them out with --skip-bad-rows."
            )
        if check.undated:
            self._tell(f"New orders with no date, which count as placed today: {check.undated:,}")
        for currency, total in sorted(check.totals.items()):
            self._tell(f"Total in {currency}: {total:,}")
        if options["dry_run"]:
            self._sum_up("Nothing was changed. It would be", check.outcomes, len(check.bad_rows))
            return
        job = self._apply(check)
        self._sum_up("Imported", {each: getattr(job, each) for each in Outcome}, job.left_out)
        if job.refused and not options["skip_bad_rows"]:
            raise CommandError("The rows above went bad during the import, and were left out.")

    def _apply(self, check: Check) -> Import:
        job = check.job
        job.status, job.records = Import.Status.APPLYING, check.records
        job.bad_rows = len(check.bad_rows)
        with transaction.atomic():
            job.save()
            audit.record(None, "import.started", job, records=job.records, left_out=job.bad_rows)
        with leases.claim(Import.objects.filter(pk=job.pk, status=job.status)) as lease:
            if lease:
                applying.apply(job, lease, check.spool, self._report_all)
        if job.status != Import.Status.DONE:
            raise CommandError("The import was cancelled in the desk. What was imported stays.")
        return job

    def _report_all(self, faults: list[Fault]) -> None:
        for fault in faults:
            self._report(fault)

    def _print(self, spool: IO[bytes]) -> None:
        for batch, _offset in spools.batches(spool):
            for _row, facts in batch:
                facts.pop(ASSUMED, None)
                self.stdout.write(json.dumps(facts, cls=DjangoJSONEncoder))

    def _report(self, fault: Fault) -> None:
        self._faults += 1
        if self._faults <= MOST_FAULTS or self._shows_all:
            self.stderr.write(str(fault))
        elif self._faults == MOST_FAULTS + 1:
            self.stderr.write("There are more. To see them all, add --verbosity 2.")

    def _sum_up(self, opening: str, counts: dict[Outcome, int], left_out: int) -> None:
        parts = [f"{counts[o]:,} {o}" for o in Outcome if counts[o] or o is not Outcome.OLDER]
        self._tell(f"{opening}: {', '.join(parts)}, {left_out:,} left out.")


def _require_none(questions: list[Question]) -> None:
    if questions:
        asked = (f"{question.text} Answer with {question.flag}" for question in questions)
        raise CommandError("\n".join([*asked, "Nothing was imported."]))
