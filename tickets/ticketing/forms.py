import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

from django import forms
from django.utils.translation import get_language_info
from django.utils.translation import gettext_lazy as _

from accounts.models import Team, User
from infrastructure.text import fold, one_line
from tickets.models import Ticket
from tickets.models.teamwork import Priority
from tickets.queues.fields import PersonField
from tickets.ticketing import editing

MOST_LINKED = 500


def _prose(rows: int, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(max_length=Ticket.MAX_LENGTH, widget=widget, **options)


class TicketForm(forms.Form):
    template_name = "tickets/_form.html"

    title = forms.CharField(label=_("Title"), max_length=200)
    description = _prose(4, label=_("Description"))
    kind = forms.ChoiceField(label=_("Kind"), choices=Ticket.Kind.choices)
    priority = forms.ChoiceField(label=_("Priority"), choices=Priority.choices)
    owner = PersonField(
        User.objects.active().order_by("name", "email"),
        label=_("Owner"),
        required=False,
        empty_label=_("Nobody"),
    )
    team = forms.ModelChoiceField(Team.objects.all(), label=_("Team"), empty_label=None)
    public_title = forms.CharField(
        label=_("What customers are told"),
        max_length=200,
        required=False,
        help_text=_(
            "Optional. It makes this a known problem: the assistant may then add other "
            "customers' reports to it, and tell them this title and nothing else."
        ),
    )

    def __init__(self, data: Any, initial: Mapping[str, Any]) -> None:
        super().__init__(data, initial=dict(initial), auto_id="ticket-%s")
        if not User.objects.are_several():
            for name in ("owner", "team"):
                self.fields[name].widget = forms.HiddenInput()

    def clean_title(self) -> str:
        return one_line(self.cleaned_data["title"])


class _JSONField(forms.JSONField):
    """Django's own lets a very long number or deep nesting crash the page."""

    def to_python(self, value: Any) -> Any:
        try:
            return super().to_python(value)
        except (ValueError, RecursionError):
            raise forms.ValidationError(self.error_messages["invalid"], "invalid") from None

    def bound_data(self, data: Any, initial: Any) -> Any:
        try:
            return super().bound_data(data, initial)
        except (ValueError, RecursionError):
            return None


class SeenForm(forms.Form):
    seen = _JSONField(widget=forms.HiddenInput)

    def clean_seen(self) -> dict[str, str]:
        seen = self.cleaned_data["seen"]
        if not isinstance(seen, dict):
            raise forms.ValidationError(_("This page is out of date. Please reload it."))
        return seen


class EditForm(SeenForm, TicketForm):
    def __init__(self, data: Any, ticket: Ticket) -> None:
        initial = {name: getattr(ticket, name) for name in TicketForm.base_fields}
        super().__init__(data, initial | {"seen": editing.as_seen(ticket, initial)})
        # A resolved ticket keeps an owner who has left, and editing it must not drop them.
        people = User.objects.active() | User.objects.filter(pk=ticket.owner_id or 0)
        cast(PersonField, self.fields["owner"]).queryset = people.order_by("name", "email")

    def show(self, clash: editing.Clash, ticket: Ticket) -> None:
        """Keep what was typed beside the colleague's values. A second save replaces those."""
        seen = self.cleaned_data["seen"] | editing.as_seen(ticket, clash.names)
        self.data = {**dict(self.data.items()), "seen": json.dumps(seen)}
        self.add_error(None, clash.cause)
        for name in clash.names:
            value = getattr(ticket, f"get_{name}_display", lambda n=name: getattr(ticket, n))()
            hint = _("It is now “%(value)s”. Save again to replace that with yours.")
            self.add_error(name, hint % {"value": value or "—"})


class UpdateForm(forms.Form):
    comment = _prose(3, label=_("Comment"), required=False)
    status = forms.ChoiceField(label=_("Status"), choices=Ticket.Status.choices, required=False)
    seen = forms.ChoiceField(label=_("Status"), choices=Ticket.Status.choices, required=False)


class InquiriesForm(forms.Form):
    numbers = _prose(2, label=_("Inquiry numbers"), help_text=_("For example: #12, 15, 340"))

    def clean_numbers(self) -> set[int]:
        parts = re.findall(r"[^\s,;、#]+", fold(self.cleaned_data["numbers"]))
        for part in parts or [self.cleaned_data["numbers"]]:
            if not re.fullmatch("[0-9]{1,18}", part):
                cause = _("“%(text)s” is not an inquiry's number.")
                raise forms.ValidationError(cause % {"text": part[:40]})
        if len(parts) > MOST_LINKED:
            cause = _("Link at most %(limit)s at a time.")
            raise forms.ValidationError(cause % {"limit": MOST_LINKED})
        return set(map(int, parts))


class AnnouncementForm(forms.Form):
    """A text for each language among the recipients."""

    def __init__(self, data: Any, languages: Iterable[str]) -> None:
        super().__init__(data)
        for code in sorted(languages):
            self.fields[code] = _prose(6, label=_name_of_language(code))


def _name_of_language(code: str) -> str:
    try:
        return str(get_language_info("zh-hans" if code == "zh" else code)["name_translated"])
    except KeyError:
        return code
