import json
import signal
from argparse import ArgumentTypeError
from decimal import Decimal, InvalidOperation
from itertools import count
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from agent.evaluation import control, format, library, running, summary
from agent.evaluation.comparison.cases import compare
from agent.models import Attempt, Evaluation
from infrastructure.commands import DeskCommand
from infrastructure.refusals import Conflict, Refusal

FAILED, BAD_INPUT, INCOMPLETE = 1, 2, 3


class Command(DeskCommand):
    help = (
        "Run the evaluation set on a throwaway database. The exit status is 0 if all went well, "
        "1 if a case failed, 2 for bad input, and 3 if it was incomplete or nothing could be run."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("names", nargs="*", metavar="CASE", help="Only these. A name may hold *.")
        add("--kind", choices=format.KINDS, default="")
        add("--language", choices=format.LANGUAGES, default="")
        add("--folder", type=Path, action="append", default=[], help="Read cases from here alone.")
        add("--repeat", type=int, default=1, metavar="K", help="Attempts at each case, for pass^k.")
        add("--model", default="", help="Another main model of the same service.")
        add(
            "--max-cost", type=_dollars, default=control.USUAL_COST, help="In dollars: %(default)s."
        )
        add("--max-tokens", type=int, default=control.USUAL_TOKENS, help="In all: %(default)s.")
        add("--compare", metavar="ID", help="With this evaluation, or the `last` that finished.")
        add("--note", default="", help="What you are trying out.")
        add("--list", action="store_true", help="Check and list the cases, and run nothing.")
        add("--show", metavar="ID", help="Report on this evaluation, and run nothing.")
        add("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        control.EVALUATIONS.notice_deaths()
        try:
            if options["list"]:
                return self._list(_cases(options), as_json=options["json"])
            shown = _find(options["show"]) if options["show"] else None
            earlier = _find(options["compare"], shown) if options["compare"] else None
            evaluation = shown or self._run(options)
        except Refusal as refusal:
            status = INCOMPLETE if isinstance(refusal, Conflict) else BAD_INPUT
            raise CommandError(refusal.cause, returncode=status) from None
        self._report(evaluation, earlier, as_json=options["json"])
        return _require_green(evaluation)

    def _run(self, options: dict[str, Any]) -> Evaluation:
        evaluation = control.start(
            None,
            _cases(options),
            repeats=options["repeat"],
            model=options["model"],
            most_cost=options["max_cost"],
            most_tokens=options["max_tokens"],
            note=options["note"],
            here=True,
        )
        done, total = count(1), evaluation.attempts.count()
        self._tell(summary.heading(evaluation))
        # CI ends a job with SIGTERM, which should cancel it as Ctrl-C does.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            running.work_on(
                evaluation.pk, lambda each: self._tell(summary.progress(each, next(done), total))
            )
        finally:
            signal.signal(signal.SIGTERM, before)
        return Evaluation.objects.get(pk=evaluation.pk)

    def _report(self, evaluation: Evaluation, earlier: Evaluation | None, *, as_json: bool) -> None:
        comparison = compare(earlier, evaluation) if earlier else None
        if as_json:
            more = {"comparison": comparison.as_json() if comparison else None}
            self.say(json.dumps(summary.as_json(evaluation) | more, ensure_ascii=False))
        else:
            for line in (*summary.lines(evaluation), *(comparison.lines() if comparison else ())):
                self.say(line)

    def _list(self, cases: dict[str, format.Case], *, as_json: bool) -> None:
        for name, case in cases.items():
            row = {"name": name, "kind": case.kind, "language": case.language, "title": case.title}
            self.say(json.dumps(row, ensure_ascii=False) if as_json else "\t".join(row.values()))

    def _tell(self, line: str) -> None:
        self.stderr.write(line, style_func=str)  # Progress, so not in the colour of an error.
        self.stderr.flush()


def _cases(options: dict[str, Any]) -> dict[str, format.Case]:
    cases = library.load(*options["folder"])
    return library.pick(cases, options["names"], options["kind"], options["language"])


def _find(which: str, before: Evaluation | None = None) -> Evaluation:
    if which == "last":
        rows = Evaluation.objects.filter(status=Evaluation.Status.DONE)
        rows = rows.filter(pk__lt=before.pk) if before else rows
    else:
        rows = Evaluation.objects.filter(pk=int(which) if which.isdecimal() else 0)
    evaluation: Evaluation | None = rows.order_by("pk").last()
    if evaluation is None:
        cause = "No earlier evaluation has finished." if which == "last" else ""
        raise Refusal("no_such_evaluation", cause or f"There is no evaluation {which}.")
    return evaluation


def _require_green(evaluation: Evaluation) -> None:
    if evaluation.counts[Attempt.Outcome.FAILED]:
        raise SystemExit(FAILED)
    if not evaluation.is_green:
        raise SystemExit(INCOMPLETE)


def _dollars(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise ArgumentTypeError(f"{text} is not an amount, such as 2.50") from None
