"""What the assistant's audit entries are about, and the facts that they hold."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability
from agent.models import (
    Alert,
    AssistantSettings,
    Case,
    CustomTool,
    Example,
    Grant,
    Intent,
    Lesson,
    Proposal,
    Provider,
    Rule,
    Run,
    Schedule,
)
from agent.models.approvals import ApprovalSettings
from agent.models.tools import Audience
from agent.tools import TOOLS, Tier
from tickets.history.things import moment
from tickets.history.vocabulary import (
    FACTS,
    Fact,
    Kind,
    Text,
    add_kinds,
    add_settings,
    labels_of,
    plain,
)


def _tool(name: str) -> Text:
    return TOOLS.built_in[name].label if name in TOOLS.built_in else plain(name)


def _right(code: str) -> Text:
    """One of `Rights.listed`."""
    match code.split(":"):
        case ["ask", tool]:
            return gettext("ask for “%(tool)s”") % {"tool": _tool(tool)}
        case ["approve", tool]:
            return gettext("approve “%(tool)s”") % {"tool": _tool(tool)}
        case ["ceiling", currency, amount]:
            terms = {"amount": amount, "currency": currency}
            return gettext("a ceiling of %(amount)s %(currency)s") % terms
        case ["unlimited"]:
            return gettext("no ceiling")
    return labels_of(Ability)(code)


add_kinds(
    Kind(Proposal, _("card #%(id)s"), _("a card"), Proposal.objects.visible_to, label=_("Card")),
    Kind(Run, _("run #%(id)s"), _("a run"), Run.objects.visible_to, label=_("Run")),
    Kind(Grant, _("grant #%(id)s"), _("a grant")),
    Kind(Alert, _("alert #%(id)s"), _("an alert")),
    Kind(Schedule, _("the schedule “%(name)s”"), _("a schedule")),
    Kind(CustomTool, _("the tool “%(name)s”"), _("a tool")),
    Kind(Intent, _("the intent “%(name)s”"), _("an intent")),
)
add_settings(ApprovalSettings, AssistantSettings, Case, Example, Lesson, Provider, Rule)

FACTS.update(
    {
        "tool": Fact(word=_tool),
        "tools": Fact(_("Tools"), word=_tool),
        "custom_tool.tier": Fact(_("Tier"), word=labels_of(Tier)),
        "custom_tool.scope": Fact(_("Scope"), word=labels_of(Audience)),
        "custom_tool.is_on": Fact(_("On")),
        "amount": Fact(_("Amount")),
        "version": Fact(_("Version")),
        "renews": Fact(refers_to="proposal"),
        "level": Fact(_("Risk")),
        "passed": Fact(_("Passed")),
        "holder": Fact(refers_to="user"),
        "ceiling": Fact(_("Ceiling")),
        "uses": Fact(_("Uses")),
        "expires_at": Fact(_("Until"), word=moment),
        "gained": Fact(_("Gained"), word=_right),
        "lost": Fact(_("Lost"), word=_right),
        "ability": Fact(_("Missing right"), word=labels_of(Ability)),
        "trigger": Fact(_("Cause"), word=labels_of(Run.Trigger)),
        "run.reason": Fact(_("Cause"), word=labels_of(Run.Stop)),
        "inquiry.intent": Fact(_("Intent")),
        "grant.currency": Fact(_("Currency")),
    }
)
