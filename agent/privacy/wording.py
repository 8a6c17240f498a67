"""For the preview, and for the audit log."""

from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary
from tickets.history.vocabulary import FACTS, Fact

LISTED = 20
COUNTED = {
    "inquiries": _("Inquiries"),
    "messages": _("Messages and notes"),
    "attachments": _("Attachments"),
    "mails": _("Original mails"),
    "runs": _("Traces"),
    "waiting_cards": _("Cards awaiting approval"),
    "lessons": _("Lessons and routing examples"),
    "cases": _("Evaluation cases"),
    "tickets": _("Tickets that lose their text"),
    "mentions": _("Other texts that name them"),
    "orders": _("Orders that stay, without them"),
    "open_orders": _("Orders still to be sent or made good"),
}

vocabulary.TOPICS["retention"] = _("Retention")
vocabulary.SENTENCES |= {
    "retention.changed": _("%(actor)s changed how long traces are kept."),
    "customer.exported": _("%(actor)s exported the data of %(subject)s."),
    "customer.erased": _("%(actor)s erased %(subject)s."),
    "customer.erasure_refused": _("%(actor)s could not erase %(subject)s."),
}
FACTS.update({f"customer.{name}": Fact(label) for name, label in COUNTED.items()})
FACTS.update({"retention.days": Fact(_("Days")), "with_notes": Fact(_("With internal notes"))})
