from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Team, User
from agent.models import Intent, Rule, Run
from agent.router import rules
from agent.router.lessons import LONGEST_EXAMPLE
from infrastructure.text import one_line
from tickets.models import Message
from tickets.models.teamwork import Priority

FEWEST_EXAMPLES, MOST_EXAMPLES = 3, 500


class TeamIfShared(forms.BaseForm):
    """A one-person desk is not shown the team, which stays as it was."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_teams = User.objects.are_several()
        if not self.has_teams:
            self.fields["team"].widget = forms.HiddenInput()


class IntentForm(TeamIfShared, forms.ModelForm[Intent]):
    examples = forms.CharField(
        label=_("Examples"),
        help_text=_("One message a line, as customers would write it. Ten varied ones work well."),
        required=False,
        widget=forms.Textarea({"rows": 6}),
    )

    class Meta:
        model = Intent
        fields = ["name", "path", "team", "priority"]
        help_texts = {"path": _("With no model connected, the loop's work comes to a person.")}

    def __init__(self, data: Any, instance: Intent) -> None:
        written = instance.examples.filter(inquiry=None) if instance.pk else []
        initial = {"examples": "\n".join(example.text for example in written)}
        super().__init__(data, instance=instance, initial=initial)
        self.fields["team"].empty_label = _("The default team")  # type: ignore[attr-defined]
        if instance.is_built_in:
            del self.fields["name"]
        paths = [path for path in Run.Path if instance.has_workflow or path != Run.Path.WORKFLOW]
        self.fields["path"].choices = [(path, path.label) for path in paths]  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = Intent.objects.exclude(pk=self.instance.pk)
        if name.casefold() in (str(other).casefold() for other in others):
            raise forms.ValidationError(_("There is already an intent with this name."))
        return name

    def clean_examples(self) -> list[str]:
        lines = map(one_line, self.cleaned_data["examples"].splitlines())
        examples = list(dict.fromkeys(filter(None, lines)))
        if len(examples) < FEWEST_EXAMPLES and not self.instance.is_built_in:
            raise forms.ValidationError(_("Give at least %s examples.") % FEWEST_EXAMPLES)
        if len(examples) > MOST_EXAMPLES or any(len(text) > LONGEST_EXAMPLE for text in examples):
            raise forms.ValidationError(
                _("The limit is %(count)s examples of %(length)s characters each.")
                % {"count": MOST_EXAMPLES, "length": LONGEST_EXAMPLE}
            )
        return examples


class RuleForm(TeamIfShared, forms.ModelForm[Rule]):
    class Meta:
        model = Rule
        fields = ["name", "phrases", "senders", "intent", "team", "is_urgent"]
        widgets = {"phrases": forms.Textarea({"rows": 3}), "senders": forms.Textarea({"rows": 2})}
        help_texts = {
            "phrases": _("One a line. Any of them will do, as whole words in any case."),
            "senders": _("One a line: an address, or a domain such as @example.com."),
            "intent": _("Leave it empty to let the classifier decide."),
            "team": _("Leave it empty to let the intent decide."),
        }

    def clean_senders(self) -> str:
        senders: str = self.cleaned_data["senders"]
        for sender in rules.entries(senders):
            if "@" not in sender[:-1] or " " in sender:
                raise forms.ValidationError(_("“%s” is not an address or an @domain.") % sender)
        return senders

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not self.errors and not (data["phrases"] or data["senders"]):
            raise forms.ValidationError(_("Give a phrase or a sender to look for."))
        if not self.errors and not (data["intent"] or data["team"] or data["is_urgent"]):
            raise forms.ValidationError(
                _("Choose an intent, a team or urgency for it to set.")
                if self.has_teams
                else _("Choose an intent or urgency for it to set.")
            )


class CorrectionForm(TeamIfShared, forms.Form):
    intent = forms.ModelChoiceField(Intent.objects.all(), label=_("Intent"), to_field_name="key")
    team = forms.ModelChoiceField(Team.objects.all(), label=_("Team"), empty_label=None)
    priority = forms.ChoiceField(label=_("Urgency"), choices=Priority.choices)
    learn = forms.BooleanField(
        label=_("Give messages like this one the same intent"), required=False, initial=True
    )


class TrialForm(forms.Form):
    message = forms.CharField(
        label=_("Message"), max_length=Message.MAX_LENGTH, widget=forms.Textarea({"rows": 2})
    )
    sender = forms.EmailField(label=_("From (optional)"), required=False)
