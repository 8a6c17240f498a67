from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from agent.models import Proposal
from agent.proposals.api import ProposalSerializer
from agent.ticketing import acting
from infrastructure.api.bodies import IdField, parsed, shown
from infrastructure.api.constraints import one_filled
from tickets.models import Ticket
from tickets.ticketing import linking
from tickets.ticketing.api import TicketFields, TicketHousekeeping, TicketSerializer
from tickets.ticketing.forms import MOST_LINKED

DONE_OR_WAITING = {201: TicketSerializer, 202: ProposalSerializer}


class NewTicketSerializer(TicketFields):
    title = serializers.CharField(max_length=200)
    description = serializers.CharField(max_length=Ticket.MAX_LENGTH)
    inquiries = serializers.ListField(child=IdField(), max_length=MOST_LINKED, default=list)


class NewCommentSerializer(serializers.Serializer[Any]):
    keywords = one_filled("body", "status")

    body = serializers.CharField(max_length=Ticket.MAX_LENGTH, allow_blank=True, default="")
    status = serializers.ChoiceField(Ticket.Status.choices, required=False)


class TicketViewSet(TicketHousekeeping):
    calling_out = ("create", "comments")

    @extend_schema(request=NewTicketSerializer, responses=DONE_OR_WAITING)
    def create(self, request: Request) -> Response:
        """202, with the waiting card, if this key may not approve it."""
        fields = parsed(NewTicketSerializer, request)
        team, owner = fields.pop("team", None), fields.pop("owner", None)
        fields["team_id"] = (team or acting.usual_team(self.actor)).pk
        fields["owner_id"] = owner and owner.pk
        fields["inquiry_ids"] = fields.pop("inquiries")
        linking.require_visible(self.actor, fields["inquiry_ids"])
        return _answer(acting.open_ticket(self.actor, **fields))

    @extend_schema(request=NewCommentSerializer, responses=DONE_OR_WAITING)
    @action(detail=True, methods=["post"])
    def comments(self, request: Request, pk: str) -> Response:
        """Comment, set the status, or both. 202 if this key may not approve it."""
        ticket, fields = self.get_object(), parsed(NewCommentSerializer, request)
        news = {"comment": fields["body"], "status": fields.get("status", "")}
        waiting = acting.update(self.actor, ticket, seen=ticket.status, **news)
        ticket.refresh_from_db()
        return _answer(waiting or ticket)


def _answer(outcome: Ticket | Proposal) -> Response:
    if isinstance(outcome, Proposal):
        return Response(shown(ProposalSerializer, outcome), status=HTTPStatus.ACCEPTED)
    return Response(shown(TicketSerializer, outcome), status=HTTPStatus.CREATED)
