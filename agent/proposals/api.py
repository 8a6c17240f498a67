from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from agent.models import Action, Proposal, RiskReview
from agent.proposals import decisions, edits, settling
from agent.proposals.drafts import MOST_ACTIONS
from infrastructure.api.bodies import IdField, parsed
from infrastructure.api.lists import Filters, since
from infrastructure.api.schema import example
from infrastructure.refusals import Refusal
from tickets.models import Message


class ActionSerializer(serializers.ModelSerializer[Action]):
    summary = serializers.CharField()

    class Meta:
        model = Action
        fields = [
            *("id", "proposal", "order", "tool", "arguments", "summary"),
            *("status", "reference", "error", "due_at"),
        ]


class ReviewSerializer(serializers.ModelSerializer[RiskReview]):
    class Meta:
        model = RiskReview
        fields = ["is_done", "level", "findings", "opinion"]


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    review = ReviewSerializer(allow_null=True)
    actions = serializers.SerializerMethodField()
    decided_by = serializers.EmailField(source="decided_by.email", allow_null=True)
    autopilot_rule = serializers.IntegerField(
        source="autopilot_rule_id",
        allow_null=True,
        help_text="The rule that approved it. `decided_by` is then null.",
    )

    class Meta:
        model = Proposal
        fields = [
            *("id", "inquiry", "run", "status", "version", "reply", "recipient", "is_reply_held"),
            *("actions", "review", "decided_by", "autopilot_rule", "decided_at"),
            *("reason", "created_at"),
        ]

    @extend_schema_field(ActionSerializer(many=True))
    def get_actions(self, proposal: Proposal) -> Any:
        return ActionSerializer(proposal.live_actions(), many=True).data


class VersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()


class ApprovalSerializer(VersionSerializer):
    overrule = serializers.BooleanField(
        default=False, help_text="Approve despite an objection to an edited reply."
    )


class RejectionSerializer(VersionSerializer):
    reason = serializers.CharField(max_length=2000, allow_blank=True, default="")


class CallSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(required=False, help_text="Start from this action of the card.")
    tool = serializers.CharField(max_length=64, required=False)
    arguments = serializers.DictField(default=dict)


class EditSerializer(VersionSerializer):
    reply = serializers.CharField(max_length=Message.MAX_LENGTH, allow_blank=True, required=False)
    actions = serializers.ListField(child=CallSerializer(), required=False, max_length=MOST_ACTIONS)


class RequestSerializer(serializers.Serializer[Any]):
    tool = serializers.CharField(max_length=64)
    arguments = serializers.DictField()


class CompletionSerializer(serializers.Serializer[Any]):
    reference = serializers.CharField(max_length=200, allow_blank=True, default="")


class GivingUpSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=2000)


class ProposalFilters(Filters):
    inquiry = IdField()
    run = IdField()
    status = serializers.ChoiceField(Proposal.Status.choices)
    created_since = since("created_at")
    decided_since = since("decided_at")


class ProposalViewSet(ListedViewSet):
    resource = Resource.PROPOSALS
    calling_out = ("create", "approve")
    queryset = Proposal.objects.select_related("decided_by", "review").prefetch_related("actions")
    serializer_class = ProposalSerializer
    filters = ProposalFilters

    @example({"tool": "create_ticket", "arguments": {"title": "Lid", "description": "It cracks."}})
    @extend_schema(request=RequestSerializer, responses={201: ProposalSerializer})
    def create(self, request: Request) -> Response:
        """Ask for one call of a tool that changes something. It waits on a card."""
        actions = edits.previews(
            self.actor, None, [edits.Wanted(**parsed(RequestSerializer, request))]
        )
        proposal = edits.request(self.actor, actions)
        return Response(ProposalSerializer(proposal).data, status=HTTPStatus.CREATED)

    @extend_schema(request=EditSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        proposal, fields = self.get_object(), parsed(EditSerializer, request)
        decisions.require_version(proposal, fields["version"])
        if not fields.keys() & {"reply", "actions"}:
            raise Refusal("invalid", "Give a new reply, or new actions.")
        if "actions" in fields:
            fields["calls"] = [_wanted(proposal, call) for call in fields.pop("actions")]
        edits.edit(self.actor, proposal, **fields)
        return self.retrieve(request)

    @extend_schema(request=ApprovalSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        """409 if it is stale, changed or decided. Execution follows in the worker."""
        decisions.approve(self.actor, self.get_object(), **parsed(ApprovalSerializer, request))
        return self.retrieve(request)

    @extend_schema(request=RejectionSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: str) -> Response:
        decisions.reject(self.actor, self.get_object(), **parsed(RejectionSerializer, request))
        return self.retrieve(request)


class ActionFilters(Filters):
    proposal = IdField()
    order = IdField()
    status = serializers.ChoiceField(Action.Status.choices)


class ActionViewSet(ListedViewSet):
    resource = Resource.PROPOSALS
    filters = ActionFilters
    queryset = Action.objects.all()
    serializer_class = ActionSerializer

    @extend_schema(request=CompletionSerializer)
    @action(detail=True, methods=["post"])
    def complete(self, request: Request, pk: str) -> Response:
        """Say that a to-do, or an action whose outcome is unknown, was done."""
        settling.complete(self.actor, self.get_object(), **parsed(CompletionSerializer, request))
        return self.retrieve(request)

    @extend_schema(request=GivingUpSerializer)
    @action(detail=True, methods=["post"])
    def impossible(self, request: Request, pk: str) -> Response:
        """Say that a to-do cannot be done, or that an unknown action was not."""
        settling.give_up(self.actor, self.get_object(), **parsed(GivingUpSerializer, request))
        return self.retrieve(request)


def _wanted(proposal: Proposal, call: dict[str, Any]) -> edits.Wanted:
    known = next((a for a in proposal.live_actions() if a.pk == call.get("id")), None)
    if known and call.get("tool", known.tool) == known.tool:
        return edits.Wanted(known.tool, known.arguments | call["arguments"])
    if "tool" not in call:
        raise Refusal("invalid", "Each action needs a tool, or the id of an action on this card.")
    return edits.Wanted(call["tool"], call["arguments"])
