from typing import Any

from django import forms
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from agent.evaluation import control, library
from agent.evaluation.format import Case
from agent.evaluation.pages.labels import KINDS, LANGUAGES


class CasesForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind"), choices=[("", _("Every kind")), *KINDS.items()], required=False
    )
    language = forms.ChoiceField(
        label=_("Language"), choices=[("", _("Every language")), *LANGUAGES.items()], required=False
    )
    names = forms.CharField(
        label=_("Only these cases"),
        help_text=mark_safe(  # noqa: S308 - fixed text
            _(
                "Their names, with commas between. * stands for any "
                "letters, as in <code>*refund*</code>."
            )
        ),
        max_length=200_000,
        required=False,
    )

    def cases(self) -> dict[str, Case]:
        chosen = self.cleaned_data
        names = [name.strip() for name in chosen["names"].replace("，", ",").split(",")]
        return library.pick(
            library.load(), [*filter(None, names)], chosen["kind"], chosen["language"]
        )


class StartForm(CasesForm):
    note = forms.CharField(
        label=_("What changed"),
        help_text=_("Optional. It helps you find this evaluation later."),
        max_length=200,
        required=False,
    )
    repeats = forms.IntegerField(
        label=_("Repeats"),
        help_text=_("A case passes only if every attempt does."),
        min_value=1,
        max_value=control.MOST_REPEATS,
        initial=1,
    )
    most_cost = forms.DecimalField(
        label=_("Spending cap, in US dollars"),
        help_text=_("By the prices in the model's settings."),
        min_value=0,
        max_value=control.MOST_COST,
        decimal_places=4,
        initial=control.USUAL_COST,
    )
    most_tokens = forms.IntegerField(
        label=_("Token cap"),
        help_text=_("This holds even where no prices are set."),
        min_value=0,
        max_value=control.MOST_TOKENS,
        initial=control.USUAL_TOKENS,
    )
    model = forms.CharField(
        label=_("Another model"),
        help_text=_("Optional. One of the same service, for this evaluation alone."),
        max_length=100,
        required=False,
    )

    def options(self) -> dict[str, Any]:
        return {k: v for k, v in self.cleaned_data.items() if k not in CasesForm.base_fields}
