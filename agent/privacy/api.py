from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import KeyedViewSet
from accounts.models import Resource
from agent.privacy import erasure, export, rights
from agent.privacy.wording import COUNTED, LISTED
from infrastructure.api.bodies import Strict, parsed, queried
from infrastructure.refusals import cause_of
from tickets.customers.access import visible_customer
from tickets.exporting import zipping
from tickets.models import Customer


class ExportQuery(Strict):
    notes = serializers.BooleanField(default=False, help_text="Whether internal notes are in it.")


class ErasedSerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text=f"Of: {', '.join(COUNTED)}."
    )


class ErasurePreviewSerializer(ErasedSerializer):
    confirm = serializers.CharField(help_text="What to send, to erase them.")
    refusal = serializers.CharField(help_text="Why they cannot be erased now. Empty if they can.")
    excerpts = serializers.ListField(
        child=serializers.CharField(), help_text="Of some other texts that would be changed."
    )
    inquiries_left = serializers.ListField(
        child=serializers.IntegerField(), help_text="Other customers' that seem to name them."
    )
    articles_left = serializers.ListField(child=serializers.IntegerField())


class ErasureSerializer(Strict):
    confirm = serializers.CharField(max_length=300, help_text="As the preview gives it.")


class PrivacyViewSet(KeyedViewSet):
    resource = Resource.CUSTOMERS
    queryset = Customer.objects.none()
    calling_out = ("erase",)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force or self.action == "export")

    @extend_schema(parameters=[ExportQuery], responses={(200, "application/zip"): bytes})
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponseBase:
        """All of one customer's data, with attachments and original mail."""
        rights.require_to_export(self.actor)
        customer = visible_customer(self.actor, int(pk))
        blocks = export.export(
            self.actor, customer, **queried(ExportQuery, request.query_params.dict())
        )
        return zipping.download(blocks, export.file_name(customer))

    @extend_schema(responses=ErasurePreviewSerializer)
    @action(detail=True)
    def erasure(self, request: Request, pk: str) -> Response:
        """What erasing this customer would remove. It changes nothing."""
        rights.require_to_preview(self.actor)
        customer = visible_customer(self.actor, int(pk))
        preview = erasure.Erasure(customer)
        return Response(
            {
                "counts": preview.counts(),
                "confirm": erasure.word_for(customer),
                "refusal": cause_of(preview.require_possible),
                "excerpts": preview.excerpts(LISTED),
                "inquiries_left": list(preview.inquiries_left().values_list("pk", flat=True)),
                "articles_left": list(preview.articles_left().values_list("pk", flat=True)),
            }
        )

    @extend_schema(request=ErasureSerializer, responses=ErasedSerializer)
    @erasure.mapping.post
    def erase(self, request: Request, pk: str) -> Response:
        """For good. 409 if `confirm` is not theirs, an action is unsettled or an import is open."""
        rights.require_to_erase(self.actor)
        customer, typed = visible_customer(self.actor, int(pk)), parsed(ErasureSerializer, request)
        return Response({"counts": erasure.erase(self.actor, customer, typed["confirm"])})
