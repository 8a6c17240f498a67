"""How the assistant's cards ended: intents, tools and outcomes, and nothing else."""

from collections import Counter

from django.db import transaction
from django.db.models import QuerySet

from accounts import audit
from accounts.models import Ability, AuditEntry, User
from agent.models import Case, Proposal, Step
from agent.router.intents import OTHER
from infrastructure.prepared import Argument, prepared

Outcome = Case.Outcome
LATEST, FEWEST, MOST_LINES = 100, 3, 3
ENDINGS = {
    Outcome.APPROVED: "approved unchanged",
    Outcome.AUTOPILOT: "approved by autopilot, unseen by staff",
    Outcome.EDITED: "approved after an edit",
    Outcome.REJECTED: "rejected",
    Outcome.FAILED: "failed",
}


def remember(proposal: Proposal) -> None:
    """Call in the transaction that ends the card. One that nobody judged teaches nothing."""
    if proposal.run_id and proposal.inquiry_id and (outcome := _outcome_of(proposal)):
        Case.objects.create(
            proposal=proposal,
            intents=_key(intents_of(proposal)),
            tools=_key([action.tool for action in proposal.live_actions()]),
            outcome=outcome,
        )


def summary(intents: list[str]) -> list[str]:
    """The commonest endings of the latest cases with these intents."""
    endings = Counter(_latest_endings(_key(intents)))
    if endings.total() < FEWEST:
        return []
    parts = (
        f"{count} {ENDINGS[Outcome(outcome)]}: {tools.replace(' ', ' + ') or 'a reply alone'}"
        for (outcome, tools), count in endings.most_common(MOST_LINES)
    )
    return [f"Of {endings.total()} similar cases, {'; '.join(parts)}"]


@prepared
def _latest_endings(intents: Argument) -> QuerySet[Case, tuple[str, str]]:
    latest = Case.objects.filter(intents=intents).order_by("-pk")[:LATEST]
    return latest.values_list("outcome", "tools")


def intents_of(proposal: Proposal) -> list[str]:
    """A second try is not routed again, so it goes by its inquiry."""
    routes = Step.objects.filter(run=proposal.run_id, kind=Step.Kind.ROUTE)
    routed: list[str] = next((step.answered["intents"] for step in routes[:1]), [])
    return routed or [proposal.inquiry.intent if proposal.inquiry else ""]


def forget(actor: User, case: Case | None = None) -> None:
    """One case, or all of them."""
    audit.require(actor, Ability.TEACH)
    with transaction.atomic():
        count, _kinds = (Case.objects.filter(pk=case.pk) if case else Case.objects.all()).delete()
        audit.record(actor, "case.deleted", case, count=count)


def _key(names: list[str]) -> str:
    return " ".join(sorted(set(names) - {"", OTHER}))


def _outcome_of(proposal: Proposal) -> Outcome | None:
    match proposal.status:
        case Proposal.Status.REJECTED:
            return Outcome.REJECTED
        case Proposal.Status.FAILED:
            return Outcome.FAILED
        case Proposal.Status.EXECUTED if proposal.autopilot_rule_id:
            return Outcome.AUTOPILOT
        case Proposal.Status.EXECUTED:
            edits = AuditEntry.objects.filter(run_id=proposal.run_id, event="proposal.edited")
            is_edited = any(e.facts["reply"] or e.facts["actions"] for e in edits)
            return Outcome.EDITED if is_edited else Outcome.APPROVED
    return None
