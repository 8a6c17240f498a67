"""Everyone who works here and their rights, read once for any number of cards."""

from collections import defaultdict

from django.utils.functional import cached_property

from accounts.models import Ability, Role, User
from agent.high_risk import clearance
from agent.models import Proposal
from agent.rights import approval
from infrastructure.pages import stamp_of
from infrastructure.refusals import cause_of
from tickets.notifications import sending


class Staff:
    @cached_property
    def roles(self) -> dict[int, Role]:
        return {role.pk: role for role in Role.objects.prefetch_related("rights", "ceilings")}

    @cached_property
    def people(self) -> list[User]:
        teams = defaultdict(list)
        for person_id, team_id in User.teams.through.objects.values_list("user", "team"):
            teams[person_id].append(team_id)
        active = User.objects.active().select_related(None)
        people = list(active.order_by("name", "email"))
        for person in people:
            person.role, person.team_ids = self.roles[person.role_id], sorted(teams[person.pk])
        return people

    @cached_property
    def stamp(self) -> str:
        """It changes with anything that bears on who is there to approve what."""
        people = [(p.pk, p.role_id, p.team_ids, p.is_away, p.deputy_id) for p in self.people]
        roles = [
            (r.abilities, r.is_unlimited, sorted(r.limits.items()), r.approvable)
            for r in self.roles.values()
        ]
        return stamp_of(repr([people, roles]))

    def approvers_of(self, proposal: Proposal) -> list[User]:
        actions = proposal.live_actions()
        roles = {
            role
            for role in {person.role for person in self.people}
            if not cause_of(approval.require_role, role, proposal, actions)
        }
        able = [p for p in self.people if p.role in roles and can_see(p, proposal)]
        if clearance.is_high_risk(actions) and len(self.people) > 1:
            return [person for person in able if person.pk != proposal.requester_id]
        return able


def can_see(person: User, proposal: Proposal) -> bool:
    """`Proposal.objects.visible_to`, for a card that is in hand already."""
    if proposal.inquiry:
        return sending.can_see(person, proposal.inquiry)
    if person.can(Ability.ALL_TEAMS) or person.pk == proposal.requester_id:
        return True
    on_order = (action.order_id and not action.grant_id for action in proposal.actions.all())
    return not proposal.run_id and any(on_order)


def present_owner(proposal: Proposal) -> User | None:
    """Its inquiry's owner, if they are there to take on a to-do."""
    owner = proposal.inquiry.owner if proposal.inquiry else None
    return owner if owner and owner.is_active and not owner.is_away else None
