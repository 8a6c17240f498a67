"""Each kind of card with its evidence and its latest rule, in a fixed number of queries."""

from dataclasses import dataclass
from decimal import Decimal
from math import floor

from django.db.models import Max
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.autopilot import evidence
from agent.autopilot.evidence import Evidence
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.models import AutopilotRule, Intent, Proposal, Run
from agent.tools import TOOLS
from infrastructure.money import Money


@dataclass(frozen=True)
class Standing:
    kind: Kind
    intents: list[str]
    tools: list[str]
    evidence: Evidence
    rule: AutopilotRule | None

    @property
    def is_on(self) -> bool:
        return self.rule is not None and self.rule.ended_at is None

    @property
    def may_start(self) -> bool:
        return self.kind == STATUS_REPLY or self.evidence.is_earned

    @property
    def path(self) -> str:
        return str(dict(Run.Path.choices).get(self.kind.path, ""))

    @property
    def band(self) -> str:
        kind = self.kind
        if not kind.currency:
            return ""
        low, top = (Money(Decimal(end), kind.currency) for end in (kind.floor, kind.band))
        text = _("Above %(low)s, up to %(top)s") if low else _("Up to %(top)s")
        return text % {"low": low, "top": top}

    @property
    def bound_percent(self) -> float:
        """Rounded down, so that a kind never seems to have reached a bar that it has not."""
        return floor(self.evidence.bound * 1000) / 10


def standings(actor: User) -> list[Standing]:
    """Rules that are on come first, then what could be, then the most often judged."""
    audit.require(actor, Ability.OVERSEE)
    found = evidence.by_kind(Proposal.objects.visible_to(actor))
    newest = AutopilotRule.objects.values("kind").annotate(newest=Max("pk")).values("newest")
    latest = AutopilotRule.objects.filter(pk__in=newest).select_related("turned_on_by")
    rules = {rule.kind: rule for rule in latest}
    kinds = [Kind.read(key) for key in sorted({STATUS_REPLY.key, *found, *rules})]
    intents = {intent.key: str(intent) for intent in Intent.objects.all()}
    tools = TOOLS.labels({tool for kind in kinds for tool in kind.tools})
    rows = [
        Standing(
            kind,
            [intents.get(key, key) for key in kind.intents],
            [str(tools[name]) for name in kind.tools],
            found.get(kind.key, Evidence()),
            rules.get(kind.key),
        )
        for kind in kinds
    ]
    return sorted(rows, key=lambda row: (not row.is_on, not row.may_start, -row.evidence.judged))
