"""What the assistant's audit entries are about, and the facts that they hold."""

from collections.abc import Collection, Mapping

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
)


def _tools(names: Collection[str]) -> Mapping[str, Text]:
    return TOOLS.labels(names)


def _rights(codes: Collection[str]) -> Mapping[str, Text]:
    tools = _tools(
        [code.partition(":")[2] for code in codes if code.startswith(("ask:", "approve:"))]
    )
    return {code: _right(code, tools) for code in codes}


def _right(code: str, tools: Mapping[str, Text]) -> Text:
    """One of `Rights.listed`."""
    match code.split(":"):
        case ["ask", tool]:
            return gettext("ask for “%(tool)s”") % {"tool": tools[tool]}
        case ["approve", tool]:
            return gettext("approve “%(tool)s”") % {"tool": tools[tool]}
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
        "tool": Fact(words=_tools),
        "tools": Fact(_("Tools"), words=_tools),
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
        "gained": Fact(_("Gained"), words=_rights),
        "lost": Fact(_("Lost"), words=_rights),
        "ability": Fact(_("Missing right"), word=labels_of(Ability)),
        "trigger": Fact(_("Cause"), word=labels_of(Run.Trigger)),
        "run.reason": Fact(_("Cause"), word=labels_of(Run.Stop)),
        "inquiry.intent": Fact(_("Intent")),
        "grant.currency": Fact(_("Currency")),
    }
)
