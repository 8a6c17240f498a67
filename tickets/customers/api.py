from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import IdField, Strict, parsed, shown
from infrastructure.api.constraints import DOMAIN, one_filled
from infrastructure.api.lists import since
from tickets.customers import contacts, merging, notes
from tickets.customers.access import visible_customer
from tickets.models import Contact, Customer
from tickets.models.customers import CustomerNote
from tickets.search.api import SearchFilters

Kind = Contact.Kind
PHONE = r"^[ ().-]*\+?([ ().-]*[0-9]){5,20}[ ().-]*$"


class PhoneField(serializers.CharField):
    keywords = {"pattern": PHONE}

    def run_validation(self, data: Any = serializers.empty) -> str:
        return contacts.spelling(Kind.PHONE, super().run_validation(data))


class ContactSerializer(serializers.ModelSerializer[Contact]):
    keywords = {
        "anyOf": [
            {"properties": {"kind": {"pattern": f"^{kind}$"}, "value": value}}
            for kind, value in (
                (Kind.EMAIL, {"format": "email", "pattern": DOMAIN}),
                (Kind.PHONE, {"pattern": PHONE}),
                (Kind.MARKETPLACE, {}),
            )
        ]
    }

    class Meta:
        model = Contact
        fields = ["id", "kind", "value"]
        validators: list[Any] = []  # `contacts.add` says what to do about a clash.

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {"value": contacts.spelling(attrs["kind"], attrs["value"])}


class NoteSerializer(serializers.ModelSerializer[CustomerNote]):
    body = serializers.CharField(max_length=CustomerNote.MAX_LENGTH)

    class Meta:
        model = CustomerNote
        fields = ["id", "body", "author", "created_at"]
        read_only_fields = ["author", "created_at"]


class CustomerSerializer(serializers.ModelSerializer[Customer]):
    contacts = ContactSerializer(many=True)
    notes = NoteSerializer(many=True)

    class Meta:
        model = Customer
        fields = ["id", "name", "account_status", "contacts", "notes", "created_at"]


class NewCustomerSerializer(serializers.Serializer[Any]):
    keywords = one_filled("name", "email", "phone")

    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    email = serializers.EmailField(max_length=254, required=False)
    phone = PhoneField(max_length=40, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(attrs.values()):
            raise serializers.ValidationError({"name": "Give a name, an email or a phone."})
        return attrs | ({"email": attrs["email"].lower()} if "email" in attrs else {})


class CustomerChangeSerializer(Strict):
    name = serializers.CharField(max_length=200)


class MergeSerializer(serializers.Serializer[Any]):
    duplicate = IdField(help_text="The customer who is merged into this one, and deleted.")


class CustomerFilters(SearchFilters):
    email = serializers.EmailField()
    phone = PhoneField()
    created_since = since("created_at")

    @staticmethod
    def by_email(rows: QuerySet[Customer], address: str) -> QuerySet[Customer]:
        return rows.filter(contacts__kind=Kind.EMAIL, contacts__value=address.lower())

    @staticmethod
    def by_phone(rows: QuerySet[Customer], number: str) -> QuerySet[Customer]:
        return rows.filter(contacts__kind=Kind.PHONE, contacts__value=number)


class CustomerViewSet(ListedViewSet):
    resource = Resource.CUSTOMERS
    queryset = Customer.objects.prefetch_related("contacts", "notes")
    serializer_class = CustomerSerializer
    filters = CustomerFilters

    @extend_schema(request=NewCustomerSerializer, responses={201: CustomerSerializer})
    def create(self, request: Request) -> Response:
        """409 if the address or the number is already a customer's."""
        customer = contacts.create(self.actor, **parsed(NewCustomerSerializer, request))
        return _answer(customer, HTTPStatus.CREATED)

    @extend_schema(request=CustomerChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        customer = self.get_object()
        contacts.rename(self.actor, customer, **parsed(CustomerChangeSerializer, request))
        return _answer(customer)

    @extend_schema(request=ContactSerializer, responses={201: CustomerSerializer})
    @action(detail=True, methods=["post"], url_path="contacts", url_name="contacts")
    def add_contact(self, request: Request, pk: str) -> Response:
        """Whoever holds an email address may be told of all this customer's orders."""
        customer = self.get_object()
        contacts.add(self.actor, customer, **parsed(ContactSerializer, request))
        return _answer(customer, HTTPStatus.CREATED)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="contacts/(?P<contact>[0-9]{1,18})/remove")
    def contact(self, request: Request, pk: str, contact: str) -> Response:
        """An address that has orders or inquiries takes them to a new customer."""
        contacts.remove(self.actor, get_object_or_404(self.get_object().contacts, pk=contact))
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(request=NoteSerializer, responses={201: CustomerSerializer})
    @action(detail=True, methods=["post"], url_path="notes", url_name="notes")
    def add_note(self, request: Request, pk: str) -> Response:
        """Only staff see it: neither the customer nor the assistant."""
        customer = self.get_object()
        notes.add(self.actor, customer, **parsed(NoteSerializer, request))
        return _answer(customer, HTTPStatus.CREATED)

    @extend_schema(request=MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: str) -> Response:
        customer, duplicate = self.get_object(), parsed(MergeSerializer, request)["duplicate"]
        merging.merge(self.actor, visible_customer(self.actor, duplicate), customer)
        return _answer(customer)


def _answer(customer: Customer, status: int = HTTPStatus.OK) -> Response:
    customer.refresh_from_db()
    return Response(shown(CustomerSerializer, customer), status=status)
