from argparse import ArgumentParser

from django.core.management import CommandError

from infrastructure.commands import DeskCommand
from tickets.customers import contacts
from tickets.models import Contact, Customer


class CustomerCommand(DeskCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("who", metavar="CUSTOMER", help="An email address, or their id.")

    def find(self, who: str) -> Customer:
        if who.isascii() and who.isdecimal():
            customer = Customer.objects.filter(pk=int(who[:20])).first()
        else:
            customer = contacts.holder_of(Contact.Kind.EMAIL, who.lower())
        if customer is None:
            raise CommandError(f"No customer has the email address or id {who}.")
        return customer
