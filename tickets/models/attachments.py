import uuid

from django.db import models
from django.urls import reverse

from accounts.models import User
from infrastructure import files
from tickets.models.inquiries import Inquiry, Message


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def visible_to(self, actor: User) -> "AttachmentQuerySet":
        return self.filter(message__inquiry__in=Inquiry.objects.visible_to(actor))


class Attachment(models.Model):
    IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
    """Those that browsers and models both take, and that cannot hold a script."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=200)
    media_type = models.CharField(max_length=100)
    """As its content shows, whatever its sender or its name said."""
    size = models.PositiveIntegerField()
    content_id = models.CharField(max_length=255, blank=True)
    """What its mail's HTML calls it, if it is shown there."""
    stored_as = models.UUIDField(default=uuid.uuid4)
    transcript = models.TextField(blank=True)
    is_read = models.BooleanField(default=False)
    """A model has seen the image, or the recording has been transcribed."""

    objects = AttachmentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.pk])

    @property
    def stored_name(self) -> str:
        name = self.stored_as.hex
        return f"attachments/{name[:2]}/{name}"

    def read(self) -> bytes:
        return files.read(self.stored_name)

    @property
    def is_image(self) -> bool:
        return self.media_type in self.IMAGES

    @property
    def is_audio(self) -> bool:
        return self.media_type.startswith("audio/")
