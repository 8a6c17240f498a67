"""How often the reply rules object to real replies: those recorded in τ²-bench retail.

Each reply is checked with the order changes made just before it on its card, the earlier ones
done, and the recorded lookups as its tool results. Every objection is listed.
"""

import json
import re
from contextlib import suppress

from benchmarks.decisions import retail_shop
from benchmarks.inprocess import open_desk


def replay(desk, conversation):
    """For each reply, what the rules say against it."""
    from django.utils import timezone

    from agent.models import Run
    from agent.proposals import edits, execution, settling
    from agent.truth import rules
    from agent.truth.record import Record
    from infrastructure.refusals import Refusal

    calls = iter(retail_shop.calls_in(conversation))
    named = re.findall(r"[a-z]+_[a-z]+_\d{4}", json.dumps(conversation["messages"]))
    user_id = next((name for name in named if name in retail_shop.shop()["users"]), None)
    address = retail_shop.add_orders(desk, user_id) if user_id else "nobody@example.org"
    chat, admin, wanted = desk.receive("Hello.", address, route="none"), desk.admin, []
    run = Run.objects.create(inquiry=chat.inquiry, actor=admin.user, status="done")
    for message in conversation["messages"]:
        if message["role"] == "user":
            chat.writes(message["content"], route="none")
        elif message["role"] == "tool":
            call, result = next(calls)
            if not (ours := retail_shop.as_our_call(call)):
                step = {"number": run.steps.count() + 1, "started_at": timezone.now()}
                run.steps.create(kind="tool", answered={"text": result}, duration_ms=0, **step)
            elif not result.startswith("Error"):
                with suppress(Refusal):
                    edits.previews(admin.user, chat.inquiry, [*wanted, edits.Wanted(*ours)])
                    wanted.append(edits.Wanted(*ours))
        elif message.get("content") and not message.get("tool_calls"):
            actions, wanted = edits.previews(admin.user, chat.inquiry, wanted), []
            yield rules.fault_in(retail_shop.text_of(message), Record.of(chat.inquiry, actions))
            if actions:
                card = edits.request(admin.user, actions, inquiry=chat.inquiry)
                admin.approve(card)
                execution.execute(card.pk)  # Nothing commits here, so no worker is rung.
                while to_do := card.actions.to_do().first():
                    admin.does(settling.complete, to_do, "collected")
                    execution.execute(card.pk)


def main():
    retail_shop.require_data()
    desk = open_desk()
    from django.db import transaction

    from agent.models import AssistantSettings

    AssistantSettings.objects.update(policy=(retail_shop.DATA / "policy.md").read_text())
    retail_shop.add_products(desk)
    desk.admin  # noqa: B018 - hired before the transactions that are rolled back.
    verdicts = []
    for conversation in retail_shop.conversations():
        with transaction.atomic():
            verdicts += [(conversation["task"], fault) for fault in replay(desk, conversation)]
            transaction.set_rollback(True)
    faults = [f"Task {task}: {fault}" for task, fault in verdicts if fault]
    print(*faults, f"\nThe rules object to {len(faults)} of {len(verdicts)} replies.", sep="\n")


if __name__ == "__main__":
    main()
