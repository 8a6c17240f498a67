from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from agent.models import Run
from agent.runs import asking, trace
from infrastructure.api.bodies import IdField, parsed, shown
from infrastructure.api.lists import Filters, since


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            *("id", "inquiry", "trigger", "status", "path", "intent", "stop_reason", "stop_detail"),
            *("answer", "prompt_tokens", "completion_tokens", "cost", "created_at", "ended_at"),
            "trace_gone",
        ]


class StepSerializer(serializers.Serializer[trace.Event]):
    at = serializers.DateTimeField()
    kind = serializers.CharField(help_text=f"One of: {', '.join(trace.KINDS)}.")
    name = serializers.CharField()
    text = serializers.CharField()
    actor = serializers.CharField()
    failed = serializers.BooleanField()
    duration_ms = serializers.FloatField(allow_null=True)
    prompt_tokens = serializers.IntegerField()
    completion_tokens = serializers.IntegerField()
    details = serializers.DictField(help_text="What was sent and answered.")


class RunDetailSerializer(RunSerializer):
    steps = serializers.SerializerMethodField()

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "steps"]

    @extend_schema_field(StepSerializer(many=True))
    def get_steps(self, run: Run) -> list[Any]:
        return [shown(StepSerializer, event) for event in trace.events(run)]


class NewRunSerializer(serializers.Serializer[Any]):
    instruction = serializers.CharField(max_length=asking.LONGEST_REQUEST)


class RunFilters(Filters):
    inquiry = IdField()
    status = serializers.ChoiceField(Run.Status.choices)
    path = serializers.ChoiceField(Run.Path.choices)
    created_since = since("created_at")


class RunViewSet(ListedViewSet):
    resource = Resource.RUNS
    queryset = Run.objects.all()
    serializer_class = RunSerializer
    filters = RunFilters

    @extend_schema(responses=RunDetailSerializer)
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """With its steps, permission checks and decisions, as its page shows them."""
        return Response(shown(RunDetailSerializer, self.get_object()))

    @extend_schema(request=NewRunSerializer, responses={201: RunSerializer})
    def create(self, request: Request) -> Response:
        """Ask the assistant in plain words. Its `answer` and its card follow."""
        run = asking.request(self.actor, **parsed(NewRunSerializer, request))
        return Response(RunSerializer(run).data, status=HTTPStatus.CREATED)
