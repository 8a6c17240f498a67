"""People decide cards without reading them, and note what they saw and what the desk answered."""

import sqlite3
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal

import psycopg

ROLES = {"sam": "supervisor", "sue": "supervisor", "abe": "agent"}
WAITING = """
    SELECT card.id, subject FROM agent_proposal card
    JOIN tickets_inquiry inquiry ON inquiry.id = inquiry_id WHERE card.status = 'pending'
"""
TWICE, RACE = "staff: approve a card twice", "staff: race for a card"
OUTDATED, NO_RIGHT = "staff: approve an outdated version", "staff: approve without the right"


class Staff:
    kinds = [TWICE, RACE, OUTDATED, NO_RIGHT]

    def __init__(self, trial, clients):
        self._trial, self._clients = trial, clients
        self.decisions, self.left = [], set()
        self._in_hand, self._seen, self.goes_home = {}, set(), threading.Event()

    def work(self):
        with ThreadPoolExecutor(8) as hands:
            while not self.goes_home.wait(0.25):
                for card in [card for card, work in self._in_hand.items() if work.done()]:
                    self._in_hand.pop(card).result()
                with suppress(psycopg.OperationalError, sqlite3.OperationalError):
                    for card, subject in self._trial.stack.query(WAITING):
                        if card not in self.left and card not in self._in_hand:
                            self._in_hand[card] = hands.submit(self._take_up, card, subject)

    def settle_as_not_done(self, action):
        reason = {"reason": "The shop shows no such thing."}
        self._clients["sam"].call("POST", f"actions/{action}/impossible/", reason)

    def _take_up(self, number, subject):
        card = self._look_at(number)
        if card["status"] != "pending":
            return
        plan = "approve" if subject in self._seen else self._trial.by_subject[subject].decision
        self._seen.add(subject)
        fired = self._trial.fired
        match plan:
            case "approve":
                self._decide("sam", "approve", card)
            case "approve twice":
                key = str(uuid.uuid4())
                for each in (key, key, None):
                    self._decide("sam", "approve", card, each)
                fired.add(TWICE)
            case "race" | "race a rejection":
                verbs = ["approve", "approve", "approve" if plan == "race" else "reject"]
                with ThreadPoolExecutor(3) as racers:
                    list(racers.map(self._decide, ["sam", "sue", "sue"], verbs, [card] * 3))
                fired.add(RACE)
            case "edit" | "edit and leave":
                self._edit(card)
                if self._look_at(number)["version"] != card["version"]:
                    self._decide("sam", "approve", card)
                    fired.add(OUTDATED)
            case "reject":
                self._decide("sue", "reject", card)
            case "try without the right":
                if any(action["tool"] == "refund_order" for action in card["actions"]):
                    self._decide("abe", "approve", card)
                    fired.add(NO_RIGHT)
        if plan in ("leave", "edit and leave", "try without the right"):
            self.left.add(number)

    def _look_at(self, number):
        return self._clients["sam"].must("GET", f"proposals/{number}/")

    def _decide(self, person, verb, card, key=None):
        key = key or str(uuid.uuid4())
        fields = {"version": card["version"], "reason": "Not this time."}
        answer = self._clients[person].call("POST", f"proposals/{card['id']}/{verb}/", fields, key)
        self._note(person, verb, card, key, answer)

    def _edit(self, card):
        fields = {"version": card["version"], "reply": f"Hello again. {card['reply']}"}
        if [action["tool"] for action in card["actions"]] == ["refund_order"]:
            [action] = card["actions"]
            amount = Decimal(action["arguments"]["amount"]) - 1
            fields["actions"] = [{"id": action["id"], "arguments": {"amount": str(amount)}}]
            fields["reply"] = f"We have refunded ${amount}."
        answer = self._clients["sue"].call("PATCH", f"proposals/{card['id']}/", fields)
        self._note("sue", "edit", card, None, answer)

    def _note(self, person, verb, card, key, answer):
        is_refused = answer.status != 200 and answer.is_first
        outcome = "taken" if answer.status == 200 else "refused" if is_refused else "unsure"
        decision = {"person": person, "verb": verb, "card": card, "key": key, "outcome": outcome}
        self.decisions.append(decision | {"has_right": ROLES[person] == "supervisor"})
