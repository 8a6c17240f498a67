"""Customers, from a plain sheet or Shopify's export. They are known by their contacts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from tickets.customers.contacts import spelling
from tickets.imports.sheets.cells import Cell, gist, narrow, shown
from tickets.imports.sheets.layouts import Facts, Holds, Layout, Misfit, plain_field
from tickets.models import Contact, Customer

CODE, TEXT = Holds.CODE, Holds.TEXT
STATUSES = {gist(status): status for status in Customer.AccountStatus.values}
SEPARATORS = {"email": r"[\s,;]+", "phone": r"[\n,;]+", "marketplace": r"\n+"}


class ContactSerializer(serializers.ModelSerializer[Contact]):
    class Meta:
        model = Contact
        fields = ["kind", "value"]


class CustomerSerializer(serializers.ModelSerializer[Customer]):
    contacts = serializers.ListSerializer[Contact](child=ContactSerializer(), max_length=100)

    class Meta:
        model = Customer
        fields = ["name", "account_status", "contacts"]


def _key(row: Mapping[str, Cell]) -> str:
    for kind in SEPARATORS:
        if cell := row.get(f"contacts.{kind}"):
            typed = narrow(cell)
            try:
                return f"{kind} {spelling(kind, re.split(SEPARATORS[kind], typed)[0])}"
            except ValidationError:
                return f"{kind} {typed}"
    return ""


def _finish(customer: Facts) -> None:
    if name := f"{customer.pop('first_name', '')} {customer.pop('last_name', '')}".strip():
        customer.setdefault("name", name)
    if status := customer.get("account_status"):
        customer["account_status"] = STATUSES.get(gist(status), status)
    contacts = dict.fromkeys(
        (kind, _spelled(kind, typed))
        for kind, separator in SEPARATORS.items()
        for row in customer["contacts"]
        for typed in re.split(separator, row.get(kind, ""))
        if typed.strip()
    )
    if not contacts:
        cause = gettext("A customer needs an email address, a phone number or a marketplace name.")
        raise Misfit("contacts.email", cause)
    customer["contacts"] = [{"kind": kind, "value": value} for kind, value in contacts]


def _spelled(kind: str, typed: str) -> str:
    try:
        return spelling(kind, typed)
    except ValidationError as error:
        raise Misfit(f"contacts.{kind}", f"“{shown(typed)}”: {error.messages[0]}") from None


field = partial(plain_field, "customers")
FIELDS = [
    field("name", TEXT, pgettext_lazy("of a person", "Name")),
    field("first_name", TEXT, _("First name")),
    field("last_name", TEXT, _("Last name")),
    field("contacts.email", CODE, _("Email")),
    field("contacts.phone", CODE, _("Phone")),
    field("contacts.marketplace", TEXT, _("Marketplace name")),
    field("account_status", TEXT, _("Account status")),
]

PLAIN = Layout(_("Plain sheet"), FIELDS, "email", _key, _finish, ("contacts",), last_row_wins=True)
SHOPIFY = replace(PLAIN, name="Shopify", signature="First Name|Email|Total Spent|Total Orders")
