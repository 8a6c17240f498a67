"""Secrets at rest. Their key is in the data folder, so a copy of the database gives none away."""

import base64
import logging
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

logger = logging.getLogger(__name__)


class EncryptedField(models.TextField[str, str]):
    """Text that cannot be searched by. It reads as empty if the desk's secret key has been lost."""

    def get_prep_value(self, value: Any) -> str:
        return encrypt(value) if value else ""

    def from_db_value(self, value: str, *context: Any) -> str:
        try:
            return decrypt(value) if value else ""
        except InvalidToken:
            logger.warning("%s was encrypted with another secret key. Enter it again.", self)
            return ""


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(token: str) -> str:
    """Raises InvalidToken if it was encrypted with another secret key."""
    return _cipher().decrypt(token).decode()


def reencrypt(token: str, old_key: str) -> str:
    """Raises InvalidToken if neither that key nor the present one opens it."""
    return _cipher(old_key).rotate(token).decode()


def _cipher(*old_keys: str) -> MultiFernet:
    keys = (
        salted_hmac("encrypted fields", "", secret, algorithm="sha256").digest()
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS, *old_keys)
    )
    return MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in keys)
