"""What can be done to the inquiry on the page, or to those that are ticked in the inbox."""

from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from accounts.models import Team, User
from infrastructure.forms import RowsField
from tickets.inquiries import conversation
from tickets.models import Inquiry
from tickets.models.queues import Tag
from tickets.models.teamwork import Priority
from tickets.queues import assignment, batches, labels, snoozing
from tickets.queues.fields import PersonField, SeenField, TagsField


class ActionForm(forms.Form):
    title: ClassVar[Any] = ""
    """Of its dialog. An action without one is a plain button."""
    guarded: ClassVar[tuple[str, ...]] = ()
    done: ClassVar[Any]
    template = "forms/dialog.html"

    inquiry = SeenField(label=_("Inquiries"))

    def prepare(self, inquiries: Any) -> None:
        """Fit the choices to these inquiries."""

    def change(self, actor: User, inquiry: Inquiry) -> None:
        raise NotImplementedError


class Close(ActionForm):
    status, guarded = Inquiry.Status.CLOSED, batches.STATUS
    done = ngettext_lazy("%(count)s inquiry closed.", "%(count)s inquiries closed.", "count")

    def change(self, actor: User, inquiry: Inquiry) -> None:
        if inquiry.status != self.status:
            conversation.set_status(actor, inquiry, self.status)


class Reopen(Close):
    status = Inquiry.Status.OPEN
    done = ngettext_lazy("%(count)s inquiry reopened.", "%(count)s inquiries reopened.", "count")


class MarkAsSpam(Close):
    status = Inquiry.Status.SPAM
    done = ngettext_lazy(
        "%(count)s inquiry marked as spam.", "%(count)s inquiries marked as spam.", "count"
    )


class Snooze(ActionForm):
    title, guarded = _("Snooze"), batches.STATUS
    done = ngettext_lazy("%(count)s inquiry snoozed.", "%(count)s inquiries snoozed.", "count")
    template = "inquiries/_snooze.html"

    preset = forms.ChoiceField(choices=snoozing.Preset, required=False)
    until = forms.DateTimeField(
        label=_("Or until"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text=_("In your own time zone. A message from the customer ends a snooze early."),
    )

    def presets(self) -> list[tuple[snoozing.Preset, Any]]:
        return [(preset, preset.moment()) for preset in snoozing.Preset]

    def clean_until(self) -> Any:
        preset, now = self.cleaned_data.get("preset"), timezone.now()
        until = snoozing.Preset(preset).moment() if preset else self.cleaned_data["until"]
        if not until or not now < until < now + snoozing.LONGEST:
            raise ValidationError(_("Choose a time in the future, within a year."))
        return until

    def change(self, actor: User, inquiry: Inquiry) -> None:
        snoozing.snooze(actor, inquiry, self.cleaned_data["until"])


class Take(ActionForm):
    guarded = ("owner", "team")
    done = ngettext_lazy(
        "%(count)s inquiry assigned to you.", "%(count)s inquiries assigned to you.", "count"
    )

    def change(self, actor: User, inquiry: Inquiry) -> None:
        assignment.assign(actor, inquiry, actor)


class Assign(ActionForm):
    title, guarded = _("Assign"), ("owner", "team")
    done = ngettext_lazy(
        "Owner set for %(count)s inquiry.", "Owner set for %(count)s inquiries.", "count"
    )

    owner = PersonField(
        User.objects.active().order_by("name", "email"),
        label=_("Owner"),
        empty_label=_("Nobody"),
        required=False,
        help_text=_("An owner sees the inquiry even if they are not in its team."),
    )

    def prepare(self, inquiries: Any) -> None:
        self.initial["owner"] = inquiries[0].owner_id

    def change(self, actor: User, inquiry: Inquiry) -> None:
        assignment.assign(actor, inquiry, self.cleaned_data["owner"])


class Move(ActionForm):
    title, guarded = _("Move to a team"), ("owner", "team")
    done = ngettext_lazy("%(count)s inquiry moved.", "%(count)s inquiries moved.", "count")

    team = forms.ModelChoiceField(
        Team.objects.all(),
        label=_("Team"),
        empty_label=None,
        help_text=_("The owner stays only if they are in that team."),
    )

    def prepare(self, inquiries: Any) -> None:
        self.initial["team"] = inquiries[0].team_id

    def change(self, actor: User, inquiry: Inquiry) -> None:
        assignment.move(actor, inquiry, self.cleaned_data["team"])


class Prioritise(ActionForm):
    guarded = ("priority",)
    done = ngettext_lazy(
        "Priority set for %(count)s inquiry.", "Priority set for %(count)s inquiries.", "count"
    )

    priority = forms.ChoiceField(label=_("Priority"), choices=Priority)

    def change(self, actor: User, inquiry: Inquiry) -> None:
        labels.prioritise(actor, inquiry, self.cleaned_data["priority"])


class Retag(ActionForm):
    title = _("Tags")
    done = ngettext_lazy(
        "Tags saved for %(count)s inquiry.", "Tags saved for %(count)s inquiries.", "count"
    )
    template = "inquiries/_tags.html"

    add = TagsField(
        label=_("Add"),
        required=False,
        help_text=_("Separate tags with commas."),
        widget=forms.TextInput({"list": "known-tags", "autocomplete": "off"}),
    )
    remove = RowsField(Tag.objects.all(), label=_("Remove"), required=False)

    def prepare(self, inquiries: Any) -> None:
        # Only what is offered narrows: removing a tag that has just gone is no mistake.
        held = Tag.objects.filter(inquiries__in=inquiries).distinct()
        self.fields["remove"].widget.choices = list(held.values_list("pk", "name"))

    def known_tags(self) -> Any:
        return Tag.objects.all()[:500]

    def change(self, actor: User, inquiry: Inquiry) -> None:
        labels.tag(actor, inquiry, self.cleaned_data["add"], self.cleaned_data["remove"])


ACTIONS: dict[str, type[ActionForm]] = {
    "close": Close,
    "reopen": Reopen,
    "spam": MarkAsSpam,
    "snooze": Snooze,
    "take": Take,
    "assign": Assign,
    "move": Move,
    "prioritise": Prioritise,
    "tag": Retag,
}
