"""The corpus as the peer loads it, and the further rows that real use of our desk would leave."""

import random
import uuid
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache

from accounts import people
from accounts.models import Ability, AuditEntry, Role, Team, User
from agent.models import Action, Proposal, Run
from agent.router.intents import NAMES
from infrastructure.text import language_of
from tickets import models
from tickets.models.search import CustomerEntry, InquiryEntry, OrderEntry
from tickets.models.targets import Clock, Targets
from tickets.orders.changes import Refund
from tickets.orders.state import OrderState
from tickets.search import words

STAFF, TEAMS, HOUR = 20, 5, 3600
AGENT, SUPERVISOR, LEAD = (f"staff{number}@shop.example" for number in (0, 1, 5))
PRICE, REFUND = Decimal("80.00"), Decimal("12.50")
TOOLS = ("get_order", "refund_order", "find_orders", "search_knowledge", "create_ticket")
_of_word = lru_cache(20_000)(words.of_text)


def _terms(text):
    """A word at a time, since the corpus has few of them."""
    return set().union(*map(_of_word, text.split()))


class History:
    def __init__(self, tables):
        self.tables, self.rng, self.customers = tables, random.Random(5), {}
        self.teams = [Team.objects.get()]
        self.teams += [Team.objects.create(name=f"Team {n}") for n in range(1, TEAMS)]
        agent, supervisor = (Role.objects.get(key=key) for key in (Role.AGENT, Role.SUPERVISOR))
        abilities = [*agent.abilities, Ability.OVERSEE]
        lead = Role.objects.create(key="lead", name="Team lead", abilities=abilities)
        self.staff, self.assistant = [], User.objects.assistant().pk
        for number in range(STAFF):
            email = f"staff{number}@shop.example"
            user = people.create(
                None, email, {SUPERVISOR: supervisor, LEAD: lead}.get(email, agent)
            )
            # The corpus's rare word falls to the first team, and its Chinese to the fourth.
            user.teams.set([self.teams[number % TEAMS], self.teams[(number + 3) % TEAMS]])
            self.staff.append(user.pk)
        allowed = {"first_reply_normal": 2 * HOUR, "resolution_normal": 8 * HOUR}
        Targets.objects.create(pk=1, allowed=allowed)

    def add(self, number, conversation, at):
        rng, owner = self.rng, self.staff[number % STAFF]
        status = "open" if conversation.is_open else "waiting" if rng.random() < 0.03 else "closed"
        pause = min(3 * HOUR, int(rng.lognormvariate(7.5, 1)))
        times = [at + timedelta(seconds=pause * turn) for turn in range(4)]
        has_run, has_card = (luck := rng.random()) < 0.6, luck < 0.4
        inquiry = self.tables[models.Inquiry].add(
            customer_id=self._customer(conversation.email, at),
            address=conversation.email,
            subject=conversation.subject,
            channel="form",
            status=status,
            intent=rng.choice([*NAMES]),
            language=language_of(conversation.subject) or "en",
            team_id=self.teams[number % TEAMS].pk,
            owner_id=None if status == "open" and rng.random() < 0.1 else owner,
            is_taken_over=not has_card,
            created_at=at,
            last_message_at=times[-1],
            closed_at=times[-1] if status == "closed" else None,
            due_at=at + timedelta(hours=8) if status == "open" else None,
        )
        self._messages(inquiry, conversation, times, self.assistant if has_card else owner)
        self._clock(inquiry, status, times, pause)
        if status == "closed" and rng.random() < 0.15:
            score = rng.choices(range(1, 6), [1, 1, 2, 5, 11])[0]
            self.tables[models.Rating].add(inquiry_id=inquiry, score=score, rated_at=times[-1])
        if has_run:
            is_pending = has_card and status == "open" and rng.random() < 0.1
            run = self._run(
                inquiry, at, "waiting" if is_pending else "done" if has_card else "handed_over"
            )
            if has_card:
                self._card(inquiry, conversation, run, times, None if is_pending else owner)

    def _customer(self, email, at):
        if email not in self.customers:
            customer = self.customers[email] = self.tables[models.Customer].add()
            self.tables[models.Contact].add(customer_id=customer, kind="email", value=email)
            self.tables[CustomerEntry].add(of_id=customer, terms=words.of_text(email))
            self._order(email, at)
        return self.customers[email]

    def _order(self, email, at, **fields):
        number = f"ord{self.tables[models.Order].last_id + 1000}"
        order = self.tables[models.Order].add(
            source_id="ledger",
            number=number,
            key=number,
            status="delivered",
            customer_id=self.customers[email],
            customer_email=email,
            placed_at=at,
            currency="USD",
            total=PRICE,
            paid=PRICE,
            **fields,
        )
        line = {"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": PRICE}
        self.tables[models.OrderLine].add(order_id=order, **line)
        self.tables[models.Payment].add(order_id=order, kind="charge", amount=PRICE, created_at=at)
        self.tables[OrderEntry].add(of_id=order, terms=words.of_text(f"{number} {email}"))
        return order, number

    def _messages(self, inquiry, conversation, times, replier):
        kinds, authors = ("customer", "reply") * 2, (None, replier) * 2
        for kind, author, body, at in zip(
            kinds, authors, conversation.messages, times, strict=True
        ):
            message = self.tables[models.Message].add(
                inquiry_id=inquiry, kind=kind, body=body, author_id=author, created_at=at
            )
            entry = {"event": f"message.{kind}", "subject": f"inquiry:{inquiry}"}
            self.tables[AuditEntry].add(at=at, actor_id=author, facts={"message": message}, **entry)
            if author:
                mail = {"to": conversation.email, "message_id": f"<{message}@shop.example>"}
                self.tables[models.OutgoingMail].add(reply_id=message, status="sent", **mail)
        text = "\n".join([conversation.subject, conversation.email, *conversation.messages])
        self.tables[InquiryEntry].add(of_id=inquiry, terms=_terms(text))

    def _clock(self, inquiry, status, times, pause):
        self.tables[Clock].add(
            inquiry_id=inquiry,
            owes_reply=False,
            first_reply_at=times[1],
            first_reply_seconds=pause,
            first_reply_missed=pause > 2 * HOUR,
            counted_seconds=2 * pause,
            running_since=times[-1] if status == "open" else None,
            resolution_seconds=2 * pause if status == "closed" else None,
            resolution_missed={"closed": False, "open": True}.get(status),
        )

    def _run(self, inquiry, at, status):
        tokens = self.rng.randint(2000, 9000) if self.rng.random() < 0.3 else 0
        # Not by `rng`, whose sequence decides the rest of the history.
        intent, is_usual = [*NAMES][inquiry % len(NAMES)], tokens % 3
        others = (TOOLS[tokens // 7**place % len(TOOLS)] for place in range(tokens % 4))
        called = TOOLS[:2] if is_usual else others
        return self.tables[Run].add(
            intent=intent,
            tools_called=" ".join(called) if tokens else "",
            declined="Order … is past the return window." if tokens % 5 == 1 else "",
            worked_ms=tokens + 40,
            inquiry_id=inquiry,
            actor_id=self.assistant,
            trigger="message",
            status=status,
            path="agent" if tokens else "workflow",
            stop_reason="hand_over" if status == "handed_over" else "",
            prompt_tokens=tokens,
            completion_tokens=tokens // 20,
            cost=Decimal(tokens) / 10**6,
            created_at=at,
            ended_at=None if status == "waiting" else at,
        )

    def _card(self, inquiry, conversation, run, times, decider):
        luck = self.rng.random()
        status = "pending" if decider is None else "rejected" if luck < 0.07 else "executed"
        card = self.tables[Proposal].add(
            inquiry_id=inquiry,
            run_id=run,
            requester_id=self.assistant,
            reply=conversation.messages[1],
            recipient=conversation.email,
            status=status,
            is_edited=luck > 0.85,
            created_at=times[0],
            decided_by_id=decider,
            decided_at=decider and times[3 if luck < 0.6 else 1],  # So that most are not reopened.
        )
        asked = self.tables[models.Message].last_id - 3
        self.tables[Proposal.messages.through].add(proposal_id=card, message_id=asked)
        if status == "executed" and self.rng.random() < 0.15:
            self._refund(card, run, conversation.email, times[1])

    def _refund(self, card, run, email, at):
        order, number = self._order(email, at, refunded=REFUND, refunded_at=at)
        before = OrderState(
            id=order,
            number=number,
            is_manual=False,
            status="delivered",
            currency="USD",
            paid=PRICE,
            refunded=0,
            lines=(),
        )
        key = uuid.UUID(int=self.rng.getrandbits(128))
        self.tables[Action].add(
            proposal_id=card,
            run_id=run,
            order_id=order,
            key=key,
            tool="refund_order",
            status="done",
            stake=REFUND,
            currency="USD",
            arguments={"order_number": number, "amount": str(REFUND), "reason": "Damaged"},
            preview=Refund(before=before, after=before.but(refunded=REFUND)).dump(),
        )
        payment = {"kind": "refund", "amount": REFUND, "key": key, "created_at": at}
        self.tables[models.Payment].add(order_id=order, **payment)
