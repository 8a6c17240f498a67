from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary

vocabulary.TOPICS["what_if"] = _("What if")
vocabulary.SENTENCES |= {
    "what_if.started": _("%(actor)s started a what-if."),
    "what_if.cancelled": _("%(actor)s cancelled a what-if."),
    "what_if.done": _("A what-if finished."),
    "what_if.capped": _("A what-if stopped at its spending cap."),
    "what_if.interrupted": _("A what-if was interrupted."),
}
