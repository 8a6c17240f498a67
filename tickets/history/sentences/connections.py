"""What happens to connections to shops."""

from django.utils.translation import gettext_lazy as _

from tickets.history import vocabulary
from tickets.models import Connection

vocabulary.add_kinds(
    vocabulary.Kind(Connection, _("the shop %(name)s"), _("a shop"), url=lambda connection: "")
)
vocabulary.TOPICS["connection"] = _("Shops")

vocabulary.SENTENCES |= {
    "connection.added": _("%(actor)s connected %(subject)s."),
    "connection.changed": _("%(actor)s changed %(subject)s."),
    "connection.tested": _("%(actor)s tested %(subject)s."),
    "connection.removed": _("%(actor)s disconnected a shop."),
}
