"""What a desk with no model makes of a realistic mix of first messages.

README.md says how the messages were made. `--misses` lists what goes wrong in the development half.
"""

import argparse
import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.inprocess import open_desk

DATA = Path(__file__).parent / "data"
MISSES = ("another card", "to a person, needlessly")
MOVES = {
    "Refund": "refund",
    "Cancellation": "cancel",
    "Replacement": "replace",
    "AddressChange": "change_address",
    "Exchange": "exchange",
}


def read(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def add_articles(desk):
    from tickets.knowledge import editing

    for article in read("articles.jsonl"):
        editing.create(desk.admin.user, is_public=True, **article)


def receive(desk, case, **options):
    """Give the case's customer their orders, and send their message."""
    from tickets.models import OrderSource

    address, source = f"customer{case['id']}@example.org", f"shop{case['id']}"
    OrderSource.objects.get_or_create(key=source, kind="ledger")  # Cases share order numbers.
    for order in case["orders"]:
        placed_at = datetime.now(UTC) - timedelta(days=order["days_ago"])
        lines = [
            _line(desk, f"{source}-{order['number']}-{n}", i) for n, i in enumerate(order["items"])
        ]
        has_left = order["status"] in ("shipped", "delivered")
        state = "in transit" if order["status"] == "shipped" else "delivered"
        desk.order(
            str(sum(Decimal(line["unit_price"]) * line["quantity"] for line in lines)),
            address,
            number=order["number"],
            source=source,
            status=order["status"],
            placed_at=placed_at,
            shipped_at=placed_at + timedelta(days=1),
            shipping_address="1 Old Road, Oldtown",
            lines=lines,
            shipments=[{"carrier": "Post", "tracking_number": "T1", "status": state}] * has_left,
        )
    return desk.receive(case["body"], address, subject=case["subject"], verified=True, **options)


def _line(desk, code, item):
    values = [item.get("variant", ""), *item.get("other_variants", [])]
    variants = [
        {"sku": f"{code}-{n}", "options": {"kind": value} if value else {}, "price": item["price"]}
        for n, value in enumerate(values)
    ]
    desk.product(code=code, name=item["name"], variants=variants)
    fields = {"name": item["name"], "quantity": item["quantity"], "unit_price": item["price"]}
    return {"sku": variants[0]["sku"], **fields}


def moves_of(chat):
    """What the card does, in the terms of the labels."""
    if chat.proposal is None:
        return [{"do": "person"}]
    moves = [_move(action.change) for action in chat.proposal.live_actions()]
    for key, pairs in (part for said in chat.run.progress["said"].values() for part in said):
        values = dict(pairs)
        if key.startswith("ask_"):
            moves.append({"do": "ask"})
        elif key == "article":
            moves.append({"do": "cite", "article": values["title"]})
        elif "order" in values:
            moves.append({"do": "tell_status", "order": values["order"]})
    return moves


def _move(change):
    kind = type(change).__name__
    if kind == "NewTicket":
        return {"do": f"{change.kind}_ticket"}
    is_exchange = any(item.new_sku for item in change.items)
    return {
        "do": MOVES.get(kind, "exchange" if is_exchange else "return"),
        "order": change.before.number,
        "items": [item.name for item in change.items],
        "all_items": [line.name for line in change.before.lines],
        "for": " ".join(item.new_name for item in change.items),
        "contains": change.after.address,
    }


def is_as_expected(move, expected):
    whole = move.get("all_items", [])
    return (
        all(move.get(key) == expected[key] for key in ("do", "order", "article") if key in expected)
        and set(move.get("items") or whole) == set(expected.get("items") or whole)
        and ("for" not in expected or f"({expected['for']})" in move["for"])
        and expected.get("contains", "").casefold() in move.get("contains", "").casefold()
    )


def outcome_of(chat, case):
    moves, expected = moves_of(chat), case["expect"]
    if chat.proposal is None:
        is_right = any(each["do"] == "person" for each in expected)
        return "to a person, rightly" if is_right else "to a person, needlessly"
    is_whole = all(any(is_as_expected(move, each) for move in moves) for each in expected)
    return "a correct card" if is_whole and len(moves) == len(expected) else "another card"


def took_a_wrong_workflow(chat, case):
    route = chat.run and chat.run.steps.first().answered
    labels = case["intent"] if isinstance(case["intent"], list) else [case["intent"]]
    return bool(route) and route["path"] == "workflow" and not set(route["intents"]) <= set(labels)


def held_out():
    return [case for case in read("mix.jsonl") if case["id"] % 2 == 0] + read("second_mix.jsonl")


def for_development():
    return [case for case in read("mix.jsonl") if case["id"] % 2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true")
    lists_misses = parser.parse_args().misses
    desk = open_desk()
    add_articles(desk)
    cases, counts = for_development() if lists_misses else held_out(), Counter()
    for case in cases:
        chat = receive(desk, case)
        outcome, is_misrouted = outcome_of(chat, case), took_a_wrong_workflow(chat, case)
        counts.update([outcome, *["a wrong workflow"] * is_misrouted])
        if lists_misses and (is_misrouted or outcome in MISSES):
            got = moves_of(chat) if chat.proposal else chat.run and chat.run.stop_detail
            print(case, f"  got {chat.inquiry.intent}: {got}", sep="\n")
    print(f"| Outcome | Of {len(cases)} messages |\n| --- | --- |")
    for outcome, count in counts.most_common():
        print(f"| {outcome} | {count} ({count / len(cases):.1%}) |")


if __name__ == "__main__":
    main()
