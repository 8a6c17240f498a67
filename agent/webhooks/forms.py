from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.forms.boundfield import BoundWidget
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agent.models import WebhookEndpoint
from agent.webhooks.catalogue import EVENTS, TOPICS
from infrastructure import outbound
from infrastructure.outbound.addresses import is_listed


class EndpointForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    url = forms.CharField(
        label=_("URL"),
        max_length=2000,
        validators=[outbound.validate_url],
        widget=forms.URLInput({"autocomplete": "off", "placeholder": "https://example.com/events"}),
        help_text=_("It may hold a token, so only its host is shown after saving."),
    )
    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=[(name, event.label) for name, event in EVENTS.items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one event.")},
    )

    def __init__(self, data: Any, endpoint: WebhookEndpoint | None) -> None:
        super().__init__(data)
        if endpoint:
            self.initial = {"name": endpoint.name, "events": endpoint.events}
        if endpoint and endpoint.url:
            hint = _("Leave this empty to keep the saved URL, at %(host)s.")
            self.fields["url"].required = False
            self.fields["url"].help_text = hint % {"host": endpoint.host}

    def topics(self) -> list[tuple[StrOrPromise, list[BoundWidget]]]:
        options = self["events"].subwidgets
        return [
            (label, [each for each in options if each.data["value"].startswith(f"{topic}.")])
            for topic, label in TOPICS.items()
        ]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        parts = urlsplit(url)
        if parts.scheme == "http" and not is_listed(parts.hostname or ""):
            raise forms.ValidationError(
                _(
                    "Events hold customers’ words, so use https://. Plain http:// is only for "
                    "hosts in COUNTERSIGN_PRIVATE_HOSTS."
                )
            )
        return url


class RotationForm(forms.Form):
    keeps_old = forms.BooleanField(
        label=_("Sign with the old secret too for 24 hours"),
        help_text=_("Your receiver keeps working until you have given it the new one."),
        initial=True,
        required=False,
    )
