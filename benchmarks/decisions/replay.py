"""Replays one recorded retail conversation through the real loop, with the same decisions.

The scripted model makes each recorded call in our terms, and gives each recorded reply. It leaves
out a lookup only when the prompt already holds what the lookup would return. Before a call whose
argument is not in the prompt, it makes one real lookup for it. Asked for a correction, it repeats
the recorded reply, which a person then sends, so the history is always the recorded one.
"""

import json
from collections import deque

from benchmarks.decisions import counting, retail_shop
from benchmarks.decisions.retail_shop import text_of
from tests.support.model import call, say, together

WHO_IS_IT = ("find_user_id_by_email", "find_user_id_by_name_zip", "get_user_details")


def as_chat(conversation):
    def wire(message):
        calls = [
            {"function": {"name": each["name"], "arguments": json.dumps(each["arguments"])}}
            for each in message.get("tool_calls") or []
        ]
        content = message["content"] if message["role"] == "tool" else text_of(message)
        return {"role": message["role"], "content": content, "tool_calls": calls}

    return [wire(message) for message in conversation["messages"]]


def user_of(conversation):
    results = (
        result for each, result in retail_shop.calls_in(conversation) if each["name"] in WHO_IS_IT
    )
    return next(result for result in results if result in retail_shop.shop()["users"])


class Replay:
    def __init__(self, desk, model, counts):
        self.desk, self.counts, self.answers, self.looked_up = desk, counts, deque(), set()
        model.otherwise = self.answer

    def run(self, conversation):
        address, chat = retail_shop.add_orders(self.desk, user_of(conversation)), None
        for words, answers in _turns(conversation):
            self.answers, self.looked_up = deque(answers), set()
            if chat is None:
                chat = self.desk.receive(words, address, route="agent", verified=True)
            else:
                chat.writes(words, route="agent", verified=True)
            self.settle(chat, text_of(answers[-1]))

    def settle(self, chat, reply):
        from agent.models import Action
        from agent.proposals import settling
        from tickets.inquiries import conversation

        self.counts[f"runs that ended {chat.run.stop_reason or 'in a card'}"] += 1
        if chat.run.status == "waiting":
            self.desk.admin.approve(chat.proposal)
            while to_do := Action.objects.to_do().first():
                self.desk.admin.does(settling.complete, to_do, "")
        else:
            conversation.send(self.desk.admin.user, chat.inquiry, reply or "One moment.")

    def answer(self, request):
        if request["model"] == "small":
            return small_model(request)
        seen, last = counting.as_read({"messages": request["messages"]}), request["messages"][-1]
        if "That reply was not sent" in (last["content"] or ""):
            self.counts["replies sent back for a correction"] += 1
        while self.answers[0].get("tool_calls"):
            ours = [*filter(None, (_ours(each, seen) for each in self.answers[0]["tool_calls"]))]
            if lookups := self.lookups_for(ours, seen):
                return together(*lookups)
            self.counts["recorded lookups left out"] += len(
                self.answers.popleft()["tool_calls"]
            ) - len(ours)
            if ours:
                return together(*(call(name, **arguments) for name, arguments in ours))
        return say(text_of(self.answers[0]))

    def lookups_for(self, calls, seen):
        needed = [need for name, arguments in calls for need in _needs(name, arguments)]
        absent = [(value, lookup) for value, lookup in needed if value.lower() not in seen.lower()]
        new = {
            json.dumps(lookup): lookup for value, lookup in absent if value not in self.looked_up
        }
        if new:
            self.looked_up |= {value for value, _ in absent}
            self.counts["lookups added"] += len(new)
            return [call(name, **arguments) for name, arguments in new.values()]
        for value, _ in needed:
            where = "one lookup away" if value in self.looked_up else "in the prompt"
            where = "further away" if value.lower() not in seen.lower() else where
            self.counts[f"arguments {where}"] += 1
            if where == "further away":
                self.counts[f"further away: {value}"] += 1
        return []


def small_model(request):
    if request["messages"][0]["content"].startswith("Summarise"):
        return say(" ".join(request["messages"][-1]["content"].split()[:80]))
    return say('{"unsupported": []}')


def _turns(conversation):
    turns = []
    for message in conversation["messages"]:
        if message["role"] == "user":
            turns.append((message["content"], []))
        elif message["role"] == "assistant" and turns:
            turns[-1][1].append(message)
    done = {"content": "One moment."}
    return [
        (words, [*said, done] if said[-1].get("tool_calls") else said)
        for words, said in turns
        if said
    ]


def _ours(recorded, seen):
    given, shop = recorded["arguments"], retail_shop.shop()
    match recorded["name"]:
        case name if name in WHO_IS_IT:
            return None
        case "get_order_details":
            order = shop["orders"].get(given["order_id"])
            is_known = order and all(
                f"{item['item_id']} | {item['name']}" in seen for item in order["items"]
            )
            return None if is_known else ("get_order", {"order_number": given["order_id"]})
        case "get_product_details":
            product = shop["products"][given["product_id"]]
            in_stock = [sku for sku, variant in product["variants"].items() if variant["available"]]
            is_known = all(f"{sku} | " in seen for sku in in_stock)
            return None if is_known else ("find_products", {"query": product["name"]})
        case "list_all_product_types":
            return "find_products", {"query": "all products"}
        case "transfer_to_human_agents":
            return "hand_over", {"reason": given["summary"]}
    # What we have no tool for becomes a task for a person, at the same cost in calls.
    task = {"title": recorded["name"], "description": json.dumps(given), "kind": "task"}
    return retail_shop.as_our_call(recorded) or ("create_ticket", task)


def _needs(name, arguments):
    """Each argument that the model cannot make up, with the one lookup that would show it."""
    number = arguments.get("order_number")
    if number:
        yield number.lstrip("#W"), ("find_orders", {})
    for item in arguments.get("items", []):
        yield item["item"], ("get_order", {"order_number": number})
        if "new_item" in item:
            yield item["new_item"], ("find_products", {"query": item["item"]})
    if name == "change_address":
        street = arguments["address"].split(",")[0]
        orders = retail_shop.shop()["orders"]
        theirs = (o for o in orders.values() if o["user_id"] == orders[number]["user_id"])
        same = next((o["order_id"] for o in theirs if o["address"]["address1"] == street), None)
        in_thread = "read_result", {"result_id": "conversation", "find": street}
        yield street, ("get_order", {"order_number": same}) if same else in_thread
