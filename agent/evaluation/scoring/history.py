from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary

vocabulary.SENTENCES |= {
    "evaluation.scored": _("%(actor)s scored an attempt of an evaluation."),
    "evaluation.score_withdrawn": _("%(actor)s took back a score."),
}
