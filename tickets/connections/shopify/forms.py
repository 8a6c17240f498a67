import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from infrastructure import outbound
from tickets.connections.forms import ConnectionForm

_HANDLE = "([a-z0-9][a-z0-9-]{0,62})"
_STORE = re.compile(
    rf"(?:https?://)?(?:{_HANDLE}\.myshopify\.com|admin\.shopify\.com/store/{_HANDLE})(?:/.*)?"
)


class ShopifyForm(ConnectionForm):
    store = forms.CharField(
        label=_("Store address"),
        max_length=300,
        help_text=_("It ends in .myshopify.com, and is under Settings, Domains in Shopify."),
    )
    client_id = forms.CharField(
        label=_("Client ID"),
        max_length=200,
        required=False,
        help_text=_("Leave it empty for an older app that has a fixed access token."),
    )
    field_order = ["name", "store", "client_id", "secret"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["store"] = self.instance.url.removeprefix("https://")
        self.initial["client_id"] = self.instance.settings.get("client_id", "")
        self.fields["secret"].label = _("Client secret or access token")
        self.fields["secret"].help_text = _(
            "The app needs the scopes read_orders, read_all_orders and write_orders."
        )

    def clean_store(self) -> str:
        """Only Shopify is sent the secret, or a proxy that the operator has listed."""
        typed: str = self.cleaned_data["store"].lower()
        if match := _STORE.fullmatch(typed):
            return f"https://{match[1] or match[2]}.myshopify.com"
        url = typed if "://" in typed else f"https://{typed}"
        outbound.validate_url(url)
        if (parts := urlsplit(url)).hostname not in settings.PRIVATE_HOSTS:
            raise forms.ValidationError(_("Give an address like your-store.myshopify.com."))
        return f"{parts.scheme}://{parts.netloc}"

    def clean(self) -> None:
        super().clean()
        if store := self.cleaned_data.get("store"):
            self.instance.url = store
            self.instance.settings = {"client_id": self.cleaned_data.get("client_id", "")}
