from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from accounts.context import StaffRequest
from infrastructure.turns import network_call
from tickets.models import Attachment

INERT = {"Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox"}


@cache_control(private=True, max_age=3600)
def download(request: StaffRequest, pk: int) -> FileResponse:
    return file_response(get_object_or_404(Attachment.objects.visible_to(request.user), pk=pk))


def file_response(attachment: Attachment) -> FileResponse:
    """Anything but an image or a recording is a download of no type, so it never runs as a page."""
    try:
        with network_call():  # It may be in a bucket.
            file = default_storage.open(attachment.stored_name)
    except FileNotFoundError:
        raise Http404 from None
    is_media = attachment.is_image or attachment.is_audio
    return FileResponse(
        file,
        content_type=attachment.media_type if is_media else "application/octet-stream",
        as_attachment=not attachment.is_image,
        filename=attachment.name,
        headers=INERT,
    )
