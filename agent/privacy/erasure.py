"""Erases one customer. No actor means the desk's operator."""

from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from agent.models import Lesson
from agent.privacy import cleanup, mentions, records, rights, stored
from agent.privacy.copies import Copies
from agent.privacy.holdings import Holdings, read
from agent.privacy.work import Work
from infrastructure import rates
from infrastructure.refusals import Conflict
from infrastructure.text import fold, one_line
from tickets.models import Article, Customer, IncomingMail, Inquiry, Message, Order, Return
from tickets.portal import contact, receipts


class Erasure:
    """What would go. Making one changes nothing, and does the slow reading outside any lock."""

    def __init__(self, customer: Customer) -> None:
        self.own = Holdings(customer)
        self.work = Work(self.own)
        self.mentions = mentions.find(self.own)
        self.loose_mail = records.loose_mail(self.own)
        self.cases = stored.Cases(self.own)

    def counts(self) -> dict[str, int]:
        own, work = self.own, self.work
        mails = IncomingMail.objects.filter(message__in=own.messages).count()
        return {
            "inquiries": own.inquiries.count(),
            "messages": own.messages.count(),
            "attachments": own.attachments.count(),
            "mails": mails + len(self.loose_mail),
            "runs": own.runs.count() + len(work.other_runs),
            "waiting_cards": work.cards().pending().count(),
            "lessons": len(work.lessons) + len(work.examples),
            "cases": len(self.cases.files),
            "tickets": own.tickets.count(),
            "mentions": sum(map(len, self.mentions.values())),
            "orders": own.orders.count(),
            "open_orders": self._open_orders(),
        }

    def excerpts(self, most: int) -> list[str]:
        """Of the desk's own texts, since a name such as "Customer Service" is in many by chance."""
        fields = mentions.FIELDS | {Lesson: ("text",)}
        rows = (
            row
            for model, pks in (self.mentions | {Lesson: self.work.lessons}).items()
            for row in read(model._base_manager.filter(pk__in=pks), fields[model])
        )
        return list(islice(filter(None, map(self.own.marks.excerpt, rows)), most))

    def inquiries_left(self) -> QuerySet[Inquiry]:
        """Other customers' conversations that seem to name them, and are not ours to change."""
        others = Inquiry.objects.exclude(customer=self.own.customer)
        return Inquiry.objects.filter(pk__in=mentions.naming(self.own, others)).order_by("-pk")

    def articles_left(self) -> QuerySet[Article]:
        named = mentions.naming(self.own, Article.objects.all())
        return Article.objects.filter(pk__in=named).order_by("-pk")

    def left(self, most: int | None = None) -> list[Inquiry | Article]:
        return [*self.inquiries_left()[:most], *self.articles_left()[:most]]

    def require_possible(self) -> None:
        self.work.require_settled()
        stored.require_no_import()

    def _open_orders(self) -> int:
        """Those that someone still has to send or make good, and may need the address for."""
        unshipped = self.own.orders.filter(
            status__in=[Order.Status.PENDING, Order.Status.PROCESSING]
        )
        returns = Return.objects.unsettled().filter(order__in=self.own.orders)
        return len({*unshipped.values_list("pk"), *returns.values_list("order")})


def word_for(customer: Customer) -> str:
    """What must be typed to erase them. An address tells namesakes apart."""
    return next(iter(customer.addresses), "") or one_line(str(customer)) or str(customer.pk)


def erase(actor: User | None, customer: Customer, typed: str) -> dict[str, int]:
    """Returns how much of each kind there was."""
    rights.require_to_erase(actor)
    if fold(one_line(typed)) != fold(word := word_for(customer)):
        raise Conflict("not_confirmed", _("To erase this customer, type “%s”.") % word)
    erasure = Erasure(customer)
    copies = Copies(erasure.own, erasure.work)
    with audit.refusals(actor, "customer.erasure_refused", customer), transaction.atomic():
        _hold(erasure)
        erasure.require_possible()
        counts = erasure.counts()
        audit.record(actor, "customer.erased", customer, None, **counts)
        _carry_out(erasure, copies)
    return counts


def _hold(erasure: Erasure) -> None:
    """The strongest lock, so that nothing new can come to refer to them."""
    own = erasure.own
    if not Customer.objects.select_for_update().filter(pk=own.customer.pk).values_list("pk"):
        raise Conflict("customer_gone", _("This customer has just been merged or erased."))
    if set(own.customer.contacts.values_list("value", flat=True)) != own.marks.contacts:
        raise Conflict("changed", _("Their contacts have just changed. Look again."))
    erasure.work.hold()


def _carry_out(erasure: Erasure, copies: Copies) -> None:
    own = erasure.own
    files = [each.stored_name for each in own.attachments.only("stored_as")]
    cleanup.queue([*files, *stored.erase_imports(), *erasure.cases.erase()])
    copies.erase()
    records.erase_tickets(own)
    erasure.work.erase()
    mentions.remove(erasure.mentions, own.marks)
    records.erase_mail(own, erasure.loose_mail)
    records.erase_orders(own)
    for address in own.marks.emails:
        rates.forget(contact.rate_key(address), receipts.rate_key(address))
    Message.objects.filter(pk__in=own.asides).delete()
    own.inquiries.delete()
    Customer.objects.filter(pk=own.customer.pk).delete()
