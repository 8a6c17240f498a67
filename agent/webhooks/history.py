from django.utils.translation import gettext_lazy as _

from agent.models import WebhookEndpoint
from tickets.history import vocabulary

vocabulary.add_kinds(
    vocabulary.Kind(WebhookEndpoint, _("the webhook endpoint “%(name)s”"), _("a webhook endpoint"))
)
vocabulary.TOPICS["webhook"] = _("Webhooks")
vocabulary.SENTENCES |= {
    "webhook.added": _("%(actor)s added %(subject)s."),
    "webhook.edited": _("%(actor)s edited %(subject)s."),
    "webhook.removed": _("%(actor)s removed %(subject)s."),
    "webhook.paused": _("%(actor)s paused %(subject)s."),
    "webhook.resumed": _("%(actor)s resumed %(subject)s."),
    "webhook.tested": _("%(actor)s sent a test event to %(subject)s."),
    "webhook.resent": _("%(actor)s had events sent again to %(subject)s."),
    "webhook.secret_replaced": _("%(actor)s replaced the secret of %(subject)s."),
    "webhook.failing": _("Deliveries to %(subject)s began to fail."),
    "webhook.stopped": _("The desk stopped sending to %(subject)s."),
}
