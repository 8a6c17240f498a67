"""Sends varied inquiries straight to the loop, with a real model, and prints what came of each.

python -m benchmarks.decisions.real_model http://127.0.0.1:8081/v1 [MODEL]
"""

import sys
from collections import Counter
from itertools import groupby

from benchmarks.decisions import mix
from benchmarks.inprocess import open_desk

EACH_INTENT = 2


def cases():
    """The first two of each intent in the mix."""
    single = [case for case in mix.for_development() if isinstance(case["intent"], str)]
    by_intent = groupby(
        sorted(single, key=lambda case: case["intent"]), lambda case: case["intent"]
    )
    return [case for _intent, alike in by_intent for case in list(alike)[:EACH_INTENT]]


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    desk = open_desk()
    from django.conf import settings

    settings.MODEL_BASE_URL, settings.MODEL = sys.argv[1], [*sys.argv[2:], "local"][0]
    settings.MODEL_TIMEOUT = 600
    mix.add_articles(desk)
    outcomes = Counter()
    for case in cases():
        chat = mix.receive(desk, case, route="agent")
        run, card = chat.run, chat.proposal
        outcomes[run.stop_reason or "a card"] += 1
        calls = run.steps.filter(kind__in=["tool", "check"], sent__prefetched__isnull=True)
        print(f"\n{case['id']} {case['intent']}: {case['body'][:200]!r}")
        print(
            "  ",
            [step.name + "!" * step.failed for step in calls],
            run.stop_reason,
            run.stop_detail,
        )
        print("  ", card and (chat.summaries, card.reply), flush=True)
    print(dict(outcomes))


if __name__ == "__main__":
    main()
