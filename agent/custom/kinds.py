"""The admin's forms for an HTTP tool and for a script."""

import json
from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import parse_qs, urlsplit

from django import forms
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from pydantic_core import from_json

from agent.custom import schemas, scripts, secrets
from agent.custom.arguments import PLACEHOLDER
from agent.custom.forms import SecretHeadersField, TermsForm
from agent.models import CustomTool
from agent.tools import Tier
from infrastructure import outbound
from infrastructure.refusals import Refusal

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
NO_ARGUMENTS = {"type": "object", "properties": {}, "required": []}


class OwnToolForm(TermsForm):
    TARGET: ClassVar[tuple[str, ...]]
    """The fields that its runner reads."""

    schema = forms.CharField(
        label=_("Arguments"),
        max_length=schemas.LONGEST,
        help_text=_("A JSON Schema of an object. Describe each argument for the model."),
        widget=forms.Textarea({"rows": 10, "class": "code", "spellcheck": "false"}),
    )
    seconds = forms.IntegerField(
        label=_("Time limit in seconds"), min_value=1, max_value=30, initial=10
    )

    class Meta(TermsForm.Meta):
        fields = [*TermsForm.Meta.fields, "description", "schema"]
        widgets = {"description": forms.Textarea({"rows": 2})}
        help_texts = TermsForm.Meta.help_texts | {
            "description": _("For the model: what it does, and when to use it.")
        }

    def __init__(self, data: Any, instance: CustomTool) -> None:
        shown = json.dumps(instance.schema or NO_ARGUMENTS, indent=2, ensure_ascii=False)
        super().__init__(data, instance=instance, initial=instance.target | {"schema": shown})

    def sections(self) -> Iterator[tuple[StrOrPromise, list[forms.BoundField]]]:
        for title, names in (
            (_("What it is"), ["label", "name", "description", "schema"]),
            (_("How it is called"), [*self.TARGET, "secrets", "forget_secrets"]),
            (_("Who it is for"), ["tier", "scope", "bound_argument"]),
            (
                _("If it changes something"),
                ["preview", "amount_argument", "currency", "payee_argument", "effect"],
            ),
        ):
            yield title, [self[name] for name in names if name in self.fields]

    def clean_schema(self) -> dict[str, Any]:
        try:
            return schemas.usable(from_json(self.cleaned_data["schema"]))
        except ValueError as error:
            raise forms.ValidationError(_("This is not JSON: %s") % error) from None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.cause) from None

    def row(self) -> CustomTool:
        row: CustomTool = self.instance
        row.target = {name: self.cleaned_data[name] for name in self.TARGET}
        return row


class ScriptForm(OwnToolForm):
    TARGET = ("script", "seconds")

    script = forms.ChoiceField(
        label=_("Script"),
        choices=lambda: [(name, name) for name in scripts.available()],
        help_text=_("The executable files in the folder that COUNTERSIGN_TOOLS_DIR names."),
    )


class HttpForm(OwnToolForm):
    TARGET = ("method", "url", "seconds", "headers")

    method = forms.ChoiceField(label=_("Method"), choices=[(each, each) for each in METHODS])
    url = forms.CharField(
        label=_("URL"),
        max_length=2000,
        validators=[outbound.validate_url],
        help_text=_(
            "Such as https://example.com/customers/{email}/points. Other arguments go in a "
            "JSON body, or with GET and DELETE in the query."
        ),
    )
    headers = forms.CharField(
        label=_("Headers"),
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("One “Name: value” a line. A value may hold an {argument}."),
    )
    secrets = SecretHeadersField(
        help_text=mark_safe(  # noqa: S308 - fixed text
            _(
                "Such as <code>Authorization: Bearer …</code>. "
                "Stored encrypted, and never shown again."
            )
        )
    )
    forget_secrets = forms.BooleanField(label=_("Remove the saved secret headers"), required=False)

    def __init__(self, data: Any, instance: CustomTool) -> None:
        super().__init__(data, instance)
        if saved := ", ".join(secrets.headers_in(instance.secret_headers)):
            self.fields["secrets"].help_text = _("Saved: %s. Leave empty to keep.") % saved
        else:
            del self.fields["forget_secrets"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if {"{", "}"} & set(urlsplit(url).netloc):
            raise forms.ValidationError(_("An argument cannot be part of the host."))
        if "#" in url or {"{", "}"} & set(PLACEHOLDER.sub("", url)):
            raise forms.ValidationError(_("The URL has a # or a stray brace."))
        return url

    def clean_headers(self) -> str:
        headers = secrets.headers_in(self.cleaned_data["headers"])
        if {"authorization", "cookie", "x-api-key"} & {name.lower() for name in headers}:
            raise forms.ValidationError(_("Put credentials under “Secret headers”."))
        return "\n".join(f"{name}: {value}" for name, value in headers.items())

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if data.get("method") == "GET" and data.get("tier") != Tier.READ:
            self.add_error("method", _("GET is for read tools, since it may be repeated."))
        if data.get("method") not in ("GET", "POST") and data.get("tier") == Tier.READ:
            self.add_error("tier", _("A read tool uses GET or POST."))
        if "schema" in data:
            self.check_placeholders("url")
            self.check_placeholders("headers")
            if "url" in data:
                self._check_url(data["url"])
        if self.errors and data.get("secrets"):
            self.add_error("secrets", _("Enter these again: secrets are never shown."))

    def row(self) -> CustomTool:
        row = super().row()
        row.secret_headers = self.cleaned_data["secrets"] or self._kept_secrets()
        row.target["has_secrets"] = bool(row.secret_headers)
        return row

    def _check_url(self, url: str) -> None:
        parts, placed = urlsplit(url), PLACEHOLDER.findall(url)
        keys = set(parse_qs(parts.query, keep_blank_values=True))
        if "{" in "".join(keys):
            self.add_error("url", _("In the query, an argument can only be a value."))
        elif rivals := (keys & set(self.properties)) - set(placed):
            self.add_error("url", _("The query sets “%s”, which is an argument too.") % min(rivals))
        has_moved = parts[:2] != urlsplit(self.instance.target.get("url", ""))[:2]
        if has_moved and self._kept_secrets() and not self.cleaned_data.get("secrets"):
            self.add_error("secrets", _("The host has changed, so enter these again."))

    def _kept_secrets(self) -> str:
        return "" if self.cleaned_data.get("forget_secrets") else self.instance.secret_headers


FORMS: dict[str, type[OwnToolForm]] = {"http": HttpForm, "script": ScriptForm}
