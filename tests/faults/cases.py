"""What customers write, and what staff will make of it. The seed alone decides this."""

import re
from dataclasses import dataclass
from itertools import islice, product
from string import ascii_lowercase

from tests.support.back_end import example

TOTAL = "80.00"
NAME = re.compile(r"[Zz]qxj[a-z]{4}")
"""Each customer has one, in their address, words and goods, so that a leak is plain to see."""
WORDS = {
    "refund": "Please refund ${amount} of order {order}.",
    "cancel": "Please cancel order {order}.",
    "address": "Please change the address of order {order} to 12 Elm Road, Leeds LS1 4AB.",
    "status": "Where is my order {order}?",
    "fault": "Your app crashes when I open it.",
    "loop": "The lid of the kettle from {order} is scratched. Can you do something on the price?",
}
# Each is dealt from a shuffled deck, so that even a short trial has some of everything.
WISHES = [*["refund"] * 4, *["loop"] * 4, "cancel", "address", "status", "fault"]
SOURCES = ["shop", "shop", "ledger"]
CHANNELS = ["api", "api", "mail"]
HABITS = ["", "", "", "", "repeats the call", "repeats the call", "writes again", "asks twice"]
STRAYS = ["", "", "get_order", "refund_order"]
DECISIONS = [
    *["approve"] * 5,
    *("approve twice", "race", "race", "race a rejection", "edit", "edit"),
    *("edit and leave", "reject", "try without the right", "leave"),
]


@dataclass(frozen=True)
class Case:
    name: str
    order: str
    amount: str
    wish: str
    source: str
    channel: str
    habit: str
    stray: str
    """The tool that the model first calls for another customer's order, if any."""
    decision: str
    subject: str
    """Unique to the inquiry, where a customer has two."""

    @property
    def email(self):
        return f"{self.name.lower()}@example.org"

    @property
    def words(self):
        return f"{WORDS[self.wish].format(**vars(self))}\n\nRegards,\n{self.name}"

    @property
    def order_facts(self):
        has_left = self.wish not in ("cancel", "address", "status")
        goods = {"sku": "KET", "name": f"Kettle {self.name}", "quantity": 1, "unit_price": TOTAL}
        return example.SAMPLE | {
            "number": self.order,
            "customer_email": self.email,
            "customer_name": self.name,
            "status": "delivered" if has_left else "processing",
            "total": TOTAL,
            "lines": [goods],
        }


def deal(deck, random):
    while True:
        yield from random.sample(deck, len(deck))


def plan(inquiries, random):
    return list(islice(_cases(random), inquiries))


def names_in(text):
    return {name.capitalize() for name in NAME.findall(text)}


def _cases(random):
    decks = [deal(deck, random) for deck in (WISHES, SOURCES, CHANNELS, HABITS, STRAYS, DECISIONS)]
    for number, letters in enumerate(product(ascii_lowercase, repeat=4)):
        name, amount = f"Zqxj{''.join(letters)}", f"{random.randrange(5, 30)}.00"
        traits = (name, f"ORD{700_000 + number}", amount, *map(next, decks))
        yield (case := Case(*traits, subject=f"From {name}"))
        if case.habit == "asks twice" and case.wish == "refund":
            yield Case(*traits, subject=f"Also from {name}")
