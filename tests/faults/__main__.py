import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.faults import effects, guards, services
from tests.faults.checks import CHECKS
from tests.faults.trial import Trial
from tests.support import stacks

STACKS = {"sqlite": stacks.SQLite, "postgresql": services.PostgreSQL}
SHOWN = 10


def main():
    parser = argparse.ArgumentParser("python -m tests.faults", description="See docs/faults.md.")
    parser.add_argument("--inquiries", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stack", choices=STACKS, nargs="+", default=list(STACKS))
    parser.add_argument("--without", choices=guards.GUARDS, help="a guard to remove from a copy")
    parser.add_argument("--logs", help="where to make the folder for the desk's data and logs")
    options = parser.parse_args()
    passed = [try_on(STACKS[name], options) for name in options.stack]
    sys.exit(0 if all(passed) else 1)


def try_on(stack, options):
    folder = Path(tempfile.mkdtemp(prefix="countersign-faults-", dir=options.logs)).resolve()
    began = time.monotonic()

    def say(line):
        print(f"{time.monotonic() - began:5.0f} s  {line}", flush=True)

    say(f"{stack.name}: {options.inquiries} inquiries, seed {options.seed}, in {folder}")
    variables = {}
    if options.without:
        copy = guards.copy_without(guards.GUARDS[options.without], folder / "code")
        variables["PYTHONPATH"] = str(copy)
    trial = Trial(folder, stack, options.inquiries, options.seed, **variables)
    has_passed = report(trial.fired, trial.run(say))
    say("Passed." if has_passed else f"Failed. The logs are in {folder}")
    if has_passed:
        shutil.rmtree(folder)
    return has_passed


def report(fired, evidence):
    work = work_done(evidence)
    for title, counts in (("Faults that fired", fired), ("Work done", work)):
        print(f"\n{title}")
        for name, count in sorted(counts.items()):
            print(f"{count:7}  {name}")
    findings = {name: list(check(evidence)) for name, check in CHECKS.items()}
    # Or a desk that did nothing, or met no fault, would pass.
    findings["Everything was tried"] = [
        f"Never: {n}" for n, c in {**fired, **work}.items() if not c
    ]
    print()
    for name, breaches in findings.items():
        print(f"FAILED: {name} ({len(breaches)})" if breaches else f"Held: {name}")
        for breach in breaches[:SHOWN]:
            print(f"    {breach}")
    return not any(findings.values())


def work_done(evidence):
    desk = evidence.desk
    runs = Counter(run.path for run in desk.runs if run.status == "done")
    cards = Counter(card.status for card in desk.cards)
    return {
        "inquiries": len(desk.inquiries),
        "runs finished by a workflow": runs["workflow"],
        "runs finished by the loop": runs["agent"],
        "runs handed to a person": sum(run.status == "handed_over" for run in desk.runs),
        **{f"cards {name}": cards[name] for name in ("executed", "failed", "rejected", "pending")},
        "changes made by the shop": len(evidence.shop_made),
        "changes made at the desk": effects.at_the_desk(evidence, "ledger").total(),
        "mails taken by the mail server": len(evidence.letters),
        "audit entries": len(desk.audit),
    }


if __name__ == "__main__":
    main()
