from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from infrastructure.refusals import Conflict
from infrastructure.writes import OftenSaved


class Moving(OftenSaved):
    """A row whose status changes only from the value that its holder has seen."""

    status: Any

    class Meta:
        abstract = True

    def move(self, **fields: Any) -> None:
        rows: models.Manager[Any] = type(self)._base_manager
        if not rows.filter(pk=self.pk, status=self.status).update(**fields):
            raise Conflict("changed", str(_("Someone else has just changed this.")))
        for name, value in fields.items():
            setattr(self, name, value)
