from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import parsed, shown
from infrastructure.api.lists import Filters
from infrastructure.api.schema import example
from infrastructure.priced import Place, PricedSerializer, amount
from tickets.models import Product, Variant
from tickets.orders import catalogue

MOST_VARIANTS = 500
EXAMPLE = {
    "code": "kettle",
    "name": "Kettle",
    "currency": "USD",
    "variants": [{"sku": "KET", "price": "49.00", "options": {"colour": "blue"}, "stock": 3}],
}


class VariantSerializer(serializers.ModelSerializer[Variant]):
    sku = serializers.CharField(max_length=100)
    options = serializers.DictField(child=serializers.CharField(max_length=100), required=False)
    price = amount()
    stock = serializers.IntegerField(min_value=0, max_value=10**9, allow_null=True, required=False)

    class Meta:
        model = Variant
        fields = ["sku", "options", "price", "stock"]

    def validate_options(self, options: dict[str, str]) -> dict[str, str]:
        name = serializers.CharField(max_length=100)
        return {name.run_validation(key): value for key, value in options.items()}


class ProductSerializer(PricedSerializer[Product]):
    code = serializers.CharField(max_length=100, help_text="The shop's own id for the product.")
    variants = serializers.ListSerializer[Variant](
        child=VariantSerializer(), min_length=1, max_length=MOST_VARIANTS
    )

    class Meta:
        model = Product
        fields = ["id", "code", "name", "currency", "variants"]

    def validate_variants(self, variants: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({variant["sku"] for variant in variants}) < len(variants):
            raise serializers.ValidationError("Two variants have the same SKU.")
        return variants

    def places(self, data: dict[str, Any]) -> list[Place]:
        return [(f"variants.{at}.price", each, "price") for at, each in enumerate(data["variants"])]


class ProductFilters(Filters):
    code = serializers.CharField()
    sku = serializers.CharField(source="variants__sku")


class ProductViewSet(ListedViewSet):
    resource = Resource.PRODUCTS
    queryset = Product.objects.prefetch_related("variants")
    serializer_class = ProductSerializer
    filters = ProductFilters

    @example(EXAMPLE)
    @extend_schema(responses={200: ProductSerializer, 201: ProductSerializer})
    def create(self, request: Request) -> Response:
        """A known code is updated, and keeps only the variants that are sent."""
        product, is_new = catalogue.record(self.actor, parsed(ProductSerializer, request))
        status = HTTPStatus.CREATED if is_new else HTTPStatus.OK
        return Response(shown(ProductSerializer, product), status=status)
