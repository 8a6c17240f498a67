from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary

vocabulary.TOPICS["evaluation"] = _("Evaluations")
vocabulary.SENTENCES |= {
    "evaluation.started": _("%(actor)s started an evaluation."),
    "evaluation.cancelled": _("%(actor)s cancelled an evaluation."),
    "evaluation.case_made": _("%(actor)s made a case for evaluations from %(subject)s."),
    "evaluation.case_saved": _("%(actor)s edited a case for evaluations."),
    "evaluation.case_deleted": _("%(actor)s deleted a case for evaluations."),
    "evaluation.done": _("An evaluation finished."),
    "evaluation.capped": _("An evaluation stopped at its spending cap."),
    "evaluation.interrupted": _("An evaluation was interrupted."),
}
