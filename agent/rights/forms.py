from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.forms import PEOPLES_ROLES
from accounts.models import Ability, Role
from accounts.roles import Rights
from agent.rights import currencies
from agent.tools import TOOLS, Tier
from infrastructure import money
from infrastructure.pages import stamp_of
from infrastructure.refusals import Refusal

Cell = forms.BoundField | None


class RightsForm(forms.Form):
    """The whole matrix. A right that a role can never have has no field."""

    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        roles = Role.objects.prefetch_related("rights", "ceilings")
        self.roles = {role: Rights.of(role) for role in roles}
        self.tools = TOOLS.all()
        self.currencies = currencies.in_use()
        self.initial["seen"] = stamp_of(repr([rights.listed() for rights in self.roles.values()]))
        for role, rights in self.roles.items():
            self._add_fields(role, rights)

    def clean(self) -> None:
        if self.cleaned_data.get("seen") != self.initial["seen"]:
            raise forms.ValidationError(
                _("Someone else has changed the roles since you opened this page. Reload it first.")
            )
        for role in self.roles:
            for currency, amount in self._ceilings(role).items():
                try:
                    money.exact(amount, currency)
                except Refusal as refusal:
                    self.add_error(f"{role.key}-ceiling-{currency}", refusal.cause)

    def wanted(self) -> dict[Role, Rights]:
        """A tool that is off has no row, and keeps its rights."""
        return {
            role: Rights(
                abilities=self._ticked(role, "ability"),
                ask=self._ticked(role, "ask") | (had.ask - set(self.tools)),
                approve=self._ticked(role, "approve") | (had.approve - set(self.tools)),
                is_unlimited=bool(self._ticked(role, "limit")),
                ceilings=self._ceilings(role),
            )
            for role, had in self.roles.items()
        }

    def tool_rows(self) -> Iterator[dict[str, Any]]:
        order = [Tier.BUSINESS, Tier.HIGH_RISK, Tier.READ]
        for tool in sorted(self.tools.values(), key=lambda tool: order.index(tool.tier)):
            cells = zip(self._row("ask", tool.name), self._row("approve", tool.name), strict=True)
            yield {"tool": tool, "tier": tool.tier, "cells": list(cells)}

    def limit_rows(self) -> Iterator[tuple[str, list[Cell]]]:
        yield _("Unlimited, in every currency"), self._row("limit", "none")
        for currency in self.currencies:
            yield _("Ceiling in %s") % currency, self._row("ceiling", currency)

    def ability_rows(self) -> list[tuple[str, list[Cell]]]:
        return [(str(ability.label), self._row("ability", ability)) for ability in Ability]

    def _add_fields(self, role: Role, rights: Rights) -> None:
        def box(name: str, label: str, is_on: bool) -> None:
            widget = forms.CheckboxInput({"aria-label": f"{role}: {label}"})
            field = forms.BooleanField(required=False, initial=is_on, widget=widget)
            self.fields[f"{role.key}-{name}"] = field

        for tool in self.tools.values():
            if tool.tier != Tier.HIGH_RISK:
                box(f"ask-{tool.name}", _("ask for %s") % tool.label, tool.name in rights.ask)
            if tool.tier != Tier.READ and not role.is_assistant:
                label = _("approve %s") % tool.label
                box(f"approve-{tool.name}", label, tool.name in rights.approve)
        if role.is_assistant:
            return
        for ability in Ability:
            box(f"ability-{ability}", str(ability.label), ability in rights.abilities)
        box("limit-none", _("unlimited"), rights.is_unlimited)
        for code in self.currencies:
            ceiling = rights.ceilings.get(code)
            label = _("%(role)s: ceiling in %(currency)s") % {"role": role, "currency": code}
            self.fields[f"{role.key}-ceiling-{code}"] = forms.DecimalField(
                required=False,
                initial=None if ceiling is None else money.rounded(ceiling, code),
                widget=forms.NumberInput({"aria-label": label, "placeholder": _("none")}),
            )

    def _row(self, kind: str, name: str) -> list[Cell]:
        names = (f"{role.key}-{kind}-{name}" for role in self.roles)
        return [self[name] if name in self.fields else None for name in names]

    def _values(self, role: Role, kind: str) -> dict[str, Any]:
        prefix, data = f"{role.key}-{kind}-", self.cleaned_data.items()
        return {name.removeprefix(prefix): v for name, v in data if v and name.startswith(prefix)}

    def _ticked(self, role: Role, kind: str) -> frozenset[str]:
        return frozenset(self._values(role, kind))

    def _ceilings(self, role: Role) -> dict[str, Decimal]:
        return self._values(role, "ceiling")


class RoleNameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=50)


class NewRoleForm(RoleNameForm):
    like = forms.ModelChoiceField(
        PEOPLES_ROLES, label=gettext_lazy("Start with the rights of"), empty_label=None
    )


class RemoveRoleForm(forms.Form):
    def __init__(self, data: Any, role: Role) -> None:
        super().__init__(data)
        self.fields["successor"] = forms.ModelChoiceField(
            PEOPLES_ROLES.exclude(pk=role.pk), label=_("Whoever has it becomes"), empty_label=None
        )
