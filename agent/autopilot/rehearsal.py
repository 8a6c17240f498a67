"""What a rule would have done last month, beside what people really decided."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils import timezone

from accounts.models import User
from agent.autopilot import bars, ceilings, evidence
from agent.autopilot.ceilings import DAY, MONTH, Use
from agent.autopilot.evidence import Verdict
from agent.models import AutopilotRule, Proposal
from agent.models.autopilot import Stance
from infrastructure.money import ZERO

MOST_CARDS = 5000


@dataclass
class Rehearsal:
    is_cut: bool
    approved: list[Any] = field(default_factory=list)
    """Cards, each with its `verdict`."""
    left: Counter[Stance] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return len(self.approved) + self.left.total()

    @property
    def amount(self) -> Decimal:
        return sum((card.amount for card in self.approved), ZERO)

    @property
    def verdicts(self) -> list[tuple[Verdict, int]]:
        return Counter(Verdict(card.verdict) for card in self.approved).most_common()

    @property
    def reasons(self) -> list[tuple[Stance, int]]:
        return self.left.most_common()

    @property
    def mistakes(self) -> list[tuple[Proposal, Verdict]]:
        """What it would have approved, and people did not."""
        wrong = (card for card in reversed(self.approved) if card.verdict in evidence.AGAINST)
        return [(card, Verdict(card.verdict)) for card in wrong]

    @property
    def mistaken_amount(self) -> Decimal:
        return sum((card.amount for card, _verdict in self.mistakes), ZERO)


def rehearse(actor: User, rule: AutopilotRule) -> Rehearsal:
    """It draws no sample, since any of these cards might have gone unseen."""
    since = timezone.now() - MONTH
    month = Proposal.objects.visible_to(actor).filter(kind=rule.kind, created_at__gt=since)
    rows = evidence.with_verdicts(bars.with_facts(month)).order_by("-created_at", "-pk")
    found = list(rows[: MOST_CARDS + 1])
    cards, result = found[:MOST_CARDS][::-1], Rehearsal(is_cut=len(found) > MOST_CARDS)
    barred = bars.as_proposed(cards)
    theirs: dict[int, list[Use]] = defaultdict(list)
    for use in ceilings.uses(Proposal.objects.exclude(kind=rule.kind), since - MONTH):
        theirs[use.customer].append(use)
    ours: deque[Use] = deque()
    for card in cards:
        use = Use(card.created_at, card.kind, card.inquiry.customer_id, card.amount)
        while ours and ours[0].at <= use.at - DAY:
            ours.popleft()
        before = (each for each in theirs[use.customer] if each.at <= use.at)
        if why := barred[card.pk] or ceilings.exceeded(rule, use, card.stake, before, ours):
            result.left[why] += 1
        else:
            result.approved.append(card)
            theirs[use.customer].append(use)
            ours.append(use)
    return result
