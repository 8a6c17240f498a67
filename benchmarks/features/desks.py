"""The small desk has one of everything. The large one is such a desk, grown."""

from itertools import count

from agent.reports.summaries import keeping as summaries
from benchmarks.features.copying import repeated
from tests.access import rows
from tests.support.desk import Conversation
from tickets.inquiries import conversation
from tickets.models import Article, Connection, Inquiry, Notification, Ticket

MESSAGES, ORDERS, CARDS, LINES, AT_ONCE = 1000, 5000, 10_000, 200, 100
WORDS = "We unpacked it on the kitchen table and looked it over from every side. " * 4


class Scene:
    """A desk, and the rows that its URLs name."""

    def __init__(self, desk, model):
        self.desk, self.model, self.rows = desk, model, rows.make(desk)
        self.lines, self.at_once, self.numbers = 1, 1, count(1)
        Connection.objects.all().delete()  # It leads to no shop, so it is there only to be shown.
        self.rows["order"] = self.new_order()

    def __getattr__(self, name):
        return self.rows[name]

    def new_order(self, **fields):
        """Of the usual customer."""
        line = {"name": "Kettle", "quantity": 1, "unit_price": "5.00"}
        lines = [line | {"sku": f"KET{n}", "name": f"Kettle {n}"} for n in range(self.lines)]
        return self.desk.order(total=f"{5 * self.lines}.00", lines=lines, **fields)

    def new_card(self):
        return self.desk.asks_for_refund(self.new_order()).proposal

    def clear_the_inquiry(self):
        self.inquiry.proposals.pending().update(status="expired")

    def writes_again(self, words, route="auto"):
        """In the inquiry that grows long, after a reply. The run is queued and not yet begun."""
        self.clear_the_inquiry()
        conversation.send(self.desk.agent.user, self.inquiry, "One moment.")
        Inquiry.objects.filter(pk=self.inquiry.pk).update(is_taken_over=False)
        self.desk.work()
        conversation.receive(None, self.inquiry, words, route=route)
        return Conversation(self.desk, self.inquiry.pk)

    def grow(self):
        desk, agent = self.desk, self.desk.agent.user
        with repeated(MESSAGES // 2):
            conversation.receive(None, self.inquiry, WORDS, route="none")
            conversation.send(agent, self.inquiry, WORDS)
        with repeated(ORDERS) as mark:
            desk.order(number=f"ORD{mark}")
        with repeated(CARDS) as mark:
            order = desk.order(number=f"ORD{mark}", customer=f"{mark}@example.org")
            desk.asks_for_refund(order, sender=order.customer_email)
        with repeated(1000) as mark:
            order = desk.order(number=f"ORD{mark}", customer=f"{mark}@example.org", source="manual")
            chat = desk.asks_for_refund(order, sender=order.customer_email)
            desk.supervisor.approve(chat.proposal)  # It leaves a to-do.
            chat.inquiry.tickets.add(self.ticket)
        with repeated(2000) as mark:
            variants = [{"sku": f"URN{mark}", "price": "9"}]
            desk.product(code=f"URN{mark}", name=f"Urn {mark}", variants=variants)
            Ticket.objects.create(title=f"Fault {mark}", kind="fault", team=self.inquiry.team)
            Notification.objects.create(user=desk.admin.user, text="Look", url="/inbox/")
        with repeated(500) as mark:
            Article.objects.create(title=f"Kettle care {mark}", body=WORDS, is_public=True)
        for number in range(100):
            desk.hire("agent", f"agent{number}")
        while summaries.count_some():  # As the worker would have, meanwhile.
            pass
        self.lines, self.at_once = LINES, AT_ONCE
        self.rows["order"] = self.new_order()
        chat = self.writes_again(f"{self.order} arrived broken, I want my money back")
        desk.work()
        self.rows["card"] = chat.proposal
