"""After the operator has replaced the secret key: stored secrets move from the old to the new."""

from collections import Counter
from collections.abc import Iterator

from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.apps import apps
from django.db import models, transaction
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from accounts import audit
from infrastructure import encryption
from infrastructure.refusals import Refusal


@transaction.atomic
def reencrypt(old_key: str) -> tuple[int, int]:
    """How many secrets the present key now opens, and how many were lost with some third key."""
    tally: Counter[str] = Counter()

    def renewed(token: str) -> str:
        try:
            new = encryption.reencrypt(token, old_key)
        except InvalidToken:
            tally["lost"] += 1
            return token
        tally["opened"] += 1
        return new

    for model, name in _encrypted_fields():
        rows = model._base_manager.select_for_update()
        for pk, token in rows.values_list("pk", Cast(name, models.TextField())):
            if token:
                rows.filter(pk=pk).update(**{name: models.Value(renewed(token))})
    for factor in Authenticator.objects.select_for_update():
        factor.data |= {k: renewed(v) for k, v in factor.data.items() if k in ("secret", "seed")}
        factor.save(update_fields=["data"])
    if tally["lost"] and not tally["opened"]:
        raise Refusal("wrong_key", _("That key opens none of the secrets. Nothing was changed."))
    audit.record(None, "desk.rekeyed", secrets=tally["opened"], lost=tally["lost"])
    return tally["opened"], tally["lost"]


def _encrypted_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        for field in model._meta.local_fields:
            if isinstance(field, encryption.EncryptedField):
                yield model, field.name
