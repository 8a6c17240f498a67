from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from agent.models import Provider
from agent.providers import service
from agent.providers.presets import PRESETS
from infrastructure import outbound

CONNECTION = ["preset", "base_url", "api", "model", "small_model"]
MAIN_PRICES = ["input_price", "cached_price", "output_price"]
SMALL_PRICES = [f"small_{name}" for name in MAIN_PRICES]


class ProviderForm(forms.ModelForm[Provider]):
    preset = forms.ChoiceField(
        label=_("Service"), choices=[(key, preset.label) for key, preset in PRESETS.items()]
    )
    api = forms.ChoiceField(
        label=_("API"),
        choices=[("", _("The service's usual one")), *Provider.Api.choices],
        required=False,
    )
    # Not the model's field, so that the saved key is never among the form's values.
    new_key = forms.CharField(
        label=_("API key"),
        max_length=4000,
        required=False,
        validators=[RegexValidator(r"^[!-~]+\Z", _("A key has no spaces or accented letters."))],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    forgets_key = forms.BooleanField(label=_("Remove the saved key"), required=False)

    class Meta:
        model = Provider
        fields = [*CONNECTION, "transcription_model", "sees_images"]
        fields += [*MAIN_PRICES, *SMALL_PRICES, "daily_cap"]
        help_texts = {
            "base_url": _("Leave this empty for the service's usual address."),
            "model": _("It drafts replies, and must be able to call tools."),
            "small_model": _("Optional: a cheaper one for routing, summaries and checks."),
            "transcription_model": _("Optional: for voice messages, at the same address."),
            "daily_cap": _("Past it, work goes to people until midnight UTC. Empty means no cap."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.address_before = _address(self.instance.preset, self.instance.base_url)
        if self.instance.key:
            self.fields["new_key"].help_text = _("A key is saved. Leave this empty to keep it.")
        else:
            del self.fields["forgets_key"]
        if service.is_set_by_variables():
            for name in (*CONNECTION, "new_key", "forgets_key"):
                self.fields.pop(name, None)

    def main_prices(self) -> list[forms.BoundField]:
        return [self[name] for name in MAIN_PRICES]

    def small_prices(self) -> list[forms.BoundField]:
        return [self[name] for name in SMALL_PRICES]

    def clean_base_url(self) -> str:
        address: str = self.cleaned_data["base_url"].rstrip("/")
        if address and not _is_plain_address(address):
            raise forms.ValidationError(
                _("Give an address like https://host/v1, with no password or query in it.")
            )
        return address.removesuffix("/chat/completions").removesuffix("/responses")

    def clean(self) -> None:
        super().clean()
        if not self.errors and "preset" in self.fields:
            self._check_connection(self.cleaned_data)
        if not self.errors and self.cleaned_data["daily_cap"] is not None:
            self._check_prices(self.cleaned_data)
        if self.errors and self.cleaned_data.get("new_key"):
            self.add_error("new_key", _("Nothing was saved, so type the key again."))

    def save(self, commit: bool = True) -> Provider:
        if self.cleaned_data.get("new_key") or self.cleaned_data.get("forgets_key"):
            self.instance.key, self.instance.fault = self.cleaned_data["new_key"], ""
        return super().save(commit)

    def _check_connection(self, data: dict[str, Any]) -> None:
        address = _address(data["preset"], data["base_url"])
        is_used = data["model"] or data["small_model"]
        keeps_key = self.instance.key and not data["new_key"] and not data.get("forgets_key")
        if is_used and not address:
            self.add_error("base_url", _("This service has no usual address, so give yours."))
        elif keeps_key and address != self.address_before:
            cause = _("The saved key is not sent to a new address. Type it again, or remove it.")
            self.add_error("new_key", cause)
        elif is_used and PRESETS[data["preset"]].needs_key and not (keeps_key or data["new_key"]):
            self.add_error("new_key", _("This service needs a key."))
        if is_used and address:
            try:
                outbound.validate_url(address)
            except forms.ValidationError as error:
                self.add_error("base_url", error)

    def _check_prices(self, data: dict[str, Any]) -> None:
        """A model with no price would spend past the cap unseen."""
        has_small = data.get("small_model", service.current().small_model)
        for prefix in ("", "small_") if has_small else ("",):
            for name in (f"{prefix}input_price", f"{prefix}output_price"):
                if data[name] is None:
                    self.add_error(name, _("A cap needs this price. Give 0 if it is free."))


def _address(preset: str, base_url: str) -> str:
    return base_url or PRESETS[preset].base_url


def _is_plain_address(address: str) -> bool:
    # Not Django's validator, which refuses a container's name such as http://ollama:11434.
    try:
        parts = urlsplit(address)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    is_plain = all("!" <= character <= "~" and character not in "@?#" for character in address)
    return has_host and is_plain and parts.scheme in ("http", "https")
