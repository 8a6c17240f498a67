"""The search index: for each thing that can be found, one row with its terms."""

from django.db import models

from infrastructure.writes import OftenSaved
from tickets.models.articles import Article
from tickets.models.customers import Customer
from tickets.models.inquiries import Inquiry
from tickets.models.orders import Order
from tickets.models.tickets import Ticket
from tickets.search.database import TermsField


class SearchEntry(OftenSaved):
    terms = TermsField()

    class Meta:
        abstract = True


class InquiryEntry(SearchEntry):
    of = models.OneToOneField(Inquiry, models.CASCADE, primary_key=True, related_name="+")


class TicketEntry(SearchEntry):
    of = models.OneToOneField(Ticket, models.CASCADE, primary_key=True, related_name="+")


class CustomerEntry(SearchEntry):
    of = models.OneToOneField(Customer, models.CASCADE, primary_key=True, related_name="+")


class OrderEntry(SearchEntry):
    of = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="+")


class ArticleEntry(SearchEntry):
    of = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="+")
