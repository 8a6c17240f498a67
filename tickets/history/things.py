"""What the desk's own audit entries are about, and the facts that they hold."""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiKey, Desk, Role, Team, User
from accounts.models.openid import OpenIDProvider
from tickets.history.vocabulary import FACTS, Fact, Kind, add_kinds, add_settings, labels_of, plain
from tickets.models import (
    Article,
    Customer,
    Inquiry,
    Order,
    OutgoingMail,
    Policy,
    Product,
    Return,
    Ticket,
)
from tickets.models.composer import SavedReply
from tickets.models.queues import SavedView, Tag
from tickets.models.targets import Target, Targets
from tickets.models.teamwork import Priority, in_teams_of

SETTINGS = {"allowed": _("targets"), "week": _("opening hours"), "warn_at_percent": _("warnings")}


def _inquiries(actor: User) -> QuerySet[Inquiry]:
    """One that was merged away is seen with the one that it went into."""
    whole = Q(in_teams_of(actor), merged_into=None)
    merged = Q(in_teams_of(actor, "merged_into__"), merged_into__isnull=False)
    return Inquiry.objects.filter(whole | merged)


def _mail(actor: User) -> QuerySet[OutgoingMail]:
    replies = OutgoingMail.objects.filter(in_teams_of(actor, "reply__inquiry__"))
    return replies.select_related("reply").only("reply__inquiry")


def _inquiry_of(mail: OutgoingMail) -> str:
    return reverse("inquiry", args=[mail.reply.inquiry_id]) if mail.reply else ""


def moment(value: str) -> str:
    return formats.date_format(timezone.localtime(datetime.fromisoformat(value)), "DATETIME_FORMAT")


add_kinds(
    Kind(Inquiry, _("inquiry #%(id)s"), _("an inquiry"), _inquiries, label=_("Inquiry")),
    Kind(Order, _("order %(name)s"), _("an order"), label=_("Order")),
    Kind(Ticket, _("ticket #%(id)s"), _("a ticket"), Ticket.objects.visible_to, label=_("Ticket")),
    Kind(OutgoingMail, _("mail #%(id)s"), _("a mail"), _mail, _inquiry_of),
    Kind(Customer, "%(name)s", _("a customer"), Customer.objects.visible_to),
    Kind(Return, _("return #%(id)s"), _("a return")),
    Kind(Product, _("the product “%(name)s”"), _("a product")),
    Kind(Article, _("the article “%(name)s”"), _("an article"), Article.objects.visible_to),
    Kind(SavedReply, _("the reply “%(name)s”"), _("a saved reply"), SavedReply.objects.visible_to),
    Kind(SavedView, _("the view “%(name)s”"), _("a view"), SavedView.objects.visible_to),
    Kind(Tag, "%(name)s", _("a tag")),
    Kind(User, "%(name)s", _("someone")),
    Kind(Team, _("the team %(name)s"), _("a team")),
    Kind(Role, _("the role %(name)s"), _("a role")),
    Kind(ApiKey, _("API key #%(id)s"), _("an API key")),
)
add_settings(Desk, OpenIDProvider, Policy, Targets)

FACTS.update(
    {
        "api_key": Fact(_("Through"), "apikey"),
        "fields": Fact(_("Changed")),
        "code": Fact(_("Cause")),
        "order": Fact(_("For"), "order"),
        "ticket": Fact(refers_to="ticket"),
        "owner": Fact(_("Owner"), "user"),
        "team": Fact(_("Team"), "team"),
        "teams": Fact(_("Teams"), "team"),
        "members": Fact(_("Members"), "user"),
        "user": Fact(refers_to="user"),
        "deputy": Fact(_("Deputy"), "user"),
        "away": Fact(_("Away")),
        "priority": Fact(_("Priority"), word=labels_of(Priority)),
        "target": Fact(word=labels_of(Target)),
        "until": Fact(word=moment),
        "public": Fact(_("Public")),
        "can_approve": Fact(_("May approve")),
        "scopes": Fact(_("Scopes")),
        "methods": Fact(_("With")),
        "recipients": Fact(_("Recipients")),
        "units": Fact(_("Units")),
        "inquiry.status": Fact(_("Status"), word=labels_of(Inquiry.Status)),
        "inquiry.merged": Fact(refers_to="inquiry"),
        "inquiry.added": Fact(_("Added"), "tag"),
        "inquiry.removed": Fact(_("Removed"), "tag"),
        "targets.fields": Fact(_("Changed"), word=lambda name: SETTINGS.get(name) or plain(name)),
        "customer.to": Fact(refers_to="customer"),
        "team.successor": Fact(_("Its work went to"), "team"),
        "user.successor": Fact(_("Its work went to"), "user"),
        "user.role": Fact(_("Role"), word=lambda key: Role.BUILT_IN.get(key, key)),
    }
)
