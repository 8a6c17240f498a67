"""Puts a reply to the small model, which can read phrasings that no rule foresaw."""

from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from pydantic import BaseModel, StrictInt

from agent.providers.client import ChatMessage
from agent.runs import results
from agent.truth import claims, evidence, numbers, rules
from agent.truth.record import Record
from tickets.orders.changes import ReturnRequest

STEP = "truth"
MOST_SENTENCES, LONGEST_SENTENCE, MOST_ORDERS, MOST_DONE = 12, 200, 5, 10


class Verdict(BaseModel):
    unsupported: list[StrictInt]


class Question:
    """The model answers with numbers, so none of its words reach a card or the next prompt."""

    def __init__(self, reply: str, record: Record) -> None:
        self.reply, self.record = reply, record.for_reply(reply)
        own = (s for s in claims.checkable_sentences(reply) if not rules.is_quoted(s, record))
        self.sentences = [Truncator(s).chars(LONGEST_SENTENCE) for s in own][:MOST_SENTENCES]

    def messages(self) -> list[ChatMessage]:
        facts = {"sentences": self.sentences, "facts": self._facts()}
        return [{"role": "user", "content": render_to_string("prompts/truth.txt", facts).strip()}]

    def objection_in(self, answer: str) -> str | None:
        """Empty if the model has none, and None if its answer is nonsense."""
        verdict = results.parsed(Verdict, answer)
        if verdict is None or not all(0 < n <= len(self.sentences) for n in verdict.unsupported):
            return None
        if not verdict.unsupported:
            return ""
        sentence = self.sentences[verdict.unsupported[0] - 1]
        return _("The small model finds nothing in the record to bear out “%s”") % sentence

    def _facts(self) -> list[str]:
        record = self.record
        named = numbers.orders_named(self.reply, {order.key for order in record.orders})
        orders = ([o for o in record.orders if o.key in named] or record.orders)[:MOST_ORDERS]
        earlier = [
            action for action in record.done_to_orders if action.order_id in {o.pk for o in orders}
        ]
        facts = []
        for action in [*[*earlier, *record.done_here][-MOST_DONE:], *record.actions]:
            fact, change = f"Done: {action.summary}", action.change
            if isinstance(change, ReturnRequest) and evidence.due(change):
                fact += f"; {change.before.money(change.due_back)} to refund on arrival"
            facts.append(fact)
        for order in orders:
            refunded = f", {order.refunded:.2f} refunded earlier" if order.refunded else ""
            facts.append(f"Order {order}: was {order.status}{refunded}")
        if record.inquiries_with_tickets:
            facts.append("A ticket exists")
        return list(dict.fromkeys(facts))
