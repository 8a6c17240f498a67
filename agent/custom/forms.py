"""What every kind of tool in a row has to say about itself."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from agent.custom import schemas, secrets
from agent.custom.arguments import PLACEHOLDER
from agent.models import CustomTool
from agent.models.tools import Audience
from agent.tools import TOOLS, Tier
from agent.tools.registry import NAME
from infrastructure import money


class SecretHeadersField(forms.CharField):
    """Write-only: what was typed is never sent back, not even with an error."""

    class Blank(forms.Textarea):
        def format_value(self, value: Any) -> None:
            return None

    def __init__(self, **options: Any) -> None:
        widget = self.Blank({"rows": 2, "autocomplete": "off", "spellcheck": "false"})
        options = {"label": _("Secret headers"), "required": False, "widget": widget, **options}
        super().__init__(max_length=10_000, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        secrets.headers_in(value)


class TermsForm(forms.ModelForm):  # type: ignore[type-arg]
    """Checked against the form's own `schema` field, or else the instance's schema."""

    class Meta:
        model = CustomTool
        fields = [
            *("name", "label", "tier", "scope", "bound_argument"),
            *("amount_argument", "currency", "payee_argument", "effect", "preview", "is_on"),
        ]
        help_texts = {
            "name": _("What the model and the API call it, such as loyalty_points."),
            "label": _("What staff read, such as “Look up loyalty points”."),
            "tier": _(
                "Read runs at once, so it must change nothing. Business waits for approval. "
                "High-risk also needs a grant. Changing the tier clears its rights."
            ),
            "scope": _(
                "Staff only is never used to answer a customer. Bound reaches only the "
                "inquiry's customer. Public is for what any customer may ask, with any arguments."
            ),
            "bound_argument": _(
                "For a bound tool. The desk fills it with the customer's email address, "
                "and the model never sees it."
            ),
            "amount_argument": _("If it moves money. Ceilings and reports then count it."),
            "currency": _("A code such as USD, or the argument that holds one."),
            "payee_argument": _(
                "The argument that says whom it pays. Ceilings count by it. "
                "Leave it empty only if a bound tool always pays its customer."
            ),
            "effect": _("A reply that claims what no action bears out is held back."),
            "preview": _("The card's heading, such as “Give {amount} of credit to {email}”."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and "name" in self.fields:
            self.fields["name"].disabled = True  # Cards, rights and the audit log hold it.

    @property
    def properties(self) -> dict[str, Any]:
        schema = self.cleaned_data.get("schema", self.instance.schema)
        return dict(schema.get("properties", {}))

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not NAME.fullmatch(name):
            raise forms.ValidationError(_("Use letters, digits, _ and -, starting with a letter."))
        if name in TOOLS.built_in or name == "unknown":
            raise forms.ValidationError(_("There is already a tool with this name."))
        return name

    def clean(self) -> None:
        super().clean()
        if "schema" not in self.errors:
            self._check_scope(**self.cleaned_data)
            self._check_money(**self.cleaned_data)
            self.check_placeholders("preview")

    def check_placeholders(self, field: str) -> None:
        named = PLACEHOLDER.findall(self.cleaned_data.get(field, ""))
        if unknown := [name for name in named if name not in self.properties]:
            self.add_error(field, _("{%s} is not one of the arguments.") % unknown[0])

    def _check_scope(
        self, tier: str = "", scope: str = "", bound_argument: str = "", **rest: Any
    ) -> None:
        if tier == Tier.HIGH_RISK and scope != Audience.STAFF:
            self.add_error("scope", _("A high-risk tool is always for staff only."))
        if scope == Audience.CUSTOMER and not self._is_of(bound_argument, "string"):
            self.add_error("bound_argument", _("Name one of the arguments that are strings."))
        elif scope != Audience.CUSTOMER and bound_argument:
            self.add_error("scope", _("Choose “Bound to the customer”, or name no such argument."))

    def _check_money(self, amount_argument: str = "", currency: str = "", **rest: Any) -> None:
        payee = rest.get("payee_argument", "")
        if not (amount_argument or currency or payee):
            return
        bound = rest.get("bound_argument")
        if rest.get("tier") == Tier.READ:
            self.add_error("tier", _("A tool that moves money cannot be a read tool."))
        is_a_sum = self._is_of(amount_argument, "number", "integer", "string")
        if not is_a_sum or amount_argument == bound:
            self.add_error("amount_argument", _("Name the argument that holds the amount."))
        is_given = self._is_of(currency, "string") and currency not in (bound, amount_argument)
        if not (is_given or money.is_currency(currency)):
            self.add_error("currency", _("Give a code such as USD, or name an argument."))
        is_taken = payee in (amount_argument, currency)
        is_named = self._is_of(payee, "string", "integer") and not is_taken
        if not is_named and (payee or rest.get("scope") != Audience.CUSTOMER):
            self.add_error("payee_argument", _("Name the argument that says whom it pays."))

    def _is_of(self, name: str, *types: str) -> bool:
        return name in self.properties and schemas.type_of(self.properties[name]) in types
