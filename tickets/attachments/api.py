import base64
from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from accounts.api import VisibleViewSet
from accounts.models import Resource
from infrastructure.api.bodies import BoundedJSONParser
from tickets.attachments import uploads
from tickets.attachments.views import file_response
from tickets.models import Attachment


class ParserWithFiles(BoundedJSONParser):
    extra_bytes = uploads.TOTAL_MB * uploads.MB * 4 // 3


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    class Meta:
        model = Attachment
        fields = ["id", "name", "media_type", "size", "is_read", "transcript"]


class Base64Field(serializers.CharField):
    keywords = {
        "pattern": r"^\s*(([A-Za-z0-9+/]\s*){4})*([A-Za-z0-9+/]\s*){2}"
        r"(([A-Za-z0-9+/]\s*){2}|[A-Za-z0-9+/]\s*=|=\s*=)\s*$".replace(r"\s", r"[ \t\r\n]")
    }

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        try:
            return base64.b64decode("".join(text.split()), validate=True)
        except ValueError:
            raise serializers.ValidationError("This is not base64.") from None


class UploadSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=255)
    content = Base64Field(help_text="The file, in base64.")


class UploadsSerializer(serializers.ListSerializer[Any]):
    keywords = {"maxItems": uploads.MOST_FILES}


def as_uploads(files: list[dict[str, Any]]) -> list[uploads.Upload]:
    uploads.check([(file["name"], len(file["content"])) for file in files])
    return [uploads.Upload(**file) for file in files]


class AttachmentViewSet(VisibleViewSet):
    resource = Resource.INQUIRIES
    queryset = Attachment.objects.all()

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "*/*"): bytes})
    def retrieve(self, request: Request, pk: str) -> FileResponse:  # type: ignore[override]
        """The file itself."""
        return file_response(self.get_object())
