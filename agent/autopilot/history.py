"""Autopilot in the audit log."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from agent.models import AutopilotRule
from agent.models.autopilot import Stance
from tickets.history import vocabulary
from tickets.history.vocabulary import Fact, Kind, labels_of

vocabulary.TOPICS["autopilot"] = _("Autopilot")

vocabulary.add_kinds(
    Kind(
        AutopilotRule,
        _("autopilot rule #%(id)s"),
        _("an autopilot rule"),
        url=lambda rule: reverse("autopilot"),
    )
)

vocabulary.FACTS |= {
    "autopilot_rule": Fact(_("Under"), refers_to="autopilotrule"),
    "turned_on_by": Fact(_("Turned on by"), refers_to="user"),
    "stance": Fact(_("Cause"), word=labels_of(Stance)),
    "autopilot.ending": Fact(_("Cause"), word=labels_of(AutopilotRule.Ending)),
    "autopilot.intents": Fact(_("Intent")),
    "autopilot.currency": Fact(_("Currency")),
    "autopilot.per_action": Fact(_("Per action")),
    "autopilot.per_customer": Fact(_("Per customer")),
    "autopilot.per_day": Fact(_("Per day")),
    "autopilot.sample_percent": Fact(_("Sample, in percent")),
}

vocabulary.SENTENCES |= {
    "autopilot.turned_on": _("%(actor)s turned on %(subject)s."),
    "autopilot.turned_off": _("%(actor)s turned off %(subject)s."),
    "autopilot.suspended": _("The desk suspended %(subject)s."),
    "proposal.approved+autopilot_rule": _(
        "Autopilot approved %(subject)s under %(autopilot_rule)s, which %(turned_on_by)s turned on."
    ),
    "proposal.refused+autopilot_rule": _("Autopilot was not allowed to approve %(subject)s."),
    "proposal.sampled": _("Autopilot sent %(subject)s to people as a random sample."),
    "proposal.left_to_people": _("Autopilot left %(subject)s to people."),
    "action.allowed+autopilot_rule": _(
        "The rule and the rights of %(turned_on_by)s were checked again for “%(tool)s” on "
        "%(subject)s."
    ),
}
