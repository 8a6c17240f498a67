"""Shows today's settings, and keeps whatever is changed in them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from agent.evaluation import control as limits
from agent.models import AssistantSettings, Intent, Rule, Run
from agent.providers import service
from agent.router.forms import RuleForm
from agent.whatif import control
from agent.whatif.changes import Changes, NewRule
from infrastructure.forms import RowsField
from tickets.models import Policy
from tickets.orders.policy import STATUS_FIELDS, PolicyForm

PRICES = {
    "input_price": _("Input, in dollars a million tokens"),
    "cached_price": _("Cached input, in dollars a million tokens"),
    "output_price": _("Output, in dollars a million tokens"),
}


class WhatIfForm(forms.Form):
    inquiries = forms.IntegerField(
        label=_("How many of the latest inquiries"),
        min_value=1,
        max_value=control.MOST_INQUIRIES,
        initial=100,
    )
    intent = forms.ModelChoiceField(
        Intent.objects.all(), label=_("Intent"), empty_label=_("Any"), required=False
    )
    most_cost = forms.DecimalField(
        label=_("Spending cap, in dollars"),
        min_value=0,
        max_value=limits.MOST_COST,
        decimal_places=4,
        initial=limits.USUAL_COST,
    )
    most_tokens = forms.IntegerField(
        label=_("Token cap"), min_value=0, max_value=limits.MOST_TOKENS, initial=limits.USUAL_TOKENS
    )
    model = forms.CharField(label=_("Main model"), max_length=100, required=False)
    small_model = forms.CharField(label=_("Small model"), max_length=100, required=False)
    policy = forms.CharField(
        label=_("Policy"), max_length=20_000, required=False, widget=forms.Textarea({"rows": 10})
    )
    rules_off = RowsField(Rule.objects.all(), label=_("Rules to leave out"), required=False)

    def __init__(self, data: Any, *, is_for_one_run: bool) -> None:
        today = service.current()
        initial = {"model": today.model, "small_model": today.small_model}
        super().__init__(data, initial=initial | {"policy": AssistantSettings.objects.get().policy})
        if is_for_one_run:
            del self.fields["inquiries"], self.fields["intent"]
        for name, label in PRICES.items():
            price = getattr(today.provider, name)
            self.fields[name] = forms.DecimalField(
                label=label,
                min_value=0,
                max_digits=10,
                decimal_places=4,
                required=False,
                initial=price,
            )
        self.intents = list(Intent.objects.all())
        for intent in self.intents:
            paths = [p for p in Run.Path if intent.has_workflow or p != Run.Path.WORKFLOW]
            self.fields[f"path_{intent.key}"] = forms.ChoiceField(
                label=str(intent), choices=[(p, p.label) for p in paths], initial=intent.path
            )
        self.orders = PolicyForm(data, instance=Policy.objects.get(), prefix="orders")
        self.rule = NewRuleForm(data, prefix="rule", empty_permitted=True)

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.orders.is_valid(), self.rule.is_valid()])

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {
            "scope": [self[name] for name in ("inquiries", "intent") if name in self.fields],
            "caps": [self["most_cost"], self["most_tokens"]],
            "models": [self["model"], self["small_model"]],
            "prices": [self[name] for name in PRICES],
            "paths": [self[f"path_{intent.key}"] for intent in self.intents],
            "limits": [field for field in self.orders if field.name not in STATUS_FIELDS],
            "statuses": [self.orders[name] for name in STATUS_FIELDS],
        }

    def changes(self) -> Changes:
        data, rule = self.cleaned_data, self.rule.cleaned_data
        changed = {name: data[name] for name in self.changed_data}
        if data["policy"].split() == self.initial["policy"].split():  # Browsers send CRLF.
            changed.pop("policy", None)
        paths = {each.key: changed.get(f"path_{each.key}") for each in self.intents}
        return Changes(
            **{name: changed.get(name) for name in ("model", "small_model", "policy")},
            prices={name: changed[name] for name in PRICES if name in changed},
            order_policy={n: self.orders.cleaned_data[n] for n in self.orders.changed_data},
            paths={key: path for key, path in paths.items() if path},
            rules_off={each.pk: each.name for each in data["rules_off"]},
            new_rule=NewRule(**rule | {"intent": rule["intent"].key}) if rule else None,
        )


class NewRuleForm(forms.ModelForm[Rule]):
    use_required_attribute = False
    intent = forms.ModelChoiceField(Intent.objects.all(), label=_("Gets the intent"))
    clean_senders = RuleForm.clean_senders

    class Meta(RuleForm.Meta):
        fields = ["phrases", "senders", "intent"]

    def clean(self) -> None:
        super().clean()
        if not (self.errors or self.cleaned_data["phrases"] or self.cleaned_data["senders"]):
            raise forms.ValidationError(_("Give a phrase or a sender to look for."))
