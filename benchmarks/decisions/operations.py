"""The order changes recorded in τ²-bench retail, replayed through our gateway and operations.

Each call is previewed, approved and executed, and must be accepted or refused as it was there,
for the same amount. Every difference is listed.
"""

import json
from collections import Counter
from decimal import Decimal

from benchmarks.decisions import retail_shop
from benchmarks.inprocess import open_desk


def recorded_amount(call, result):
    """What goes back to the customer. Below zero, they pay."""
    order = json.loads(result, parse_float=Decimal)
    match call["name"]:
        case "cancel_pending_order":
            history = order["payment_history"]
            return sum(each["amount"] for each in history if each["transaction_type"] == "refund")
        case "return_delivered_order_items":
            prices = {item["item_id"]: item["price"] for item in order["items"]}
            return sum(prices[sku] for sku in order["return_items"])
        case "exchange_delivered_order_items":
            return -order["exchange_price_difference"]
        case "modify_pending_order_items":
            last = order["payment_history"][-1]
            return round(last["amount"], 2) * (1 if last["transaction_type"] == "refund" else -1)
    return 0


def carry_out(desk, tool, arguments):
    """The amount as above, or the cause of the refusal."""
    from agent.proposals import execution, settling
    from infrastructure.refusals import Refusal

    try:
        proposal = desk.admin.ask(tool, **arguments)
    except Refusal as refusal:
        return refusal.cause
    desk.admin.approve(proposal)
    execution.execute(proposal.pk)  # Nothing commits here, so no worker is rung.
    [action] = proposal.live_actions()
    if action.status == "awaiting_person":
        desk.admin.does(settling.complete, action, "collected")
        execution.execute(proposal.pk)
    proposal.refresh_from_db()
    assert proposal.status == "executed", proposal.reason
    change = action.change
    return getattr(change, "due_back", change.refund - getattr(change, "owed", 0))


def main():
    retail_shop.require_data()
    desk = open_desk()
    from django.db import transaction

    retail_shop.add_products(desk)
    desk.admin  # noqa: B018 - hired before the transactions that are rolled back.
    counts, differences = Counter(), []
    for conversation in retail_shop.conversations():
        changes = [
            (c, r) for c, r in retail_shop.calls_in(conversation) if retail_shop.as_our_call(c)
        ]
        orders = [
            retail_shop.shop()["orders"][call["arguments"]["order_id"]] for call, _ in changes
        ]
        with transaction.atomic():
            for user_id in {order["user_id"] for order in orders}:
                retail_shop.add_orders(desk, user_id)
            for call, result in changes:
                theirs = result if result.startswith("Error") else recorded_amount(call, result)
                ours = carry_out(desk, *retail_shop.as_our_call(call))
                is_same = ours == theirs or (isinstance(ours, str) and isinstance(theirs, str))
                counts[call["name"], is_same] += 1
                if not is_same:
                    differences.append(
                        f"Task {conversation['task']}, {call['name']}: {theirs} | {ours}"
                    )
            transaction.set_rollback(True)
    print("| Recorded call | Same verdict and amount | Different |\n| --- | --- | --- |")
    for name in sorted({name for name, _ in counts}):
        print(f"| {name} | {counts[name, True]} | {counts[name, False]} |")
    print("", *differences, sep="\n")


if __name__ == "__main__":
    main()
