from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tickets.models import Connection


class ConnectionForm(forms.ModelForm):  # type: ignore[type-arg]
    """Each kind extends this, and fills in `url` and `settings` on the instance in its own way."""

    secret = forms.CharField(
        label=_("Secret"),
        max_length=1000,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    class Meta:
        model = Connection
        fields = ["name", "secret"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._saved_url = self.instance.url
        if self.instance.secret:
            self.fields["secret"].required = False
            self.fields["secret"].widget.attrs["placeholder"] = _("Saved. Type to replace it.")

    def clean_secret(self) -> str:
        secret: str = self.cleaned_data["secret"]
        if not (secret.isascii() and secret.isprintable()):
            raise forms.ValidationError(_("It has a character that cannot be sent. Copy it again."))
        return secret or self.instance.secret

    @property
    def has_new_url(self) -> bool:
        return bool(self._saved_url != self.instance.url)

    @property
    def redirects_the_secret(self) -> bool:
        """Whether the saved secret would go to a new address, which would give it away."""
        return bool(self._saved_url) and self.has_new_url and not self["secret"].data
