"""Many orders in one call. One that is refused leaves the others alone."""

from typing import Any

from rest_framework import serializers

from accounts.models import User
from infrastructure.api.bodies import Shape, checked
from infrastructure.api.errors import ErrorSerializer, described
from infrastructure.refusals import Refusal
from tickets.orders import facts
from tickets.orders.revisions import Revision

MOST_ORDERS = 500


class OrderResultSerializer(serializers.Serializer[Any]):
    status = serializers.IntegerField(help_text="As `POST orders/` would have answered.")
    id = serializers.IntegerField(allow_null=True)
    error = ErrorSerializer(allow_null=True)


class OrderResultsSerializer(serializers.Serializer[Any]):
    results = OrderResultSerializer(many=True, help_text="In the order in which they were sent.")


def record(actor: User, shape: Shape, orders: list[Any]) -> list[dict[str, Any]]:
    read = [_read(shape, order) for order in orders]
    saved = iter(facts.record_each(actor, [each for each in read if isinstance(each, dict)]))
    return [_result(next(saved) if isinstance(each, dict) else each) for each in read]


def _read(shape: Shape, order: Any) -> dict[str, Any] | serializers.ValidationError:
    try:
        return checked(shape, order)
    except serializers.ValidationError as error:
        return error


def _result(outcome: Revision | Refusal | serializers.ValidationError) -> dict[str, Any]:
    if isinstance(outcome, Revision):
        return {"status": 201 if outcome.is_new else 200, "id": outcome.order.pk, "error": None}
    status = outcome.status if isinstance(outcome, Refusal) else outcome.status_code
    error = described(outcome)
    if error["code"] == "number_repeated":  # Its own cause speaks of a file.
        error["detail"] = "This order is in the list twice, and only the first counts."
    return {"status": status, "id": None, "error": error}
