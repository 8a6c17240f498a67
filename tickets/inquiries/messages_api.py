from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import IdField
from infrastructure.api.constraints import FILLED
from infrastructure.api.lists import Filters
from infrastructure.refusals import Conflict
from tickets.attachments import api as files
from tickets.attachments.uploads import Upload
from tickets.inquiries.conversation import Route
from tickets.mail import unsent
from tickets.models import Message, OutgoingMail
from tickets.models.teamwork import in_teams_of

MESSAGES = Message.objects.select_related("mail").prefetch_related("attachments")


class MessageSerializer(serializers.ModelSerializer[Message]):
    verified = serializers.BooleanField(source="is_verified")
    delivery = serializers.ChoiceField(
        OutgoingMail.Status.choices, source="mail.status", allow_null=True
    )
    attachments = files.AttachmentSerializer(many=True)

    class Meta:
        model = Message
        fields = [
            *("id", "inquiry", "kind", "body", "author", "verified"),
            *("delivery", "attachments", "created_at"),
        ]


class IncomingSerializer(serializers.Serializer[Any]):
    body = serializers.CharField(max_length=Message.MAX_LENGTH, allow_blank=True)
    verified = serializers.BooleanField(default=False)
    route = serializers.ChoiceField(Route.choices, default=Route.AUTO)
    attachments = files.UploadsSerializer(child=files.UploadSerializer(), required=False)

    def validate_attachments(self, given: list[dict[str, Any]]) -> list[Upload]:
        return files.as_uploads(given)


class NewMessageSerializer(IncomingSerializer):
    keywords = {
        "anyOf": [
            {"properties": {"kind": {"pattern": f"^{Message.Kind.CUSTOMER}$"}}},
            {"properties": {"body": {"pattern": FILLED}, "attachments": {"maxItems": 0}}},
        ]
    }

    kind = serializers.ChoiceField(Message.Kind.choices)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs["body"] and attrs["kind"] != Message.Kind.CUSTOMER:
            raise serializers.ValidationError({"body": "A reply or a note cannot be empty."})
        if attrs.get("attachments") and attrs["kind"] != Message.Kind.CUSTOMER:
            raise serializers.ValidationError({"attachments": "Only a customer's message has any."})
        return attrs


class MessageFilters(Filters):
    inquiry = IdField()
    kind = serializers.ChoiceField(Message.Kind.choices)
    delivery = serializers.ChoiceField(OutgoingMail.Status.choices, source="mail__status")
    after = IdField(source="pk__gt", help_text="Those that are newer than this message.")


class MessageViewSet(ListedViewSet):
    resource = Resource.INQUIRIES
    queryset = MESSAGES
    serializer_class = MessageSerializer
    filters = MessageFilters

    def get_queryset(self) -> Any:
        return MESSAGES.filter(in_teams_of(self.actor, "inquiry__"))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def sent(self, request: Request, pk: str) -> Response:
        """Say that you have passed on a reply that the desk did not mail."""
        message = self.get_object()
        if not hasattr(message, "mail"):
            raise Conflict("not_outgoing", "This message is not one that the desk has to send.")
        unsent.mark_sent(self.actor, message)
        return self.retrieve(request)
