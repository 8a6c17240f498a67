"""What happens to cards and runs, and to the assistant's settings."""

from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary

vocabulary.TOPICS |= {
    "proposal": _("Cards"),
    "action": _("Actions"),
    "tool": _("Tool calls"),
    "custom_tool": _("Custom tools"),
    "run": _("Runs"),
    "grant": _("Grants"),
    "alert": _("Alerts"),
    "schedule": _("Schedules"),
    "translation": _("Translations"),
    "lesson": _("Lessons"),
    "case": _("Past cases"),
    "intent": _("Intents"),
    "rule": _("Routing rules"),
    "example": _("Routing examples"),
    "reply_template": _("Reply templates"),
    "approvals": _("Approval settings"),
    "assistant": _("Assistant settings"),
    "model": _("Model settings"),
    "setup": _("First-run checklist"),
}

vocabulary.SENTENCES |= {
    "proposal.made": _("%(actor)s proposed %(subject)s."),
    "proposal.made+renews": _("%(actor)s renewed %(renews)s as %(subject)s."),
    "proposal.approved": _("%(actor)s approved %(subject)s."),
    "proposal.rejected": _("%(actor)s rejected %(subject)s."),
    "proposal.edited": _("%(actor)s edited %(subject)s."),
    "proposal.refused": _("%(actor)s was not allowed to decide %(subject)s."),
    "proposal.executed": _("Everything on %(subject)s was done."),
    "proposal.failed": _("Not everything on %(subject)s could be done."),
    "proposal.stale": _("The desk withdrew %(subject)s, which was out of date."),
    "proposal.expired": _("Nobody decided %(subject)s in time, so it expired."),
    "proposal.escalated": _("%(actor)s escalated %(subject)s, which had waited too long."),
    "proposal.replied": _("The reply on %(subject)s was added to the conversation."),
    "proposal.message_added": _("The customer’s new message was added to %(subject)s."),
    "proposal.draft_dropped": _("%(actor)s stepped in, so the draft on %(subject)s was dropped."),
    "proposal.moved": _("%(actor)s moved %(subject)s to another inquiry by a merge."),
    "proposal.customer_changed": _("The customer of %(subject)s changed."),
    "proposal.recipient_changed": _("The recipient of %(subject)s changed."),
    "proposal.confirmation_asked": _(
        "%(actor)s asked the order’s own address to confirm %(subject)s."
    ),
    "proposal.confirmed": _("The order’s own address confirmed %(subject)s."),
    "proposal.reviewed": _("The risk of %(subject)s was reviewed."),
    "proposal.reply_checked": _("The reply on %(subject)s was checked against the record."),
    "proposal.objection_overruled": _(
        "%(actor)s overruled an objection to the reply on %(subject)s."
    ),
    "proposal.signed_in_again": _(
        "%(actor)s signed in again to approve %(subject)s, in place of a second person."
    ),
    "action.allowed": _(
        "The rights of %(actor)s were checked again for “%(tool)s” on %(subject)s."
    ),
    "action.refused": _("“%(tool)s” on %(subject)s was refused when it was checked again."),
    "action.done": _("“%(tool)s” was carried out for %(subject)s."),
    "action.done+amount": _("“%(tool)s” of %(amount)s was carried out for %(subject)s."),
    "action.sent": _("“%(tool)s” on %(subject)s was sent to be carried out."),
    "action.unknown": _("The outcome of “%(tool)s” on %(subject)s became unknown."),
    "action.settled": _("%(actor)s settled the unknown outcome of “%(tool)s” on %(subject)s."),
    "action.not_done": _("“%(tool)s” on %(subject)s was not carried out."),
    "action.contradicted": _(
        "A late answer contradicted how “%(tool)s” on %(subject)s was settled."
    ),
    "action.to_do": _("“%(tool)s” on %(subject)s became a to-do."),
    "action.failed": _("%(actor)s marked “%(tool)s” on %(subject)s as impossible."),
    "action.reassigned": _("%(actor)s gave the to-do “%(tool)s” on %(subject)s to %(owner)s."),
    "action.overdue": _("A to-do on %(subject)s became overdue."),
    "tool.allowed": _("%(actor)s was allowed to ask for “%(tool)s”."),
    "tool.refused": _("%(actor)s was not allowed to ask for “%(tool)s”."),
    "custom_tool.saved": _("%(actor)s saved the tool “%(tool)s”."),
    "custom_tool.deleted": _("%(actor)s deleted the tool “%(tool)s”."),
    "run.queued": _("%(actor)s started a run."),
    "run.waiting": _("The assistant left %(subject)s waiting on its card."),
    "run.done": _("The assistant finished %(subject)s."),
    "run.handed_over": _("The assistant handed %(subject)s over to a person."),
    "run.superseded": _("The assistant gave up %(subject)s for something newer."),
    "grant.issued": _("%(actor)s issued %(subject)s to %(holder)s."),
    "grant.revoked": _("%(actor)s revoked %(subject)s."),
    "alert.received": _("%(actor)s reported %(subject)s."),
    "schedule.saved": _("%(actor)s saved %(subject)s."),
    "translation.made": _("%(actor)s had a text in %(subject)s translated."),
    "lesson.confirmed": _("%(actor)s confirmed a lesson."),
    "lesson.dismissed": _("%(actor)s dismissed a suggested lesson."),
    "lesson.deleted": _("%(actor)s deleted a lesson."),
    "case.deleted": _("%(actor)s deleted a past case."),
    "intent.saved": _("%(actor)s saved %(subject)s."),
    "intent.removed": _("%(actor)s removed an intent."),
    "rule.saved": _("%(actor)s saved a routing rule."),
    "rule.removed": _("%(actor)s removed a routing rule."),
    "example.removed": _("%(actor)s removed a routing example."),
    "reply_template.changed": _("%(actor)s changed the reply template “%(key)s”."),
    "approvals.changed": _("%(actor)s changed the approval settings."),
    "assistant.changed": _("%(actor)s changed the assistant’s settings."),
    "model.changed": _("%(actor)s changed the model’s settings."),
    "model.switched": _("%(actor)s switched the model on or off."),
    "model.switched:True": _("%(actor)s switched the model on."),
    "model.switched:False": _("%(actor)s switched the model off."),
    "model.tested": _("%(actor)s tested the model."),
    "setup.step_skipped": _("%(actor)s skipped a step of the first-run checklist."),
    "setup.ended": _("%(actor)s ended the first-run checklist."),
}
