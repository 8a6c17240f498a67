from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import KeyedViewSet
from agent import gateway
from agent.scope import Scope
from agent.tools import Tier, steering
from infrastructure.api.bodies import parsed, queried, shown
from infrastructure.api.lists import Filters
from infrastructure.refusals import Refusal


class ToolSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(source="label")
    description = serializers.CharField()
    tier = serializers.ChoiceField(Tier.choices)
    parameters = serializers.DictField(source="schema.parameters", help_text="A JSON Schema.")


class ToolCallSerializer(serializers.Serializer[Any]):
    arguments = serializers.DictField(default=dict)


class ToolResultSerializer(serializers.Serializer[Any]):
    result = serializers.DictField()


class ToolViewSet(KeyedViewSet):
    permission_classes = [permissions.IsAuthenticated]  # The gateway asks for each tool's scope.
    serializer_class = ToolSerializer
    calling_out = ("call",)
    lookup_field, lookup_value_regex = "name", "[^/]+"  # The gateway judges the name.

    def list(self, request: Request) -> Response:
        """All that this key may ask for, on one page."""
        queried(Filters, request.query_params.dict())
        tools = [t for t in gateway.offered_in(Scope(self.actor)) if t.name not in steering.NAMES]
        results = [shown(ToolSerializer, tool) for tool in tools]
        return Response({"next": None, "previous": None, "results": results})

    @extend_schema(request=ToolCallSerializer, responses=ToolResultSerializer)
    @action(detail=True, methods=["post"])
    def call(self, request: Request, name: str) -> Response:
        """Call a read tool. Any other is asked for with `POST proposals/`."""
        arguments = parsed(ToolCallSerializer, request)["arguments"]
        with gateway.prepare(Scope(self.actor), name, arguments).admitted() as call:
            if name in steering.NAMES:
                raise Refusal("unknown_tool", f"{name} is only for the assistant's own runs.")
            if call.tool.tier != Tier.READ:
                raise Refusal("needs_a_proposal", f"Ask for {name} with POST proposals/.")
            return Response({"result": call.read()})
