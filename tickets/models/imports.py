import uuid
from datetime import timedelta
from typing import Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from infrastructure import files
from infrastructure.leases import Leased, LeasedQuerySet
from tickets.imports.sheets.results import Kind

RIGHTS = {
    Kind.ORDERS: Ability.WRITE_ORDERS,
    Kind.CUSTOMERS: Ability.MERGE_CUSTOMERS,
    Kind.PRODUCTS: Ability.WRITE_ORDERS,
    Kind.ARTICLES: Ability.WRITE_ARTICLES,
}


def kinds_for(actor: User) -> list[Kind]:
    return [kind for kind, right in RIGHTS.items() if actor.can(right)]


class ImportQuerySet(LeasedQuerySet):
    def visible_to(self, actor: User) -> Self:
        return self.filter(kind__in=kinds_for(actor))

    def for_the_worker(self) -> Self:
        """Not a command's: finishing that one later could overwrite what a newer file said."""
        return self.filter(status__in=Import.AT_WORK, actor__isnull=False)


class Import(Leased):
    class Status(models.TextChoices):
        CHECKING = "checking", _("Checking")
        UNMAPPED = "unmapped", _("Needs its columns chosen")
        ASKING = "asking", _("Needs an answer")
        READY = "ready", _("Ready to import")
        APPLYING = "applying", _("Importing")
        DONE = "done", _("Imported")
        CANCELLED = "cancelled", _("Cancelled")
        FAILED = "failed", _("Failed")

    AT_WORK = (Status.CHECKING, Status.APPLYING)
    WAITING = (Status.UNMAPPED, Status.ASKING, Status.READY)
    OPEN = (*AT_WORK, *WAITING)
    KEPT = timedelta(days=7)
    FOLDERS = "imports"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    """Whose rights it uses. Nobody's, if a command made it."""
    created_at = models.DateTimeField(default=timezone.now)
    stored_as = models.UUIDField(default=uuid.uuid4, null=True)
    """Empty once nothing of the file is kept."""
    tries = models.PositiveSmallIntegerField(default=0)
    failure = models.TextField(blank=True)

    # How to read it.
    language = models.CharField(max_length=10, blank=True)
    zone = models.CharField(max_length=64, blank=True)
    source = models.SlugField(blank=True, db_index=False)
    format = models.CharField(max_length=50, blank=True)
    header = models.JSONField(default=list)
    mapping = models.JSONField(default=dict)
    """The column of each field, as a person chose them."""
    answers = models.JSONField(default=dict)

    # What the check found.
    check_epoch = models.PositiveIntegerField(default=0)
    """Names the check's files, so that a worker which lost its lease cannot write into them."""
    shown = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    """All that quotes the file: samples, questions and the preview."""
    records = models.PositiveIntegerField(default=0)
    bad_rows = models.PositiveIntegerField(default=0)

    # How far it has been applied.
    offset = models.PositiveBigIntegerField(default=0)
    new = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    same = models.PositiveIntegerField(default=0)
    older = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(default=0)

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def right(self) -> Ability:
        return RIGHTS[Kind(self.kind)]

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def is_at_work(self) -> bool:
        return self.status in self.AT_WORK

    @property
    def applied(self) -> int:
        return self.new + self.changed + self.same + self.older + self.refused

    @property
    def left_out(self) -> int:
        return self.bad_rows + self.refused

    @property
    def folder(self) -> str:
        return f"{self.FOLDERS}/{self.stored_as}"

    @property
    def upload_file(self) -> str:
        return f"{self.folder}/upload"

    @property
    def records_file(self) -> str:
        return f"{self.folder}/{self.check_epoch}.records"

    def faults_file(self, row: int = 0) -> str:
        """The check's, or that of the batch in which this row was refused."""
        return f"{self.folder}/{self.check_epoch}.faults" + (f".{row:08}" if row else "")

    @property
    def faults_files(self) -> list[str]:
        stored = files.names(self.folder) if self.stored_as else []
        return [name for name in stored if name.startswith(self.faults_file())]
