from decimal import Decimal
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from agent.autopilot.kinds import Kind
from agent.autopilot.rules import TERMS
from agent.models import AutopilotRule
from infrastructure import money
from infrastructure.money import ZERO, Money
from infrastructure.refusals import cause_of

MOST_CARDS_A_CUSTOMER, MOST_CARDS_A_DAY = 10, 5000
"""The first is what ends a loop with another machine's automatic replies."""


class RuleForm(forms.Form):
    def __init__(self, kind: Kind, last: AutopilotRule | None, data: Any) -> None:
        super().__init__(data)
        self.kind = kind
        self.fields = self._for_money() if kind.currency else self._for_cards()
        self.fields["sample_percent"] = forms.IntegerField(
            label=_("Sample, in percent"),
            help_text=_("Drawn at random, and still sent to people."),
            min_value=5,
            max_value=50,
            initial=10,
        )
        if last:
            self.initial = {name: f"{Decimal(getattr(last, name)).normalize():f}" for name in TERMS}

    def clean(self) -> dict[str, Any]:
        data, kind = self.cleaned_data, self.kind
        if "per_action" in data and not kind.floor < data["per_action"] <= kind.band:
            ends = {"floor": kind.floor, "top": kind.band}
            values = {name: Money(Decimal(end), kind.currency) for name, end in ends.items()}
            cause = _("This kind is for amounts above %(floor)s and up to %(top)s.")
            self.add_error("per_action", cause % values)
        return data

    def rule(self) -> AutopilotRule:
        return AutopilotRule(kind=self.kind.key, **{"per_action": ZERO, **self.cleaned_data})

    def _for_money(self) -> dict[str, forms.Field]:
        def field(label: Any, hint: Any, times: int) -> forms.Field:
            return forms.DecimalField(
                label=label % {"currency": self.kind.currency},
                help_text=hint,
                initial=self.kind.band * times,
                validators=[partial(_validate_ceiling, self.kind.currency)],
            )

        return {
            "per_action": field(
                _("Per action, in %(currency)s"),
                _("The whole card, with what its orders have given back before."),
                1,
            ),
            "per_customer": field(
                _("Per customer, in %(currency)s"), _("In any 30 days, by all rules together."), 1
            ),
            "per_day": field(_("Per day, in %(currency)s"), _("In any 24 hours."), 5),
        }

    def _for_cards(self) -> dict[str, forms.Field]:
        cards = partial(forms.IntegerField, min_value=1)
        return {
            "per_customer": cards(
                label=_("Cards per customer"),
                help_text=_("In any 30 days. This is what ends a mail loop."),
                initial=3,
                max_value=MOST_CARDS_A_CUSTOMER,
            ),
            "per_day": cards(
                label=_("Cards per day"),
                help_text=_("In any 24 hours."),
                initial=100,
                max_value=MOST_CARDS_A_DAY,
            ),
        }


def _validate_ceiling(currency: str, amount: Decimal) -> None:
    if amount <= ZERO:
        raise forms.ValidationError(_("A ceiling must be more than zero."))
    if cause := cause_of(money.exact, amount, currency):
        raise forms.ValidationError(cause)
