from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import IdField, parsed, shown
from infrastructure.api.lists import since
from infrastructure.prepared import fill
from tickets.attachments import api as files
from tickets.inquiries import conversation
from tickets.inquiries.access import visible_inquiry
from tickets.inquiries.messages_api import (
    MESSAGES,
    IncomingSerializer,
    MessageSerializer,
    NewMessageSerializer,
)
from tickets.models import Inquiry, Message
from tickets.models.teamwork import Priority
from tickets.queues import api as queues
from tickets.search.api import SearchFilters


class InquirySerializer(serializers.ModelSerializer[Inquiry]):
    customer_email = serializers.CharField(source="address", help_text="Empty if they have none.")
    tags = serializers.SerializerMethodField()
    revision = serializers.IntegerField()

    class Meta:
        model = Inquiry
        fields = [
            *("id", "status", "intent", "subject", "customer", "customer_email", "channel"),
            *("language", "priority", "team", "owner", "tags", "revision", "snoozed_until"),
            *("created_at", "updated_at", "last_message_at", "closed_at"),
        ]

    def get_tags(self, inquiry: Inquiry) -> list[str]:
        is_untouched = inquiry.opening and not inquiry.revisions
        return [] if is_untouched else [tag.name for tag in inquiry.tags.all()]


class InquiryDetailSerializer(InquirySerializer):
    messages = MessageSerializer(many=True)

    class Meta(InquirySerializer.Meta):
        fields = [*InquirySerializer.Meta.fields, "messages"]


class NewInquirySerializer(IncomingSerializer):
    customer_email = serializers.EmailField(source="address", max_length=254)
    customer_name = serializers.CharField(
        source="name", max_length=200, allow_blank=True, default=""
    )
    subject = serializers.CharField(max_length=255, allow_blank=True, default="")


class InquiryFilters(SearchFilters):
    status = serializers.ChoiceField(Inquiry.Status.choices)
    intent = serializers.CharField(max_length=50)
    priority = serializers.ChoiceField(Priority.choices)
    channel = serializers.ChoiceField(Inquiry.Channel.choices)
    tag = queues.TagField(source="tags__name")
    customer = IdField()
    team = IdField()
    owner = IdField()
    ticket = IdField(source="tickets")
    updated_since = since("updated_at")


class InquiryViewSet(ListedViewSet):
    resource = Resource.INQUIRIES
    queryset = Inquiry.objects.prefetch_related("tags")
    serializer_class = InquirySerializer
    parser_classes = [files.ParserWithFiles]
    filters = InquiryFilters

    @property
    def calling_out(self) -> tuple[str, ...]:  # type: ignore[override]
        """Files may go to a bucket. Without any, the key still commits with the message."""
        body = self.request.data
        return ("create", "messages") if isinstance(body, dict) and body.get("attachments") else ()

    def get_object(self) -> Inquiry:
        return visible_inquiry(self.actor, int(self.kwargs["pk"]))

    @extend_schema(responses=InquiryDetailSerializer)
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """With its messages. One that was merged away answers as the one that it went into."""
        inquiry = self.get_object()
        prefetch_related_objects([inquiry], Prefetch("messages", MESSAGES))
        return Response(shown(InquiryDetailSerializer, inquiry))

    @extend_schema(request=NewInquirySerializer, responses={201: InquiryDetailSerializer})
    def create(self, request: Request) -> Response:
        """Open an inquiry with the customer's words."""
        fields = parsed(NewInquirySerializer, request)
        inquiry = conversation.start(self.actor, channel=Inquiry.Channel.API, **fields)
        if (opening := inquiry.opening) and not fields.get("attachments"):
            # All that it holds is at hand, so the answer needs no query.
            fill(inquiry.messages, [opening])
            fill(opening.attachments, [])
            Message.mail.related.set_cached_value(opening, None)
        return Response(shown(InquiryDetailSerializer, inquiry), status=HTTPStatus.CREATED)

    @extend_schema(request=queues.InquiryChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Set its status, team, owner, priority or tags."""
        inquiry = self.get_object()
        queues.change(self.actor, inquiry, parsed(queues.InquiryChangeSerializer, request))
        inquiry.refresh_from_db()
        return Response(shown(InquirySerializer, inquiry))

    @extend_schema(request=NewMessageSerializer, responses={201: MessageSerializer})
    @action(detail=True, methods=["post"])
    def messages(self, request: Request, pk: str) -> Response:
        """Add the customer's words, a reply of your own or an internal note."""
        inquiry, fields = self.get_object(), parsed(NewMessageSerializer, request)
        if (kind := fields.pop("kind")) == Message.Kind.CUSTOMER:
            message = conversation.receive(self.actor, inquiry, **fields)
        else:
            write = conversation.reply if kind == Message.Kind.REPLY else conversation.add_note
            message = write(self.actor, inquiry, fields["body"])
        return Response(shown(MessageSerializer, message), status=HTTPStatus.CREATED)
