"""Serializers of things with a `currency`, whose amounts have just that currency's decimals."""

from decimal import Decimal
from typing import Any, TypeVar

from django.db.models import Model
from rest_framework import serializers

from infrastructure import money
from infrastructure.refusals import Refusal

M = TypeVar("M", bound=Model)
Place = tuple[str, dict[str, Any], str]
"""An amount's path for error messages, the mapping that holds it, and its key there."""


def amount(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(None, None, min_value=money.ZERO, **options)


class CurrencyField(serializers.CharField):
    keywords = {"pattern": "^[A-Za-z]{3}$"}


class PricedSerializer(serializers.ModelSerializer[M]):
    currency = CurrencyField(max_length=3, help_text="An ISO 4217 code.")

    def places(self, data: dict[str, Any]) -> list[Place]:
        raise NotImplementedError

    def validate_currency(self, currency: str) -> str:
        if not money.is_currency(currency.upper()):
            raise serializers.ValidationError(f"{currency} is not an ISO 4217 currency code.")
        return currency.upper()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for path, holder, name in self.places(attrs):
            try:
                holder[name] = money.exact(holder[name], attrs["currency"])
            except Refusal as refusal:
                raise serializers.ValidationError({path: refusal.cause}) from None
        return attrs

    def to_representation(self, instance: M) -> dict[str, Any]:
        data = super().to_representation(instance)
        for _path, holder, name in self.places(data):
            holder[name] = str(money.rounded(Decimal(holder[name]), data["currency"]))
        return data
