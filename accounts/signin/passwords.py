"""What the desk adds to Django's rules for passwords, and for the links that set them."""

import re
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Desk, User

LEAST_OF_ITS_OWN = 8


class LinkTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        """Whatever ends all of a person's sessions ends their links too."""
        return f"{super()._make_hash_value(user, timestamp)}:{user.session_epoch}"


class NotOfTheDeskValidator:
    """The words that anyone who knows the desk would try first."""

    def validate(self, password: str, user: User | None = None) -> None:
        known = f"countersign password support {Desk.objects.get().name}"
        known += f" {user.name} {user.email}" if user else ""
        rest = password.casefold()
        for word in sorted(re.findall(r"\w{4,}", known.casefold()), key=len, reverse=True):
            rest = rest.replace(word, "")
        if rest != password.casefold() and len(rest) < LEAST_OF_ITS_OWN:
            cause = _("This password is mostly your name, the desk's, or a word like “password”.")
            raise ValidationError(cause, "password_of_the_desk")

    def get_help_text(self) -> str:
        return _("Your password can't be mostly your name or the desk's.")
