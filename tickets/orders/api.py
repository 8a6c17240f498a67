from http import HTTPStatus
from typing import Any

from django.core.validators import URLValidator
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import IdField, MomentField, parsed, shown
from infrastructure.api.constraints import TEXT
from infrastructure.api.lists import Filters, since
from infrastructure.api.schema import example
from infrastructure.priced import Place, PricedSerializer, amount
from tickets.models import Order, OrderLine, OrderSource, Shipment
from tickets.models.orders import order_key
from tickets.orders import bulk_api, facts

MOST_LINES, MOST_PARTS = 2000, 30
ADDRESS_PART = [{"type": "string", "maxLength": 1000, "pattern": TEXT}, {"type": "integer"}]
AMOUNTS = ("total", "discount", "tax", "shipping", "paid", "refunded")
LINE_AMOUNTS = ("unit_price", "total")
EXAMPLE = {
    "number": "1001",
    "customer_email": "ada@example.com",
    "status": "delivered",
    "currency": "USD",
    "total": "49.00",
    "lines": [{"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": "49.00"}],
    "shipments": [{"carrier": "DHL", "tracking_number": "JD0146"}],
}


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "object", "additionalProperties": {"type": "string"}}]}
)
class AddressField(serializers.Field[Any, Any, Any, Any]):
    """One piece of text, or named parts."""

    text = serializers.CharField(max_length=1000, allow_blank=True, allow_null=True)
    keywords = {
        "oneOf": [
            *ADDRESS_PART,
            {
                "type": "object",
                "maxProperties": MOST_PARTS,
                "additionalProperties": {"anyOf": ADDRESS_PART, "nullable": True},
            },
        ]
    }

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return self.checked(data)
        if len(data) > MOST_PARTS:
            raise serializers.ValidationError(f"An address has at most {MOST_PARTS} parts.")
        return {self.checked(name): self.checked(part) or "" for name, part in data.items()}

    def checked(self, text: Any) -> Any:
        return self.text.run_validation(text)

    def to_representation(self, value: Any) -> Any:
        return value


class SourceField(serializers.PrimaryKeyRelatedField[OrderSource]):
    def to_internal_value(self, data: Any) -> OrderSource:
        """Checked first, because PostgreSQL cannot even look up a null character."""
        return super().to_internal_value(serializers.SlugField().run_validation(data))


class LineSerializer(serializers.ModelSerializer[OrderLine]):
    quantity = serializers.IntegerField(min_value=1, max_value=1_000_000)
    unit_price = amount()
    total = amount(required=False, allow_null=True)

    class Meta:
        model = OrderLine
        fields = ["sku", "name", "quantity", "unit_price", "total", "given_back"]
        read_only_fields = ["given_back"]


class ShipmentSerializer(serializers.ModelSerializer[Shipment]):
    expected_at = MomentField(required=False, allow_null=True)

    class Meta:
        model = Shipment
        fields = ["carrier", "tracking_number", "url", "status", "expected_at", "contents"]
        extra_kwargs = {"url": {"validators": [URLValidator(["https", "http"])]}}


class OrderSerializer(PricedSerializer[Order]):
    source = SourceField(queryset=OrderSource.objects.all(), required=False)  # type: ignore[assignment]
    placed_at = MomentField(required=False)
    shipped_at = MomentField(required=False, allow_null=True)
    delivered_at = MomentField(required=False, allow_null=True)
    customer_name = serializers.CharField(max_length=200, allow_blank=True, required=False)
    total = amount()
    discount = amount(required=False)
    tax = amount(required=False)
    shipping = amount(required=False)
    paid = amount(required=False)
    paid_by_hand = amount(
        required=False,
        write_only=True,
        help_text="What a connected shop cannot pay back itself. Refunding it is a to-do.",
    )
    refunded = amount(required=False, help_text="The shop's own figure. It never lowers ours.")
    chargeback = serializers.BooleanField(source="has_chargeback", required=False)
    shipping_address = AddressField(required=False)
    lines = serializers.ListSerializer[OrderLine](
        child=LineSerializer(), required=False, max_length=MOST_LINES
    )
    shipments = serializers.ListSerializer[Shipment](
        child=ShipmentSerializer(), required=False, max_length=MOST_LINES
    )

    class Meta:
        model = Order
        fields = [
            *("id", "number", "source", "customer_email", "customer_name", "status", "currency"),
            *AMOUNTS,
            *("paid_by_hand", "chargeback", "placed_at", "shipped_at", "delivered_at"),
            *("shipping_address", "lines", "shipments"),
        ]
        validators: list[Any] = []  # A known number is an update, not a clash.

    def validate_number(self, number: str) -> str:
        if not order_key(number):
            raise serializers.ValidationError("An order number needs a letter or a digit.")
        return number

    def to_representation(self, instance: Order) -> dict[str, Any]:
        name = instance.customer.name if instance.customer else ""
        return super().to_representation(instance) | {"customer_name": name}

    def places(self, data: dict[str, Any]) -> list[Place]:
        places = [(name, data, name) for name in (*AMOUNTS, "paid_by_hand")]
        for index, line in enumerate(data.get("lines", [])):
            places += [(f"lines.{index}.{name}", line, name) for name in LINE_AMOUNTS]
        return [place for place in places if place[1].get(place[2]) is not None]


class ManyOrdersSerializer(serializers.Serializer[Any]):
    orders = serializers.ListField(
        max_length=bulk_api.MOST_ORDERS, help_text="Each as for `POST orders/`."
    )


class OrderFilters(Filters):
    number = serializers.CharField(help_text="`1001` also finds `#1001`, if there is no `1001`.")
    status = serializers.ChoiceField(Order.Status.choices)
    source = SourceField(queryset=OrderSource.objects.all())  # type: ignore[assignment]
    customer = IdField()
    updated_since = since("updated_at")

    @staticmethod
    def by_number(orders: QuerySet[Order], number: str) -> QuerySet[Order]:
        alike = orders.filter(key=order_key(number))
        exact = alike.filter(number=number)
        return exact if exact.exists() else alike


class OrderViewSet(ListedViewSet):
    resource = Resource.ORDERS
    queryset = Order.objects.select_related("customer").prefetch_related("lines", "shipments")
    serializer_class = OrderSerializer
    filters = OrderFilters

    @example(EXAMPLE)
    @extend_schema(responses={200: OrderSerializer, 201: OrderSerializer})
    def create(self, request: Request) -> Response:
        """A known number is updated, which never undoes what was done here."""
        order, is_new = facts.record(self.actor, parsed(OrderSerializer, request))
        status = HTTPStatus.CREATED if is_new else HTTPStatus.OK
        return Response(shown(OrderSerializer, order), status=status)

    @example({"orders": [EXAMPLE]})
    @extend_schema(request=ManyOrdersSerializer, responses=bulk_api.OrderResultsSerializer)
    @action(detail=False, methods=["post"])
    def bulk(self, request: Request) -> Response:
        """Create or update many, with a result for each."""
        orders = parsed(ManyOrdersSerializer, request)["orders"]
        return Response({"results": bulk_api.record(self.actor, OrderSerializer, orders)})
