"""The arguments of a tool in a row as a form for staff. The tool judges the values."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.translation import gettext as _

from agent.custom import schemas
from agent.custom.arguments import as_text
from agent.tools import wording
from agent.tools.declaration import Tool
from tickets.models import Inquiry


class ArgumentsForm(forms.Form):
    def __init__(self, tool: Tool, arguments: Mapping[str, Any], data: Any, prefix: str) -> None:
        super().__init__(data, prefix=prefix, use_required_attribute=False)
        self.tool, self.given = tool, arguments
        self.schemas: dict[str, Any] = tool.schema["parameters"]["properties"]
        # Numbered, so that no argument's name can clash with a field that a page adds.
        self.names = {f"a{at}": name for at, name in enumerate(self.schemas)}
        for key, name in self.names.items():
            is_required = name in tool.schema["parameters"]["required"]
            self.fields[key] = _field(name, self.schemas[name], is_required)
            self.initial[key] = as_text(arguments[name]) if name in arguments else ""

    def ask_for_inquiry(self, inquiries: QuerySet[Inquiry]) -> None:
        self.fields["inquiry"] = forms.ModelChoiceField(
            inquiries,
            label=_("Inquiry number"),
            help_text=_("The tool is used for its customer, so choose one from your own address."),
            widget=forms.TextInput({"inputmode": "numeric"}),
            error_messages={"invalid_choice": _("There is no inquiry with this number.")},
        )
        self.order_fields(["inquiry"])

    def arguments(self) -> dict[str, Any]:
        """What was left as it stood keeps its exact value."""
        return {
            name: self._value(name, self.cleaned_data[key])
            if key in self.changed_data
            else self.given[name]
            for key, name in self.names.items()
            if self.cleaned_data[key]
        }

    def _value(self, name: str, text: str) -> Any:
        choices = {as_text(each): each for each in self.schemas[name].get("enum", [])}
        return choices.get(text, text.replace("\r\n", "\n"))


def _field(name: str, schema: dict[str, Any], is_required: bool) -> forms.Field:
    hint = escape(schema.get("description", ""))
    options: dict[str, Any] = {"label": wording.label(name), "required": is_required}
    if "enum" in schema:
        choices = [(as_text(each), as_text(each)) for each in schema["enum"]]
        return forms.ChoiceField(choices=[("", "—"), *choices], help_text=hint, **options)
    widget: forms.Widget = forms.Textarea({"rows": 1})
    match schemas.type_of(schema):
        case "boolean":
            choices = [("", "—"), ("true", _("Yes")), ("false", _("No"))]
            return forms.ChoiceField(choices=choices, help_text=hint, **options)
        case "number" | "integer":
            widget = forms.TextInput({"inputmode": "decimal"})
        case "array" | "object":
            widget = forms.Textarea({"rows": 3, "class": "code", "placeholder": "JSON"})
    return forms.CharField(widget=widget, help_text=hint, **options)
