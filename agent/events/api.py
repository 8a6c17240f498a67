from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import KeyedViewSet
from accounts.models import Resource
from agent.events import alerts
from agent.models import Alert
from infrastructure.api.bodies import parsed


class AlertSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    fingerprint = serializers.CharField(max_length=150)
    title = serializers.CharField(max_length=200)
    description = serializers.CharField(max_length=8000, allow_blank=True, required=False)
    public_title = serializers.CharField(max_length=200, allow_blank=True, required=False)
    keywords = serializers.ListField(
        child=serializers.CharField(max_length=100), max_length=20, required=False
    )
    status = serializers.ChoiceField(Alert.Status.choices, default=Alert.Status.FIRING)
    count = serializers.IntegerField(read_only=True)
    run = serializers.SerializerMethodField()

    def get_run(self, alert: Alert) -> int:
        return int(alert.runs.latest("pk").pk)


class AlertViewSet(KeyedViewSet):
    resource = Resource.ALERTS
    serializer_class = AlertSerializer

    @extend_schema(responses={200: AlertSerializer, 201: AlertSerializer})
    def create(self, request: Request) -> Response:
        alert, is_news = alerts.receive(self.actor, **parsed(AlertSerializer, request))
        status = HTTPStatus.CREATED if is_news else HTTPStatus.OK
        return Response(AlertSerializer(alert).data, status=status)
