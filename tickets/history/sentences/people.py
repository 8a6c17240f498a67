"""What happens to people, their rights and the desk's settings."""

from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary

vocabulary.TOPICS |= {
    "access": _("Refused access"),
    "sign_in": _("Refused sign-ins"),
    "user": _("People"),
    "two_factor": _("Two-factor sign-in"),
    "openid": _("OpenID Connect"),
    "api_key": _("API keys"),
    "role": _("Roles"),
    "team": _("Teams"),
    "audit": _("Audit log"),
    "desk": _("Desk settings"),
    "policy": _("Order policy"),
    "targets": _("Target settings"),
}

vocabulary.SENTENCES |= {
    "access.refused": _("%(actor)s was refused access."),
    "sign_in.refused": _("A sign-in as %(subject)s was refused."),
    "user.created": _("%(actor)s added %(subject)s to the desk."),
    "user.invited": _("%(actor)s invited %(subject)s."),
    "user.changed": _("%(actor)s changed the role or teams of %(subject)s."),
    "user.profile_changed": _("%(actor)s changed the profile of %(subject)s."),
    "user.deactivated": _("%(actor)s deactivated %(subject)s."),
    "user.reactivated": _("%(actor)s reactivated %(subject)s."),
    "user.work_handed_over": _("%(actor)s handed over the work of %(subject)s."),
    "user.signed_in": _("%(actor)s signed in."),
    "user.sessions_ended": _("%(actor)s ended sessions of %(subject)s."),
    "user.password_changed": _("%(actor)s changed their password."),
    "user.password_link_made": _("%(actor)s made a link for setting the password of %(subject)s."),
    "two_factor.turned_on": _("%(actor)s turned on two-factor sign-in."),
    "two_factor.turned_off": _("%(actor)s turned off two-factor sign-in."),
    "two_factor.codes_replaced": _("%(actor)s replaced their recovery codes."),
    "two_factor.reset": _("%(actor)s reset the two-factor sign-in of %(subject)s."),
    "openid.saved": _("%(actor)s saved the settings for OpenID Connect."),
    "openid.removed": _("%(actor)s turned off OpenID Connect."),
    "api_key.issued": _("%(actor)s issued %(subject)s to %(user)s."),
    "api_key.revoked": _("%(actor)s revoked %(subject)s."),
    "role.created": _("%(actor)s created %(subject)s."),
    "role.changed": _("%(actor)s changed the rights of %(subject)s."),
    "role.renamed": _("%(actor)s renamed %(subject)s."),
    "role.removed": _("%(actor)s removed a role."),
    "role.two_factor_set": _("%(actor)s changed whether %(subject)s needs two-factor sign-in."),
    "role.two_factor_set:True": _("%(actor)s required two-factor sign-in of %(subject)s."),
    "team.created": _("%(actor)s created %(subject)s."),
    "team.changed": _("%(actor)s changed %(subject)s."),
    "team.deleted": _("%(actor)s deleted a team."),
    "audit.exported": _("%(actor)s exported the audit log."),
    "desk.named": _("%(actor)s set the name and currency of the desk."),
    "desk.rekeyed": _("%(actor)s encrypted the stored secrets with a new key."),
    "desk.exported": _("%(actor)s exported all of the desk's data."),
    "policy.changed": _("%(actor)s changed the order policy."),
    "targets.changed": _("%(actor)s changed the targets or opening hours."),
}
