"""The router's accuracy and speed on public data, with no model. README.md gives the method."""

import csv
import json
import statistics
import time
import zlib
from collections import Counter

from benchmarks.inprocess import SHARED, open_desk

DATA = SHARED / "data" / "intents"

# Each label's right workflows. For a label in neither table, every workflow is wrong.
CUREKART = {
    "ORDER_STATUS": {"order_status"},
    "DELAY_IN_PARCEL": {"order_status"},
    "CANCEL_ORDER": {"cancel_order"},
    "REFUNDS_RETURNS_REPLACEMENTS": {"refund", "return_or_exchange"},
    "MODIFY_ADDRESS": {"change_address"},
    "CHAT_WITH_AGENT": {"wants_human", "complaint"},  # Haptik files complaints here.
    "PORTAL_ISSUE": {"technical_fault"},
    "CALL_CENTER": {"question", "wants_human"},
    "CHECK_PINCODE": {"question"},
    "EXPIRY_DATE": {"question"},
    "INTERNATIONAL_SHIPPING": {"question"},
    "MODES_OF_PAYMENTS": {"question"},
    "ORDER_TAKING": {"question"},  # "Are you taking orders?"
    "ORIGINAL_PRODUCT": {"question"},
    "REFER_EARN": {"question"},
    "RESUME_DELIVERY": {"question"},
    "SIDE_EFFECT": {"question"},
    "STORE_INFORMATION": {"question"},
    "WORK_FROM_HOME": {"question"},  # "Is your office open?"
}
BITEXT = {
    "track_order": {"order_status"},
    "cancel_order": {"cancel_order"},
    "get_refund": {"refund"},
    "change_shipping_address": {"change_address"},
    "complaint": {"complaint"},
    "contact_human_agent": {"wants_human"},
    "contact_customer_service": {"wants_human", "question"},
    "registration_problems": {"technical_fault"},
    "check_cancellation_fee": {"question"},
    "check_payment_methods": {"question"},
    "check_refund_policy": {"question"},
    "delivery_options": {"question"},
    "delivery_period": {"order_status", "question"},
}
# Labels that need no workflow, but for which these would not be wrong.
TOLERATED = {
    "REFUNDS_RETURNS_REPLACEMENTS": {"question"},
    "ORDER_QUERY": {"order_status", "question"},
    "CONSULT_START": {"wants_human"},
    "recover_password": {"question", "technical_fault"},
    "payment_issue": {"technical_fault"},
}


def rows(name):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def bitext(half):
    lines = (DATA / "bitext/messages.jsonl").read_text("utf-8").splitlines()
    messages = [(row["text"], row["intent"]) for row in map(json.loads, lines)]
    return [row for row in messages if zlib.crc32(row[0].encode()) % 2 == half]


def outcome(route, label, mapping):
    if route.path != "workflow":
        return "none"
    if set(route.intents) <= mapping.get(label, set()):
        return "right"
    allowed = mapping.get(label, set()) | TOLERATED.get(label, set())
    return "none" if set(route.intents) <= allowed else "wrong"


def score(messages, mapping):
    from agent.router import intents, routing

    results, times = [], []
    for text, label in messages:
        began = time.perf_counter()
        route = routing.route([text])
        times.append((time.perf_counter() - began) * 1000)
        results.append((outcome(route, label, mapping), set(route.intents)))
    wrong = [found for result, found in results if result == "wrong"]
    routable = sum(label in mapping for _text, label in messages)
    return {
        "messages": len(messages),
        "with_a_workflow": routable,
        "of_those_right_percent": percent(sum(r == "right" for r, _found in results), routable),
        "wrong_workflow_percent": percent(len(wrong), len(messages)),
        "wrong_order_change_percent": percent(
            sum(bool(found & intents.ORDER_CHANGES) for found in wrong), len(messages)
        ),
        "wrong_by_workflow": dict(Counter("+".join(sorted(found)) for found in wrong)),
        "median_ms": round(statistics.median(times), 2),
        "p99_ms": round(statistics.quantiles(times, n=100)[-1], 2),
    }


def banking77():
    from agent.router import training

    classifier, test = training.train(rows("banking77/train.csv")), rows("banking77/test.csv")
    right = 0
    for text, label in test:
        shares = classifier.shares(text)
        right += max(shares, key=shares.get) == label
    return {"messages": len(test), "accuracy_percent": percent(right, len(test))}


def first_message():
    """On a new desk, so this includes loading the model."""
    from agent.router import routing

    began = time.perf_counter()
    routing.route(["Where is my order?"])
    return {"seconds": round(time.perf_counter() - began, 2)}


def percent(part, whole):
    return round(100 * part / whole, 2)


def main():
    if not DATA.is_dir():
        print(f"Skipped: {DATA} is absent. Set COUNTERSIGN_SHARED to the folder with data/intents.")
        return
    open_desk()
    figures = {
        "first_message": first_message(),
        "curekart": score(rows("curekart/test.csv"), CUREKART),
        "bitext": score(bitext(half=1), BITEXT),
        "banking77": banking77(),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
