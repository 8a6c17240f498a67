"""Addresses as people type them, and as servers take them."""

import re
from contextlib import suppress
from typing import Any

import idna
from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

MOST, LONGEST, LONGEST_TEXT = 10, 254, 3000
_SEPARATORS = re.compile(r"[,;，；、\n]")
_QUOTED_NAME = re.compile(r'"[^"]*"(?=\s*<)')
_NAMED = re.compile(r"[^<>@]*<([^<>]*)>")


class AddressesField(forms.CharField):
    """Bare addresses, or `Name <address>` as mail programs copy them. Cleans to a list."""

    def __init__(self, most: int = MOST, **options: Any) -> None:
        super().__init__(max_length=LONGEST_TEXT // MOST * most, **options)
        self.most = most

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[str]:
        parts = _SEPARATORS.split(_QUOTED_NAME.sub("", super().clean(value)))
        found = list(dict.fromkeys(each.lower() for part in parts for each in _addresses_in(part)))
        for address in found:
            if not is_valid(address):
                cause = _("“%(text)s” is not an email address.") % {"text": address[:LONGEST]}
                raise ValidationError(cause)
        if len(found) > self.most:
            raise ValidationError(_("Too many addresses: the limit is %s.") % self.most)
        self.validate(found)
        return found


def is_valid(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return len(address) <= LONGEST


def on_the_wire(address: str) -> str:
    """With its domain in ASCII. Python's own codec would turn straße.de into another domain."""
    name, at, domain = address.rpartition("@")
    if not domain.isascii():
        with suppress(idna.IDNAError):  # The server will then say what is wrong with it.
            domain = idna.encode(domain, uts46=True).decode()
    return f"{name}{at}{domain}"


def _addresses_in(part: str) -> list[str]:
    named = _NAMED.fullmatch(part.strip())
    return [named[1].strip()] if named else part.split()
