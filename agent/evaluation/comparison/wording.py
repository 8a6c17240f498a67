"""Settings in the words of their own pages. An evaluation keeps them by their codes."""

from collections.abc import Mapping
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from agent.loop.settings import BY_INTENT, SettingsForm
from agent.models import Intent, Run
from tickets.models import Order
from tickets.orders.policy import STATUS_FIELDS, PolicyForm


class Wording:
    @cached_property
    def intents(self) -> dict[str, str]:
        return {intent.key: str(intent) for intent in Intent.objects.all()}

    @cached_property
    def _labels(self) -> dict[str, Any]:
        fields = PolicyForm().fields | SettingsForm().fields
        return {name: field.label for name, field in fields.items()} | {
            "model": _("Main model"),
            "small_model": _("Small model"),
            "intents": _("Intents"),
            "rules": _("Rules"),
            "examples": _("Examples"),
            "lessons": _("Lessons"),
            "articles": _("Articles"),
            "tools": _("Tools"),
        }

    def label(self, name: str) -> str:
        """Empty for what goes by its own name, such as a prompt's file."""
        return str(self._labels.get(name, ""))

    def value(self, name: str, value: Any) -> str:
        """Of a setting, or of one line of it."""
        if isinstance(value, list):
            return ", ".join(self.value(name, each) for each in value) or "—"
        text = "—" if value is None else str(value)
        if name in ("intents", "rules"):
            start, arrow, end = text.rpartition(" → ")
            if name == "intents":
                return _named(self.intents, start) + arrow + _named(dict(Run.Path.choices), end)
            return start + arrow + _named(self.intents, end)
        if name in STATUS_FIELDS:
            return _named(dict(Order.Status.choices), text)
        if name in BY_INTENT:
            return _named(self.intents, text)
        return _named({"True": _("Yes"), "False": _("No")}, text)


def _named(names: Mapping[str, Any], key: str) -> str:
    return str(names.get(key, key))
