import re
from typing import Any

from django import forms
from django.core.validators import RegexValidator, validate_ipv46_address
from django.utils.translation import gettext_lazy as _

_HOST = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
one_line_only = RegexValidator(r"[\x00-\x1f\x7f]", _("Give this on one line."), inverse_match=True)


class HostField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=253, required=False, **options)

    def clean(self, value: Any) -> str:
        host: str = super().clean(value).lower()
        if host and not _HOST.fullmatch(host):
            try:
                validate_ipv46_address(host)
            except forms.ValidationError:
                cause = _("Give the server's name alone, such as mail.example.com.")
                raise forms.ValidationError(cause) from None
        return host


class PortField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(label=_("Port"), min_value=1, max_value=65535)


class SecretField(forms.CharField):
    """Not the model's field, so that what is saved is never among a form's values."""

    def __init__(self, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "new-password"})
        options |= {"max_length": 4000, "required": False, "validators": [one_line_only]}
        super().__init__(widget=widget, **options)
