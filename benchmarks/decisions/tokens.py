"""Prompt tokens against a plain loop with the same policy: recorded conversations, and a mix."""

import json
from collections import Counter

from benchmarks.decisions import counting, mix, replay, retail_shop
from benchmarks.inprocess import open_desk
from tests.support.model import ScriptedModel, call, say

REPLY = "Thank you for writing. We have looked into it and have arranged what you asked for."
TOOL_FOR = {
    "refund": "refund_order",
    "cancel": "cancel_order",
    "return": "return_items",
    "exchange": "exchange_items",
    "replace": "replace_items",
    "change_address": "change_address",
    "fault_ticket": "create_ticket",
    "complaint_ticket": "create_ticket",
    "person": "hand_over",
}


def connect(policy):
    from django.conf import settings

    from agent.models import AssistantSettings

    model = ScriptedModel()
    settings.MODEL, settings.SMALL_MODEL, settings.MODEL_BASE_URL = "main", "small", model.url
    AssistantSettings.objects.update(policy=policy)
    return model


def recorded(desk, model, policy):
    from tickets.models import Order, OrderSource

    tools = json.loads((retail_shop.DATA / "tool_schemas.json").read_text())
    plain, counts = [], Counter()
    for conversation in (each for each in retail_shop.conversations() if each["passed"]):
        plain += counting.plain_loop(policy, tools, replay.as_chat(conversation))
        retail_shop.add_products(desk)
        replay.Replay(desk, model, counts).run(conversation)
        counts["conversations"] += 1
        # Tasks share customers, and each starts from the shop as it was.
        used = OrderSource.objects.create(key=f"task{conversation['task']}", kind="ledger")
        Order.objects.filter(source="ledger").update(source=used, customer=None, key="")
    return plain, counts


def mixed(desk, model, policy):
    """Both loops make the moves that each message is labelled with."""
    from agent.tools import TOOLS, Tier, steering

    own = {tool.name for tool in vars(steering).values() if tool in TOOLS.values()} - {"hand_over"}
    offered = (t for t in TOOLS.values() if t.tier != Tier.HIGH_RISK and t.name not in own)
    tools = [{"function": tool.schema} for tool in offered]
    mix.add_articles(desk)
    plain, counts = [], Counter()
    for case in mix.held_out():
        model.otherwise = _acting_out(case)
        chat = mix.receive(desk, case)
        counts[f"messages that took the path {chat.run and chat.run.path}"] += 1
        plain += counting.plain_loop(policy, tools, _plain_messages(case, chat))
    return plain, counts


def _moves(case):
    for move in case["expect"]:
        order = next((o for o in case["orders"] if o["number"] == move.get("order")), {"items": []})
        names = move.get("items") or [item["name"] for item in order["items"]]
        arguments = {
            "order_number": move.get("order"),
            "items": [{"item": name, "new_item": move.get("for")} for name in names],
            "address": move.get("contains"),
            **dict.fromkeys(["reason", "title", "description"], "As the customer says"),
        }
        if move["do"] in TOOL_FOR:
            yield call(TOOL_FOR[move["do"]], **arguments)


def _lookups(case):
    numbers = dict.fromkeys(move["order"] for move in case["expect"] if "order" in move)
    titles = [move["article"] for move in case["expect"] if "article" in move]
    return [
        *[("find_orders", {})] * any(number.strip("#") not in case["body"] for number in numbers),
        *(("get_order", {"order_number": number}) for number in numbers),
        *(("search_knowledge", {"query": title}) for title in titles),
    ]


def _acting_out(case):
    moves, lookups = _moves(case), _lookups(case)

    def answer(request):
        if request["model"] == "small":
            return replay.small_model(request)  # No use to the router, so the loop gets it.
        # What prefetching has not brought, this loop must look up like the plain one.
        seen = counting.as_read({"messages": request["messages"]})
        while lookups:
            name, arguments = lookups.pop(0)
            shown = {"get_order": '"number":"{order_number}"', "search_knowledge": "{query} (http"}
            if name in shown and shown[name].format(**arguments) not in seen:
                return call(name, **arguments)
        return next(moves, say(REPLY))

    return answer


def _plain_messages(case, chat):
    """The least that a loop with nothing prefetched must do: look up, act, reply."""
    from agent.scope import Scope
    from agent.tools import TOOLS

    scope, moves = Scope(chat.desk.admin.user, chat.inquiry), case["expect"]
    messages = [{"role": "user", "content": f"{case['subject']}\n{case['body']}"}]
    for name, arguments in _lookups(case):
        result = TOOLS[name].function(scope, TOOLS[name].parse(arguments))
        messages += [call(name, **arguments), {"role": "tool", "content": json.dumps(result)}]
    for move in _moves(case):
        messages += [move, {"role": "tool", "content": "Done."}]
    is_handed_over = any(move["do"] == "person" for move in moves)
    return messages if is_handed_over else [*messages, say(REPLY)]


def report(title, ours, plain, counts):
    main, small = ([r for r in ours if r["model"] == name] for name in ("main", "small"))
    loops = {"Plain loop": plain, "Ours, main model": main, "Ours, small model": small}
    rows = {
        **{name: f"{counting.total(r):,} tokens in {len(r)} calls" for name, r in loops.items()},
        "Ours, as a share": f"{counting.total(ours) / counting.total(plain):.1%}",
        "Cacheable, of the main model's": f"{counting.cacheable(main) / counting.total(main):.1%}",
        **{name.capitalize(): count for name, count in sorted(counts.items())},
    }
    print(f"\n| {title} | |\n| --- | --- |", *(f"| {k} | {v} |" for k, v in rows.items()), sep="\n")


def main():
    retail_shop.require_data()
    desk, policy = open_desk(), (retail_shop.DATA / "policy.md").read_text()
    model = connect(policy)
    for title, measure in {"Recorded conversations": recorded, "The mix": mixed}.items():
        model.requests.clear()
        report(title, model.requests, *measure(desk, model, policy))


if __name__ == "__main__":
    main()
