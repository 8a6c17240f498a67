"""What needs no gateway. `agent.ticketing.api` adds opening a ticket and commenting on one."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource, Team, User
from infrastructure.api.bodies import IdField, RowField, Strict, parsed, shown
from infrastructure.api.lists import since
from infrastructure.text import one_line
from tickets.inquiries.access import visible_inquiry
from tickets.models import Ticket, TicketComment
from tickets.models.teamwork import Priority
from tickets.search.api import SearchFilters
from tickets.ticketing import editing, linking
from tickets.ticketing.forms import MOST_LINKED


class CommentSerializer(serializers.ModelSerializer[TicketComment]):
    class Meta:
        model = TicketComment
        fields = ["id", "body", "status", "author", "created_at"]


class TicketSerializer(serializers.ModelSerializer[Ticket]):
    comments = CommentSerializer(many=True)

    class Meta:
        model = Ticket
        fields = [
            *("id", "title", "public_title", "status", "kind", "priority", "description"),
            *("team", "owner", "comments", "created_at", "updated_at"),
        ]


class TicketFields(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200, required=False)
    description = serializers.CharField(max_length=Ticket.MAX_LENGTH, required=False)
    public_title = serializers.CharField(
        max_length=200, allow_blank=True, required=False, help_text="What customers may be told."
    )
    kind = serializers.ChoiceField(Ticket.Kind.choices, required=False)
    priority = serializers.ChoiceField(Priority.choices, required=False)
    team = RowField(queryset=Team.objects.all(), required=False)
    owner = RowField(queryset=User.objects.active(), required=False, allow_null=True)

    def validate_title(self, title: str) -> str:
        return one_line(title)


class TicketChangeSerializer(Strict, TicketFields):
    pass


class LinksSerializer(serializers.Serializer[Any]):
    inquiries = serializers.ListField(child=IdField(), min_length=1, max_length=MOST_LINKED)


class TicketFilters(SearchFilters):
    inquiry = IdField(source="inquiries")
    status = serializers.ChoiceField(Ticket.Status.choices)
    kind = serializers.ChoiceField(Ticket.Kind.choices)
    priority = serializers.ChoiceField(Priority.choices)
    team = IdField()
    owner = IdField()
    updated_since = since("updated_at")


class TicketHousekeeping(ListedViewSet):
    resource = Resource.TICKETS
    queryset = Ticket.objects.prefetch_related("comments")
    serializer_class = TicketSerializer
    filters = TicketFilters

    @extend_schema(request=TicketChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Its status changes with a comment."""
        ticket, fields = self.get_object(), parsed(TicketChangeSerializer, request)
        editing.edit(self.actor, ticket, editing.as_seen(ticket, fields), **fields)
        return Response(shown(TicketSerializer, ticket))

    @extend_schema(request=LinksSerializer, responses={204: None})
    @action(detail=True, methods=["post"], url_path="inquiries")
    def link(self, request: Request, pk: str) -> Response:
        """Link all of these inquiries, or none. `inquiries/?ticket=` lists them."""
        linking.link(self.actor, self.get_object(), parsed(LinksSerializer, request)["inquiries"])
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"], url_path="inquiries/(?P<inquiry>[0-9]{1,18})/remove")
    def unlink(self, request: Request, pk: str, inquiry: str) -> Response:
        linking.unlink(self.actor, self.get_object(), visible_inquiry(self.actor, int(inquiry)))
        return Response(status=HTTPStatus.NO_CONTENT)
