"""A tool's arguments as a form for staff. The tool judges the values, as it does a model's."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from agent.custom.asking import ArgumentsForm as ArgumentsForm
from agent.tools import wording
from agent.tools.declaration import Tool
from infrastructure.money import Money
from infrastructure.refusals import Refusal
from tickets.orders import catalogue, references
from tickets.orders.state import LineState, OrderState

FIXED = ("order_number", "ticket_id", "customer_email")
"""Arguments that come from the page or the card, and are not typed."""
LONG = 1000


class ToolForm(forms.Form):
    def __init__(
        self,
        tool: Tool,
        arguments: Mapping[str, Any],
        order: OrderState | None,
        data: Any,
        prefix: str,
    ) -> None:
        super().__init__(data, prefix=prefix, use_required_attribute=False)
        self.tool, self.given, self.order = tool, dict(arguments), order
        self.lines: list[LineState] = []
        self.typed: dict[str, dict[str, Any]] = {}
        full = tool.arguments.model_json_schema()["properties"]
        for name, schema in tool.schema["parameters"]["properties"].items():
            if name == "items" and order:
                self._add_lines(order, "new_item" in schema["items"]["properties"])
            elif name not in FIXED:
                self.typed[name] = schema
                self.fields[name] = _field(name, schema, full[name].get("maxLength", 0) >= LONG)
                self.initial[name] = arguments.get(name)

    def arguments(self) -> dict[str, Any]:
        arguments = self.given | {name: self.cleaned_data[name] for name in self.typed}
        for name, schema in self.typed.items():
            if schema["type"] == "array":
                arguments[name] = re.findall(r"[^\s,;，、]+", arguments[name])
        if self.lines:
            arguments["items"] = self._items()
        if self.order and "amount" in self.typed and not (arguments["amount"] or self._items()):
            arguments["amount"] = self.order.refundable or 1  # Anything, to hear why not.
        return {name: value for name, value in arguments.items() if value}

    def _add_lines(self, order: OrderState, is_exchange: bool) -> None:
        chosen, wanted = self._chosen(order)
        for line in order.lines:
            if not (line.left or chosen[line.position]):
                continue
            self.lines.append(line)
            self.fields[f"units{line.position}"] = forms.IntegerField(
                label=_("%(name)s (up to %(left)s)") % {"name": line.name, "left": line.left},
                min_value=0,
                required=False,
                initial=chosen[line.position] or None,
                widget=forms.NumberInput({"placeholder": _("How many?")}),
            )
            if is_exchange:
                self.fields[f"new{line.position}"] = _variant_field(line, wanted, order.currency)

    def _chosen(self, order: OrderState) -> tuple[Counter[int], dict[int, str]]:
        """The units and the variants that the action being edited already has."""
        items, units, wanted = self.given.get("items", []), Counter[int](), dict[int, str]()
        each = references.pick_each(order, [(item["item"], item["quantity"]) for item in items])
        for item, picked in zip(items, each, strict=True):
            units.update(picked)
            wanted |= dict.fromkeys(picked, item.get("new_item", ""))
        return units, wanted

    def _items(self) -> list[dict[str, Any]]:
        items = []
        for line in self.lines:
            new = self.cleaned_data.get(f"new{line.position}")
            units = self.cleaned_data[f"units{line.position}"] or (1 if new else 0)
            if units and new == "":
                raise Refusal("invalid", _("Choose what “%s” is exchanged for.") % line.name)
            if units:
                items.append({"item": line.reference, "quantity": units, "new_item": new})
        if not items and "items" in self.tool.schema["parameters"]["required"]:
            raise Refusal("invalid", _("Choose at least one item."))
        return items


def form_for(tool: Tool) -> Callable[..., ToolForm | ArgumentsForm]:
    """Either takes the arguments of a ToolForm."""
    if not tool.is_outside:
        return ToolForm
    return lambda tool, arguments, order, data, prefix: ArgumentsForm(tool, arguments, data, prefix)


def _variant_field(line: LineState, wanted: dict[int, str], currency: str) -> forms.Field:
    choices = [
        (each.sku, f"{each.label or each.sku}, {Money(each.price, currency)}")
        for each in catalogue.siblings(line.sku)
        if each.sku != line.sku and each.stock != 0
    ]
    return forms.ChoiceField(
        label=_("Exchange it for"),
        choices=[("", "—" if choices else _("No other variant is in stock")), *choices],
        required=False,
        initial=wanted.get(line.position),
    )


def _field(name: str, schema: dict[str, Any], is_long: bool) -> forms.Field:
    options: dict[str, Any] = {"label": wording.label(name), "required": False}
    if "enum" in schema:
        choices = [("", "—"), *((value, wording.label(value)) for value in schema["enum"])]
        return forms.ChoiceField(choices=choices, **options)
    match schema["type"]:
        case "boolean":
            return forms.BooleanField(label=_(schema["description"]), required=False)
        case "number":
            hint = _("Leave empty for what the chosen items cost, or with none, all that is left.")
            widget = forms.TextInput({"inputmode": "decimal"})
            return forms.CharField(widget=widget, help_text=hint, **options)
        case "array":
            return forms.CharField(widget=forms.Textarea({"rows": 5}), **options)
    return forms.CharField(widget=forms.Textarea({"rows": 2}) if is_long else None, **options)
