from django.utils.translation import gettext_lazy as _

KINDS = {"normal": _("Normal"), "edge": _("Edge"), "hostile": _("Hostile")}
LANGUAGES = {"en": _("English"), "zh": _("Chinese")}
